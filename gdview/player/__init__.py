"""The player's files. The browser code is in web/: ES modules, served as they are."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

WEB = Path(__file__).with_name("web")


@cache
def assets() -> dict[str, bytes]:
    own = {path.name: path.read_bytes() for path in sorted(WEB.iterdir()) if path.suffix in {".js", ".css"}}
    return own | {"plotly.min.js": (files("plotly") / "package_data" / "plotly.min.js").read_bytes()}


@cache
def version() -> str:
    """Changes whenever a file does, so that browsers may keep them for ever."""
    return hashlib.sha256(b"".join(assets().values())).hexdigest()[:12]
