"""Records and arrays as bytes for the browser. JSON alone cannot hold NaN, and is slow for arrays.

Layout: the length of a JSON header (4 bytes), the header padded to a multiple of 8, then the arrays:
float64s, float32s or bytes. In the header each stands as its offset, shape and kind. player/web/wire.js reads it.

The bytes are cut into blocks that are named by their contents, so that a change sends only the blocks that are new.
"""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import fields
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from gdcore.arrays import Array
from gdcore.lazy import lazy

BLOCK = 8192
Blocks: TypeAlias = list[tuple[str, bytes]]


def pack(value: object) -> Blocks:
    offsets: dict[bytes, int] = {}  # equal arrays, such as every track's steps, are sent once
    size = 0

    def plain(item: Any) -> object:
        nonlocal size
        if not isinstance(item, np.ndarray):
            return item.sent() if isinstance(item, Parcel) else _fields(item)
        kind = item.dtype.name if item.dtype in (np.uint8, np.float32) else "float64"
        content = item.astype(kind, copy=False).tobytes()
        content += bytes(-len(content) % 8)
        if content not in offsets:
            offsets[content] = size
            size += len(content)
        return {"$at": offsets[content], "shape": item.shape, "kind": kind}

    header = _headed(json.dumps(value, default=plain, allow_nan=False, separators=(",", ":")))
    # Each array starts a block, so that one that grows or shrinks leaves the others' blocks as they were.
    blocks = [part[low : low + BLOCK] for part in (header, *offsets) for low in range(0, len(part), BLOCK)]
    return [(hashlib.sha256(block).hexdigest()[:12], block) for block in blocks]


def single_precision(values: Array) -> NDArray[np.float32]:
    """Half the bytes, for many values that are only drawn. Those too large for it are far off any chart."""
    return values.clip(-1e38, 1e38).astype(np.float32)


def digest(blocks: Blocks) -> str:
    return hashlib.sha256("".join(name for name, _ in blocks).encode()).hexdigest()[:12]


def delivery(reply: Mapping[str, object], parts: Mapping[str, Blocks], known: Collection[str] = ()) -> bytes:
    """Some JSON and some packed parts, less the blocks that the browser is known to hold."""
    new = {name: block for blocks in parts.values() for name, block in blocks if name not in known}
    names = {part: [name for name, _ in blocks] for part, blocks in parts.items()}
    contents = {"reply": reply, "parts": names, "sizes": [(name, len(block)) for name, block in new.items()]}
    return b"".join([_headed(json.dumps(contents, separators=(",", ":"))), *new.values()])


def _headed(text: str) -> bytes:
    header = text.encode() + b" " * (-(len(text) + 4) % 8)
    return len(header).to_bytes(4, "little") + header


def _fields(record: Any) -> dict[str, object]:
    return {field.name: getattr(record, field.name) for field in fields(record)}


class Parcel:
    """A dataclass that is packed once, however often it is sent."""

    def sent(self) -> dict[str, object]:
        return _fields(self)

    @lazy
    def blocks(self) -> Blocks:
        return pack(self)

    @lazy
    def nbytes(self) -> int:
        return 3 * sum(
            len(block) for _, block in self.blocks
        )  # these, the arrays behind them, and their objects
