"""What the player is given to draw. player/web/scene.d.ts describes the same records in the browser.

A scene travels in three parts, so that a change sends only what it touches: the *scenery* (figures
and layout), the *tracks* (what each run did), and a *ladder* of tracks computed ahead for the slider.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from gdcore import Run
from gdcore.numerals import exact
from gdcore.problem import Array, Indices
from gdview.wire import Parcel, digest, pack

#: The name of an array in a track, (frames,) or (frames, points); or points that never move, (points,).
Channel: TypeAlias = str | Array
#: The switch positions under which something is shown.
When: TypeAlias = Mapping[str, str]

LETTERS = "ABCDEFG"


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False


@dataclass(frozen=True)
class Still:
    """A plotly figure that does not move, with two axes or three. Panels that share one draw it once."""

    figure: dict[str, Any]
    axes: Sequence[Axis]
    heights: Array | None = None  # 3D: the ground on a square grid, (y, x), to tell what lies behind it
    azimuth: float = 0.0  # 3D: where the camera stands until someone turns it
    stamp: str = field(init=False)  # lets the player keep a picture that new scenery has not changed

    def __post_init__(self) -> None:
        object.__setattr__(self, "stamp", digest(pack(self.figure)))


@dataclass(frozen=True)
class Mark:
    """Something drawn over a still. `at` has one channel per axis.

    trail: the path so far, fading, and a ball.   curve: the same, unfaded.
    line: the current frame's points, joined.     dots, star: the same points, apart.
    """

    kind: Literal["trail", "curve", "line", "dots", "star"]
    at: Sequence[Channel]
    track: int = 0
    colour: str | None = None  # a name in player.css; the track's own if None
    label: str = ""  # channels in braces are filled in; trails, curves and lines show it once out of frame
    when: When = field(default_factory=dict)


@dataclass(frozen=True)
class Panel:
    name: str
    still: str
    marks: Sequence[Mark]
    main: bool = False
    when: When = field(default_factory=dict)
    caption: str = ""  # filled in from the card's first track
    click: str | None = None  # the setting that a click's position goes to


@dataclass(frozen=True)
class Card:
    """The headings of some tracks over their panels: the main one, and the rest under or beside it."""

    tracks: Sequence[int]
    panels: Sequence[Panel]


@dataclass(frozen=True)
class Switch:
    """A choice that the player makes on its own, and then reports as the setting `key`."""

    key: str
    name: str
    options: Mapping[str, str]


@dataclass(frozen=True)
class Scenery(Parcel):
    stills: Mapping[str, Still]
    cards: Sequence[Card]
    switches: Sequence[Switch] = ()
    below: Sequence[Panel] = ()  # full-width panels under the transport


@dataclass(frozen=True)
class Track:
    """One run. Its "step" channel places each frame on the clock; a channel with one row holds still."""

    rate: str
    kind: str
    heading: str
    reason: str
    channels: Mapping[str, Array | Indices]

    @classmethod
    def of(cls, run: Run, **channels: Array) -> "Track":
        verdict = run.verdict
        return cls(
            exact(run.rate), verdict.kind, verdict.heading, verdict.reason, {"step": run.steps, **channels}
        )


@dataclass(frozen=True)
class Ladder(Parcel):
    tracks: Sequence[Track]


@dataclass(frozen=True)
class Scene:
    scenery: Scenery
    tracks: Sequence[Track]
    steps: int
    ladder: Callable[[], Ladder] | None = None  # called once the picture is on its way


@dataclass(frozen=True)
class Lesson:
    scene: Scene
    runs: Sequence[Run]
