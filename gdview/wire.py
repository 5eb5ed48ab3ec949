"""Records and arrays as bytes for the browser. JSON alone cannot hold NaN, and is slow for arrays.

Layout: the length of a JSON header (4 bytes), the header padded to a multiple of 8, then the arrays:
float64s, or bytes. In the header each stands as its offset, shape and kind. player/web/wire.js reads it.
"""

import hashlib
import json
from dataclasses import fields
from typing import Any

import numpy as np

from gdcore.lazy import lazy


def pack(value: object) -> bytes:
    blocks: dict[bytes, int] = {}  # equal arrays, such as every track's steps, are sent once
    size = 0

    def plain(item: Any) -> object:
        nonlocal size
        if not isinstance(item, np.ndarray):
            return item.sent() if isinstance(item, Parcel) else _fields(item)
        small = item.dtype == np.uint8
        block = item.tobytes() + bytes(-item.size % 8) if small else item.astype("<f8", copy=False).tobytes()
        if block not in blocks:
            blocks[block] = size
            size += len(block)
        return {"$at": blocks[block], "shape": item.shape, "bytes": small}

    header = json.dumps(value, default=plain, allow_nan=False, separators=(",", ":")).encode()
    header += b" " * (-(len(header) + 4) % 8)
    return b"".join([len(header).to_bytes(4, "little"), header, *blocks])


def _fields(record: Any) -> dict[str, object]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


def digest(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()[:16]


class Parcel:
    """A dataclass that is packed once, however often it is sent."""

    def sent(self) -> object:
        return _fields(self)

    @lazy
    def packed(self) -> bytes:
        return pack(self)

    @lazy
    def digest(self) -> str:
        return digest(self.packed)

    @property
    def nbytes(self) -> int:
        return 3 * len(self.packed)  # the bytes, the arrays behind them, and their Python objects
