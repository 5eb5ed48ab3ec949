"""The web server around the pages: the player's files, and warming up."""

import asyncio
import gc
import gzip
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from functools import cache
from importlib.resources import files

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route
from streamlit import net_util

from gdcore.data import datasets
from gdcore.data.landscapes import CURVES
from gdview import player
from gdview.lessons.catalogue import LESSONS


@cache
def _compressed(name: str) -> bytes:
    return gzip.compress(player.assets()[name], compresslevel=6)


async def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in player.assets() or request.path_params["version"] != player.version():
        return Response(status_code=404)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return Response(_compressed(name), media_type=kind, headers=headers | {"Content-Encoding": "gzip"})
    return Response(player.assets()[name], media_type=kind, headers=headers)


async def _page(_: Request) -> Response:
    """Streamlit's own page, told where its server is. It would otherwise find out by two failed requests."""
    html = (files("streamlit") / "static" / "index.html").read_text(encoding="utf-8")
    where = '<script>window.__streamlit = { BACKEND_BASE_URL: new URL(".", location).href }</script>'
    return HTMLResponse(html.replace("<head>", f"<head>{where}", 1), headers={"Cache-Control": "no-cache"})


def routes(pages: Iterable[str]) -> list[Route]:
    """Routes ignore server.baseUrlPath, hence the prefixes."""
    deep_links = [Route(f"{prefix}/{page}", _page) for page in pages for prefix in ("", "/{prefix:path}")]
    return [Route("/{prefix:path}gdlab/{version}/{name}", _asset), *deep_links]


@asynccontextmanager
async def warm_up(_: object) -> AsyncIterator[None]:
    """Pay for slow imports and each lesson's opening example before the first visitor, not on their time."""
    forbid_look_ups()
    await asyncio.to_thread(_warm)
    yield


def forbid_look_ups() -> None:
    """To judge a websocket from an unknown origin, Streamlit would ask outside for this machine's address."""
    for name in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, name, lambda: None)


def _warm() -> None:
    for _, kind, build in LESSONS.values():
        scene = build(kind.from_link({})[0]).scene
        if scene.ladder:
            scene.ladder()
    datasets.two_houses().reference_fit()
    datasets.iris().reference_logistic()
    assert CURVES["parabola"].problem.gradient_latex
    _compressed("plotly.min.js")
    gc.freeze()  # what is loaded by now lives for ever, so later collections need not walk it
    gc.set_threshold(20_000)  # at Python's 700, a class of a hundred meets a 50 ms pause every five seconds
