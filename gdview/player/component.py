"""The player as a Streamlit component."""

from collections.abc import Callable, Mapping

import streamlit as st

from gdview.player import motion, version
from gdview.scene import Scene
from gdview.settings import Settings
from gdview.wire import pack


def show(
    scene: Scene, settings: Settings, replays: int, on_edit: Callable[[Mapping[str, object]], None]
) -> None:
    """Send the scene as three elements. Streamlit does not send an unchanged one again."""
    page = type(settings).__name__
    key = f"motion-{page}"
    with st.container(key="player", gap=None):
        _send("scenery", f"scenery-{page}", scene.scenery.digest.encode() + scene.scenery.packed)
        _send(
            "motion",
            key,
            pack(motion(scene, settings, replays)),
            lambda: on_edit(st.session_state[key].get("edit") or {}),
        )
        if scene.ladder:
            _send("ladder", f"ladder-{page}", scene.scenery.digest.encode() + scene.ladder().packed)


def _send(part: str, key: str, data: bytes, on_edit: Callable[[], None] | None = None) -> None:
    # Component code runs from a blob: URL, so the served modules are found by way of the page's address.
    loader = f"""export default async (component) =>
        (await import(new URL("gdlab/{version()}/streamlit.js", document.baseURI))).{part}(component)"""
    component = st.components.v2.component(f"gdlab_{part}", js=loader, isolate_styles=False)
    component(key=key, data=data, on_edit_change=on_edit)
