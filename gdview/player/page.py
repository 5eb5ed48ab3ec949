"""The player and one lesson as an HTML page, which needs no server and no network. web/offline.js unpacks it."""

import base64
import gzip
import json
from collections.abc import Mapping
from functools import cache
from html import escape

from gdview import player
from gdview.scene.records import Lesson
from gdview.scene.wire import pack

#: The next level takes a third longer over plotly, to save a twentieth of its size.
COMPRESSION = 3
#: An import map must be in place before any module loads, so this much cannot be a module itself.
LOADER = """
async function unzipped(id) {
  const zipped = await fetch("data:;base64," + document.getElementById(id).textContent);
  return new Response(zipped.body.pipeThrough(new DecompressionStream("gzip")));
}
unzipped("modules").then(async (modules) => {
  const imports = await modules.json();
  for (const name in imports) imports[name] = "data:text/javascript," + encodeURIComponent(imports[name]);
  const map = Object.assign(document.createElement("script"), { type: "importmap" });
  map.textContent = JSON.stringify({ imports });
  document.head.append(map);
  await import("offline.js");
});
"""


def page(lesson: Lesson, motion: Mapping[str, object], title: str, footer: str = "") -> str:
    """`title` and `footer` are plain text. Inside a frame, the page leaves both to its host."""
    ladder = lesson.offline_ladder or lesson.ladder
    blocks = pack({"scenery": lesson.scenery, "motion": motion, "ladder": ladder and ladder()})
    return f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)} · Gradient Descent Lab</title>
<link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; --above: 54px; background: light-dark(#f6f6fa, #0f111a); }}
body {{ margin: 0; padding: 8px 12px; font-family: system-ui, sans-serif; }}
h1 {{ margin: 0 0 8px; font-size: 22px; line-height: 30px; }}
footer {{ max-width: 56rem; white-space: pre-wrap; overflow-wrap: anywhere; }}
body:has(.gd-presenting) :is(h1, footer), .framed :is(h1, footer) {{ display: none; }}
.framed {{ --above: 100dvh; padding: 6px; }}
@container card (max-width: 28em) {{ .framed .gd-named p {{ height: 3.65em; }} }}
{player.assets()["player.css"].decode()}
</style>
<main><h1>{escape(title)}</h1></main>
<footer>{escape(footer)}</footer>
<script id="lesson" type="application/gzip">{_packed(b"".join(block for _, block in blocks))}</script>
{_scripts()}
</html>
"""


@cache
def _scripts() -> str:
    files = {name: content for name, content in player.assets().items() if name.endswith(".js")}
    plotly = files.pop("plotly.min.js")
    # A module at a data: URL has no folder, so its neighbours go by bare names.
    modules = {name: code.decode().replace('from "./', 'from "') for name, code in files.items()}
    return f"""<script id="plotly" type="application/gzip">{_packed(plotly)}</script>
<script id="modules" type="application/gzip">{_packed(json.dumps(modules).encode())}</script>
<script>{LOADER}</script>"""


def _packed(content: bytes) -> str:
    return base64.b64encode(gzip.compress(content, COMPRESSION, mtime=0)).decode()
