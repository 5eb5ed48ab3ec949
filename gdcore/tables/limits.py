"""How large a table may be."""

from gdcore.errors import InputError

MB = 10**6
MAX_BYTES = 50 * MB
MAX_COLUMNS = 16_384  # as in Excel
MAX_CELLS = 50_000_000  # empty ones too: short rows are padded
MAX_UNPACKED = 250 * MB
WORKBOOK_MEMORY = 700 * MB
WORKBOOK_SECONDS = 60


def at_most(limit: int, count: int, things: str) -> None:
    if count > limit:
        raise InputError(f"The table has more than {limit:,} {things}, which is the limit.")
