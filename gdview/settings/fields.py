"""The kinds of value that settings hold, read as people type them."""

import re
from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter

from gdcore.sweeps import MAX_STEPS


def _typed_number(value: object) -> object:
    """Accept 0,05 and a typographic minus. 1,000 could be read two ways, so it is left to fail."""
    if not isinstance(value, str):
        return value
    text = value.strip().replace("−", "-")
    return text if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text) else text.replace(",", ".")


def _blank(text: object) -> object:
    return None if text == "" else text


def _rising(span: tuple[float, float]) -> tuple[float, float]:
    if not span[1] - span[0] > 1e-9 * max(abs(span[0]), 1e-30):
        raise ValueError("the ends must be in order, and far enough apart to draw between")
    return span


def one_of(options: Mapping[str, str], title: str, default: str | None = None) -> Any:
    """A field that holds one of a table's keys: the first, unless told otherwise."""
    pattern, description = f"^({'|'.join(options)})$", "one of " + ", ".join(options)
    return Field(default or next(iter(options)), pattern=pattern, title=title, description=description)


def within(low: float, high: float, title: str) -> Any:
    """A field's bounds, with the words for them. Whole ends mean a whole number."""
    kind = "whole number" if isinstance(high, int) else "number"
    return Field(ge=low, le=high, title=title, description=f"a {kind} from {low:,.0f} to {high:,.0f}")


Listed = BeforeValidator(lambda value: value.split(",") if isinstance(value, str) else value)
Number = Annotated[float, Field(ge=-1e50, le=1e50), BeforeValidator(_typed_number)]
Rate = Annotated[float, Field(ge=1e-150, le=1e150), BeforeValidator(_typed_number)]
RateOrBlank = Annotated[Rate | None, BeforeValidator(_blank)]
Span = Annotated[tuple[Number, Number], AfterValidator(_rising), Listed]
Seed = Annotated[int, within(0, 999_999, "Seed")]
Steps = Annotated[int, within(1, MAX_STEPS, "Steps")]
NUMBER: TypeAdapter[float] = TypeAdapter(Number)
