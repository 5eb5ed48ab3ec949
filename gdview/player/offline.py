"""A lesson as one HTML file, which plays from disk with no server and no network."""

import re
from urllib.parse import parse_qsl, urlsplit

from gdcore import InputError
from gdview import player
from gdview.lessons.catalogue import LESSONS, name_of
from gdview.player.page import page
from gdview.settings.records import Settings


def offline_page(settings: Settings) -> str:
    entry = LESSONS[name_of(settings)]
    built = entry.build(settings)
    motion = player.motion(built, settings) | {"link": None}
    return page(built, motion, entry.title)


def settings_at(link: str) -> Settings:
    """The settings in a whole URL, or in a path and query. A bad value is an error here, not a remark."""
    try:
        parts = urlsplit(link)
    except ValueError:
        raise InputError("That is not a link.") from None
    name = parts.path.rstrip("/").rpartition("/")[2]
    if name not in LESSONS and name and not parts.path.endswith("/"):  # the first lesson may be at /sub-path/
        others = ", /".join(list(LESSONS)[1:])
        raise InputError(f"There is no animated lesson at “{parts.path}”. There are /, /{others}.")
    query = {
        key: value for key, value in parse_qsl(parts.query) if key != "own"
    }  # which only its own tab can find
    settings, complaints = LESSONS.get(name, LESSONS["rates"]).settings.from_link(query)
    if complaints:
        raise InputError(re.sub(r" (Using .* instead|It is left out)\.$", "", complaints[0]))
    return settings
