"""The player, and the browser's messages, as Streamlit components. player/web/streamlit.js has their code."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from gdview.player import version


def listen(pages: Sequence[str]) -> list[object]:
    """The browser's messages. They are a component's state, which Streamlit sends again with every request."""
    state = _component("listen")(key="tab", data={"pages": list(pages)}, on_messages_change=lambda: None)
    messages = state.get("messages")
    return messages if isinstance(messages, list) else []


def deliver(part: str, content: bytes) -> None:
    _component(part)(key=part, data=content)


def _component(name: str) -> Any:
    # Component code runs from a blob: URL, so the served modules are found by way of the page's address.
    loader = f"""export default async (component) =>
        (await import(new URL("gdlab/{version()}/streamlit.js", document.baseURI))).{name}(component)"""
    return st.components.v2.component(f"gdlab_{name}", js=loader, isolate_styles=False)
