"""A lesson as one HTML file, which plays from disk with no server and no network."""

import base64
import json
import re
from html import escape
from urllib.parse import parse_qsl, urlsplit

from gdcore import InputError
from gdview import player
from gdview.lessons.catalogue import LESSONS, name_of
from gdview.scene.wire import pack
from gdview.settings.records import Settings


def offline_page(settings: Settings) -> str:
    entry = LESSONS[name_of(settings)]
    built = entry.build(settings)
    motion = player.motion(built, settings) | {"link": None}
    blocks = pack({"scenery": built.scenery, "motion": motion, "ladder": built.ladder and built.ladder()})
    lesson = b"".join(block for _, block in blocks)
    files = {name: content.decode() for name, content in player.assets().items()}
    style, plotly = files.pop("player.css"), files.pop("plotly.min.js")
    # A module at a data: URL has no folder, so its neighbours go by bare names.
    modules = {name: re.sub(r'from "\./', 'from "', code) for name, code in files.items()}
    imports = {
        name: f"data:text/javascript;base64,{_base64(code.encode())}" for name, code in modules.items()
    }
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(entry.title)} · Gradient Descent Lab</title>
<link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; --above: 54px; background: light-dark(#f6f6fa, #0f111a); }}
body {{ margin: 8px 12px; font-family: system-ui, sans-serif; }}
h1 {{ margin: 0 0 8px; font-size: 22px; line-height: 30px; }}
body:has(.gd-presenting) h1 {{ display: none; }}
{style}
</style>
<main><h1>{escape(entry.title)}</h1></main>
<script id="lesson" type="application/octet-stream">{_base64(lesson)}</script>
<script>{plotly}</script>
<script type="importmap">{json.dumps({"imports": imports})}</script>
<script type="module">import "offline.js";</script>
</html>
"""


def settings_at(link: str) -> Settings:
    """The settings in a whole URL, or in a path and query. A bad value is an error here, not a remark."""
    try:
        parts = urlsplit(link)
    except ValueError:
        raise InputError("That is not a link.") from None
    name = parts.path.rstrip("/").rpartition("/")[2]
    if name not in LESSONS and name and not parts.path.endswith("/"):  # the first lesson may be at /sub-path/
        others = ", /".join(list(LESSONS)[1:])
        raise InputError(f"There is no animated lesson at “{parts.path}”. There are /, /{others}.")
    query = {
        key: value for key, value in parse_qsl(parts.query) if key != "own"
    }  # which only its own tab can find
    settings, complaints = LESSONS.get(name, LESSONS["rates"]).settings.from_link(query)
    if complaints:
        raise InputError(re.sub(r" (Using .* instead|It is left out)\.$", "", complaints[0]))
    return settings


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
