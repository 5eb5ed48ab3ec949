"""What a host calls: one request, from the tab's waiting actions to the end of the page."""

from collections.abc import Callable, Mapping
from typing import Any

from gdview.exercises.settings import EXERCISES_PAGE
from gdview.lessons.catalogue import LESSONS
from gdview.ui import dialog, frame
from gdview.visit.tab import FileWantedError, Opening, Tab
from gdview.visit.visit import Visit

PAGES = LESSONS | {"exercises": EXERCISES_PAGE}


def show(name: str, page: Callable[[Visit[Any]], None], tab: Tab, query: Mapping[str, str]) -> bool:
    """Show a page on `elements.HOST`, and say whether it was shown whole. `query` counts only for a tab's first request."""
    if name != tab.page:
        if not any(isinstance(action, Opening) for action in tab.actions[name]):
            tab.actions[name].insert(0, Visit.take_up_data if tab.page else Opening(query))
        tab.page, tab.dialog_is_open = name, False
    tab.wanted.clear()
    try:
        visit: Visit[Any] = Visit(tab, name, PAGES[name])
        dialog.prepare(visit)
        page(visit)
    except FileWantedError:
        frame.waiting(tab)
        return False
    except frame.PresentingError:
        return False
    return True
