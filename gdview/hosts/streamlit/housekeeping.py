"""Giving back the memory of visitors who have left."""

import ctypes
import gc
from contextlib import suppress
from typing import Any
from weakref import WeakKeyDictionary

from streamlit.runtime import Runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from gdview.settings.cache import COLUMNS, FILES, LARGE_COLUMNS, PRIVATE
from gdview.visit.tab import Tab

EVERY = 30  # seconds

_sessions: WeakKeyDictionary[Tab, str] = WeakKeyDictionary()


def note_visitor(tab: Tab) -> None:
    if context := get_script_run_ctx():
        _sessions[tab] = context.session_id


def tidy() -> None:
    runtime: Any = Runtime.instance()
    tabs = [tab for reference in _sessions.keyrefs() if (tab := reference())]
    present = {tab.kept.secret for tab in tabs if runtime.is_active_session(_sessions[tab])}
    dropped = sum(store.tidy(lambda key: key[0] in present) for store in (FILES, COLUMNS, LARGE_COLUMNS))
    dropped += PRIVATE.tidy(lambda key: False)
    # Streamlit drops an expired session only when another one ends.
    with runtime._session_mgr._storage_lock:
        dropped += len(runtime._session_mgr._session_storage._cache.expire())
    del tabs
    if dropped:
        gc.collect()
        with suppress(OSError, AttributeError):  # glibc keeps what is freed unless it is asked
            ctypes.CDLL("libc.so.6").malloc_trim(0)
