"""What a host calls: one request, from the tab's waiting actions to the end of the page."""

from collections.abc import Callable, Mapping
from typing import Any

from gdview.exercises.settings import EXERCISES_PAGE
from gdview.lessons.catalogue import LESSONS
from gdview.ui import dialog, frame
from gdview.ui.elements import PageLink, add
from gdview.visit.tab import FileWantedError, Opening, Tab
from gdview.visit.visit import Visit

PAGES = LESSONS | {"exercises": EXERCISES_PAGE}
#: The pages in the order of the menu.
COURSE = list(dict.fromkeys(["start", *PAGES]))


def show(name: str, page: Callable[[Visit[Any]], None], tab: Tab, query: Mapping[str, str]) -> None:
    """Show a page on `elements.HOST`. `query` counts only for a tab's first request."""
    if name != tab.page:
        if not any(isinstance(action, Opening) for action in tab.actions[name]):
            tab.actions[name].insert(0, Visit.take_up_data if tab.page else Opening(query))
        tab.page, tab.dialog_is_open, tab.download = name, False, None
    tab.wanted.clear()
    try:
        visit: Visit[Any] = Visit(tab, name, PAGES[name])
        dialog.prepare(visit)
        page(visit)
        for following in COURSE[COURSE.index(name) + 1 :][: name != "start"]:  # the story has its own Next
            add(PageLink(f"Next: {PAGES[following].title} →", following))
    except FileWantedError:
        frame.waiting(tab)
    except frame.PresentingError:
        pass
