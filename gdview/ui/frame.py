"""The frame of a lesson: its opening sentence, any complaints, the player, and the verdicts in full."""

from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import parse_qsl, urlencode

from gdcore import Formula, InputError
from gdview import player
from gdview.lessons import advice
from gdview.player.offline import offline_page
from gdview.scene import wire
from gdview.scene.records import LETTERS
from gdview.settings import turns
from gdview.settings.records import Settings
from gdview.ui import controls
from gdview.ui.elements import Delivery, Dialog, Field, PageLink, Text, add, group, markdown, text
from gdview.visit import saved
from gdview.visit.tab import Action, Opening, Tab
from gdview.visit.visit import Replayed, Visit

#: The player's menu asks for these by name.
DOWNLOADS = {"offline": ("lesson.html", offline_page), "save": ("lesson.json", saved.write)}


class PresentingError(Exception):
    """Ends a page at its player, which is all that the presenter's view shows."""


def lesson(
    visit: Visit[Any],
    title: str,
    sentence: str,
    *,
    presets: Mapping[str, str] | None = None,
    offers: Mapping[str, Action] | None = None,
    link: PageLink | None = None,
) -> None:
    """`presets` are links' queries and `offers` are edits. Both are keyed by button label."""
    # One box, always there: an element that appeared above the player would move it.
    with group("box", "lead"):
        with group("row", "opening"):
            add(Text(sentence, "lead", title))
            for label, action in (offers or {}).items():
                controls.button(visit, label, action, "primary")
            if link:
                add(link)
            if presets:
                with group("row", "presets"):
                    text("Try this", "try")
                    for label, query in presets.items():
                        controls.button(visit, label, preset(query))
        for complaint in visit.complaints:
            text(complaint, "complaint")
        if visit.settings.present:
            text("", "presenter")  # the style sheet then hides all but the player
    picture(visit, visit)
    if visit.settings.present:
        raise PresentingError


def preset(query: str) -> Opening:
    return Opening(dict(parse_qsl(query)), is_preset=True)


def picture(page: Visit[Any], shown: Visit[Any], *, presentable: bool = True) -> None:
    """The player, and the reply to the browser. A lesson that another page has borrowed cannot be linked to."""
    tab, lesson = page.tab, shown.lesson
    motion = player.motion(lesson, shown.settings, tab.kept.replays)
    motion |= {"borrowed": shown is not page, "presentable": presentable and shown is page}
    reply = {"seen": tab.seen, "page": page.page, "edits": shown.page, "query": urlencode(page.link)}
    reply["scenery"] = scenery = wire.digest(lesson.scenery.blocks)
    reply |= {"isEdited": tab.is_edited, "going": tab.going and [tab.going[0], urlencode(tab.going[1])]}
    with group("box", "player"):
        _deliver(tab, "picture", reply, scenery=lesson.scenery.blocks, motion=wire.pack(motion))
        # The dialog's files, and then those of the table in use. A browser that runs out of room keeps the last.
        drafts = [tab.kept.drafts.get(name, {}) for name in (page.data_kind, page.own_name)]
        files = tab.to_keep(
            [*(draft.get(key, "") for draft in drafts for key in ("pasted", "source")), page.own_name]
        )
        rest = {
            "seen": tab.seen,
            "scenery": scenery,
            "kept": tab.kept.model_dump(mode="json"),
            "files": files,
            "download": _download(tab, shown.settings),
        }
        _deliver(tab, "rest", rest, **({"ladder": lesson.ladder().blocks} if lesson.ladder else {}))
    if tab.command == "open":
        add(Dialog("Open a saved lesson", partial(_ask_for_saved, tab), partial(setattr, tab, "command", "")))


def waiting(tab: Tab) -> None:
    """In place of a lesson, while the browser is asked for a file that it keeps."""
    text("Fetching your table from this tab…")
    _deliver(tab, "rest", {"seen": tab.seen, "wanted": sorted(tab.wanted)})


def _deliver(tab: Tab, part: Any, reply: Mapping[str, object], **parts: wire.Blocks) -> None:
    add(Delivery(part, wire.delivery(reply, parts, tab.sent_blocks.get(part, ()))))
    # The tracks always go whole, so that a quick visitor who skips a reply misses nothing of them.
    tab.sent_blocks[part] = {name for key, blocks in parts.items() if key != "motion" for name, _ in blocks}


def _download(tab: Tab, settings: Settings) -> dict[str, object] | None:
    if tab.command in DOWNLOADS:
        tab.offer(*DOWNLOADS[tab.command])
    if not tab.download:
        return None
    name, make, token = tab.download
    turns.expect(1_000_000_000 * settings.is_private)
    return {"name": name, "text": make(settings), "token": token}


def _ask_for_saved(tab: Tab) -> bool:
    if tab.command != "open":
        return False
    add(Field("file", "saved", "Saved lesson", None, partial(_open_saved, tab)))
    if notice := tab.notices.pop("saved", None):
        text(notice, "complaint")
    return True


def _open_saved(tab: Tab, content: bytes) -> None:
    try:
        page, query, own = saved.read(content)
    except InputError as error:
        tab.notices["saved"] = str(error)
    else:
        tab.command = ""
        tab.kept.replays += 1
        tab.going = page, query | ({"own": tab.keep(own.content, columns=True)} if own else {})


def verdicts(visit: Visit[Any]) -> None:
    """The picture has gone by now, so the search for remedies does not delay it."""
    for index, (track, run) in enumerate(zip(visit.lesson.tracks, visit.lesson.runs, strict=True)):
        verdict, offer = run.verdict, advice.offer(visit.settings, run, index)
        with group("row", f"verdict-{index}"):
            said = f"{verdict.heading}. {verdict.reason} {verdict.explanation}"
            add(Text(said, "verdict", f"{track.name or LETTERS[index]}, rate {track.rate}.", offer.text))
            if offer.edit:
                controls.button(visit, "Try it", Replayed(offer.edit), key=f"try-{index}")


def formula(problem: Formula) -> None:
    """The loss, typeset, and its exact derivatives."""
    d = "d " if problem.size == 1 else r"\partial "
    parts = zip(problem.variables_latex, problem.gradient_latex, strict=True)
    lines = [f"L = {problem.latex}", *(rf"\frac{{{d}L}}{{{d}{name}}} = {part}" for name, part in parts)]
    markdown("\n\n".join(f"$\\displaystyle {line}$" for line in lines))
