"""The player's files, and its cue. The browser code is in web/: ES modules, served as they are."""

import hashlib
from functools import cache
from importlib.resources import files
from pathlib import Path

from gdview.scene.records import Lesson
from gdview.settings.records import Settings

WEB = Path(__file__).with_name("web")


def motion(lesson: Lesson, settings: Settings, replays: int = 0) -> dict[str, object]:
    """All that the player needs besides scenery and ladder. It starts from the top whenever `replays` changes."""
    return {
        "tracks": lesson.tracks,
        "steps": lesson.steps,
        "at": settings.at,
        "present": settings.present,
        "presentable": True,
        "replays": replays,
        "switches": dict(settings.switches),
        "link": settings.shared_link(),
    }


@cache
def assets() -> dict[str, bytes]:
    own = {path.name: path.read_bytes() for path in sorted(WEB.iterdir()) if path.suffix in {".js", ".css"}}
    return own | {"plotly.min.js": (files("plotly") / "package_data" / "plotly.min.js").read_bytes()}


@cache
def version() -> str:
    """Changes whenever a file does, so that browsers may keep them for ever."""
    return hashlib.sha256(b"".join(assets().values())).hexdigest()[:12]
