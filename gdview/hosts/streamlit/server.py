"""The web server around the pages: the player's files, and warming up."""

import asyncio
import gc
import gzip
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from streamlit import net_util

from gdcore.data import datasets
from gdcore.data.landscapes import CURVES
from gdview import player
from gdview.hosts.streamlit import housekeeping
from gdview.lessons import advice
from gdview.lessons.catalogue import LESSONS


@cache
def _compressed(content: bytes) -> bytes:
    return gzip.compress(content, compresslevel=6)


@cache
def _streamlit_assets() -> dict[str, Traversable]:
    return {
        file.name: file
        for folder in ("js", "css")
        for file in (files("streamlit") / "static/static" / folder).iterdir()
    }


@cache
def _streamlit_asset(name: str) -> bytes:
    return _streamlit_assets()[name].read_bytes()


def _asset(request: Request) -> Response:
    """The player's files, and Streamlit's own scripts, which it would send uncompressed. Their names say their versions."""
    name, version = request.path_params["name"], request.path_params.get("version")
    if version == player.version() and name in player.assets():
        content = player.assets()[name]
    elif version is None and name in _streamlit_assets():
        content = _streamlit_asset(name)
    else:
        return Response(status_code=404)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return Response(_compressed(content), media_type=kind, headers=headers | {"Content-Encoding": "gzip"})
    return Response(content, media_type=kind, headers=headers)


async def _page(_: Request) -> Response:
    """Streamlit's own page, told where its server is. It would otherwise find out by two failed requests."""
    html = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    where = '<script>window.__streamlit = { BACKEND_BASE_URL: new URL(".", location).href }</script>'
    return HTMLResponse(html.replace("<head>", f"<head>{where}", 1), headers={"Cache-Control": "no-cache"})


def routes(pages: Iterable[str]) -> list[Route]:
    """Routes ignore server.baseUrlPath, hence the prefixes."""
    deep_links = [Route(f"{prefix}/{page}", _page) for page in pages for prefix in ("", "/{prefix:path}")]
    assets = ["gdlab/{version}/{name}", "static/js/{name}", "static/css/{name}"]
    return [*(Route(f"/{{prefix:path}}{path}", _asset) for path in assets), *deep_links]


@asynccontextmanager
async def lifespan(_: object) -> AsyncIterator[None]:
    """Pay for slow imports and each lesson's opening example before the first visitor, not on their time."""

    async def keep_tidy() -> None:
        while True:
            await asyncio.sleep(housekeeping.EVERY)
            await asyncio.to_thread(housekeeping.tidy)

    forbid_look_ups()
    await asyncio.to_thread(_warm)
    tidying = asyncio.create_task(keep_tidy())
    yield
    tidying.cancel()


def forbid_look_ups() -> None:
    """To judge a websocket from an unknown origin, Streamlit would ask outside for this machine's address."""
    for name in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, name, lambda: None)


def _warm() -> None:
    for entry in LESSONS.values():
        lesson = entry.build(settings := entry.settings.from_link({})[0])
        for track, run in enumerate(lesson.runs):
            advice.offer(settings, run, track)
        if lesson.ladder:
            lesson.ladder()
    datasets.two_houses().reference_fit()
    datasets.iris().reference_logistic()
    assert CURVES["parabola"].problem.gradient_latex
    _compressed(player.assets()["plotly.min.js"])
    for name in filter(lambda name: name.startswith("index."), _streamlit_assets()):
        _compressed(_streamlit_asset(name))
    gc.freeze()  # what is loaded by now lives for ever, so later collections need not walk it
    gc.set_threshold(20_000)  # at Python's 700, a class of a hundred meets a 50 ms pause every five seconds
