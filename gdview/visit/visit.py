"""One visitor on one page. It is made afresh for each request, from the tab's link and the actions that wait."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Generic, TypeVar, cast

from gdcore import InputError
from gdcore.lazy import lazy
from gdview.lessons.catalogue import LESSONS, Entry
from gdview.scene.records import Lesson
from gdview.settings.cache import cached
from gdview.settings.records import Settings
from gdview.settings.tables import OwnData
from gdview.visit.tab import Action, Opening, Tab

S = TypeVar("S", bound=Settings)

#: For each kind of data, the keys that say which, and so go with a visitor to other pages of that kind.
CARRIED = {
    "line": ("data", "own", "table", "feature", "size", "noise", "outliers", "seed"),
    "features": ("data", "own", "table"),
    "network": ("data", "own", "table"),
    "classes": ("data", "own", "table", "features"),
}


class Replayed(dict[str, object]):
    """New values by key, after which the player starts again."""


class Visit(Generic[S]):
    """An edit is accepted only if the lesson can be built, so bad input loses nothing."""

    settings: S

    def __init__(self, tab: Tab, page: str, entry: Entry) -> None:
        self.tab, self.page, self._entry = tab, page, entry
        self.data_kind = entry.data_kind
        self._link_complaints: list[str] = []
        actions = tab.actions[page]
        while actions:
            self._apply(actions)
        self._settle()
        # A default that is drawn at random goes in the link, or the next request would draw another.
        drawn = [key for key, field in entry.settings.link_fields().items() if field.default_factory]
        if drawn:
            tab.kept.links[page] = self.link | {key: self.settings.link()[key] for key in drawn}

    @lazy
    def lesson(self) -> Lesson:
        return _built(self.settings, self._entry.build)

    @property
    def link(self) -> dict[str, str]:
        """What the address bar shows. Until the first edit that is the link as it was given."""
        return self.tab.kept.links.get(self.page, {})

    @property
    def complaints(self) -> list[str]:
        return [self.tab.refusal[0]] if self.tab.refusal[0] else self._link_complaints

    @property
    def own_name(self) -> str:
        """The name of the visitor's table for this kind of lesson, whether or not it is in use."""
        return self.link.get("own") or self.tab.kept.data.get(self.data_kind, {}).get("own", "")

    def sender(self) -> Callable[[Action], None]:
        """For controls. A host may keep them long after the visitor has gone, so it holds no lesson and no table."""
        return partial(_enqueue, self.tab, self.page)

    def again(self) -> Callable[[], "Visit[S]"]:
        """For a dialog: makes the visit afresh when it is needed, and holds as little until then."""
        return partial(Visit, self.tab, self.page, self._entry)

    def take_up_data(self) -> Mapping[str, object]:
        """On arriving by the menu: the choice of data that was last made on another page."""
        behind, self.tab.is_edited = self.page in self.tab.kept.behind, False
        self.tab.kept.behind.discard(self.page)
        chosen, link = self.tab.kept.data.get(self.data_kind, {}), self.settings.link()
        differs = any(
            link.get(key) != value for key, value in chosen.items() if key != "own" or chosen["data"] == "own"
        )
        return chosen if behind and differs else {}

    def _apply(self, actions: list[Action]) -> None:
        """Apply the first action. It stays in the list if the request is dropped, or has to wait for a file."""
        action, kept = actions[0], self.tab.kept
        self.tab.refusal = "", set()
        if isinstance(action, Opening):
            kept.links[self.page], self.tab.is_edited = dict(action.query), action.is_preset
            vars(self).pop("settings", None)
            self._settle()
            kept.replays += action.is_preset
            if action.is_preset:
                kept.links[self.page] = self.settings.link()
            elif action.query:
                self._share()
        elif len(actions) == 1 or not _overwrites(actions[1], action):
            self._edit(action)
        actions.pop(0)

    def _edit(self, action: Callable[[Any], Mapping[str, object] | None] | Mapping[str, object]) -> None:
        changes: Mapping[str, object] = {}
        self._settle()
        old = self.settings
        try:
            if not (changes := (action(self) if callable(action) else action) or {}):
                return
            self._accept(self.settings.edited(self._resolved(changes)))
        except InputError as error:
            self.tab.refusal = str(error), set(changes)
            return
        self.tab.kept.links[self.page] = self.tab.sound_link = self.settings.link()
        self._link_complaints = []
        self.tab.kept.replays += isinstance(changes, Replayed) or self.settings.replays_after(old)
        if action is not Visit.take_up_data:
            self.tab.is_edited = True
            if changes.keys() & CARRIED.get(self.data_kind, ()):
                self._share()

    def _resolved(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """An edit of the choice of data brings the table with it, or leaves it behind."""
        if "data" not in changes or not self.data_kind:
            return dict(changes)
        values = _with_table(self.tab, {"own": self.own_name, **changes})
        if "table" in values:
            values["own"] = OwnData.from_token(values.pop("table"))
        if values["data"] == "own" and "own" not in values:
            raise InputError("Your table is no longer here. Load the file again.")
        return {"own": None} | values

    def _settle(self) -> None:
        """Have the settings of the tab's link. A lesson that an edit is about to replace is not built again."""
        if "settings" in vars(self):
            return
        try:
            query = (
                {"own": self.own_name, **self.link}
                if self.link.get("data") == "own" and self.data_kind
                else self.link
            )
            settings, self._link_complaints = self._entry.settings.from_link(_with_table(self.tab, query))
            if self.link is self.tab.sound_link and not self._link_complaints:
                self.settings = cast(S, settings)
            else:
                self._accept(settings)
                self.tab.sound_link = self.link
        except InputError as error:
            self._link_complaints = [f"{error} Showing the opening example instead of the link."]
            self._accept(self._entry.settings.from_link({})[0])

    def _accept(self, settings: Any) -> None:
        self.lesson = _built(settings, self._entry.build)
        self.settings = settings

    def _share(self) -> None:
        if not self.data_kind:
            return
        kept, link = self.tab.kept, self.settings.link()
        own = self.settings.flat()["own"]
        name = self.tab.keep(own.content, columns=True) if own and own.from_link else self.own_name
        kept.data[self.data_kind] = {"own": name} | {
            key: link[key] for key in CARRIED[self.data_kind] if key in link
        }
        kept.behind |= {page for page, entry in LESSONS.items() if entry.data_kind == self.data_kind} - {
            self.page
        }


@cached
def _built(settings: Settings, build: Callable[[Any], Lesson]) -> Lesson:
    return build(settings)


def _enqueue(tab: Tab, page: str, action: Action) -> None:
    tab.actions[page].append(action)


def _overwrites(later: Action, earlier: Action) -> bool:
    """Of ten quick changes to one rate, only the last need be worked out."""
    return isinstance(later, dict) and isinstance(earlier, dict) and later.keys() == earlier.keys()


def _with_table(tab: Tab, query: Mapping[str, Any]) -> dict[str, Any]:
    """The query with the table that it names and uses, if that is still to be had, in place of the name."""
    values = dict(query)
    name = values.pop("own", "")
    if name and values.get("data") == "own" and "table" not in values and (content := tab.file(name)):
        values["own"] = OwnData(content, name)
    return values
