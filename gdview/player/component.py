"""The player as a Streamlit component."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from gdview.player import motion, version
from gdview.visit import Visit
from gdview.wire import pack


def show(visit: Visit[Any], *, own_page: bool = True) -> None:
    """Send the scene as three elements. Streamlit does not send an unchanged one again.

    A lesson that is not on its `own_page` cannot be linked to or presented from there.
    """
    scene, page = visit.lesson.scene, visit.kind.__name__
    cue = motion(scene, visit.settings, visit.replays) | {
        "unwritten": visit.unwritten,
        "borrowed": not own_page,
    }
    key = f"motion-{page}"
    with st.container(key="player", gap=None):
        _send("scenery", f"scenery-{page}", scene.scenery.digest.encode() + scene.scenery.packed)
        _send("motion", key, pack(cue), lambda: visit.edit(st.session_state[key].get("edit") or {}))
        if scene.ladder:
            _send("ladder", f"ladder-{page}", scene.scenery.digest.encode() + scene.ladder().packed)


def _send(part: str, key: str, data: bytes, on_edit: Callable[[], None] | None = None) -> None:
    # Component code runs from a blob: URL, so the served modules are found by way of the page's address.
    loader = f"""export default async (component) =>
        (await import(new URL("gdlab/{version()}/streamlit.js", document.baseURI))).{part}(component)"""
    component = st.components.v2.component(f"gdlab_{part}", js=loader, isolate_styles=False)
    component(key=key, data=data, on_edit_change=on_edit)
