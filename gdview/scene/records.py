"""What the player is given to draw. player/web/scene.d.ts describes the same records in the browser.

A lesson has three parts: the *scenery* (figures and layout), the *tracks* (what each run did), and a *ladder* of
tracks computed ahead for the slider.

A *template* is text with channels in it. "{loss}" is the current step's value, "{loss:6}" has six digits,
"{(loss)}" is in brackets if negative, and "{loss?down|level|up}" picks words by its sign.
In "{loss:digits}", the channel "digits" says how many to show at each step.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from gdcore import Run
from gdcore.arrays import Array, Indices
from gdcore.lazy import lazy
from gdview.scene import glossary
from gdview.scene.wire import Parcel, digest, pack

#: The name of an array in a track, (frames,) or (frames, points); or points that never move, (points,).
Channel: TypeAlias = str | Array
#: The switch positions under which something is shown. "3d|contours" means either.
When: TypeAlias = Mapping[str, str]

LETTERS = "ABCDEFG"


def literal(text: str) -> str:
    """A visitor's words as a template that names no channel. The character after each brace cannot be seen."""
    return text.replace("{", "{\N{WORD JOINER}")


@dataclass(frozen=True)
class Axis:
    title: str
    low: float
    high: float
    log: bool = False
    whole: bool = (
        False  # it counts something, from 0, so has no ticks at fractions, and is log(1 + count) if `log`
    )

    @classmethod
    def clock(cls, steps: int, title: str = "step", *, log: bool = False) -> "Axis":
        return cls(f"{title} (log scale)" if log else title, 0, steps, log, whole=True)


@dataclass(frozen=True)
class Still:
    """A plotly figure that does not move, with two axes or three. Panels that share one draw it once."""

    figure: dict[str, Any]
    axes: Sequence[Axis]
    heights: Array | None = None  # 3D: the ground on a square grid, (y, x), to tell what lies behind it
    azimuth: float = 0.0  # 3D: where the camera stands until someone turns it
    mesh: Array | None = None  # 3D: the surface's points, (rows, columns, 3), each coordinate from -1 to 1
    stamp: str = field(init=False)  # lets the player keep a picture that new scenery has not changed

    def __post_init__(self) -> None:
        object.__setattr__(self, "stamp", digest(pack(self.figure)))


@dataclass(frozen=True)
class Mark:
    """Something drawn over a still. `at` has one channel per axis. It is left out if a channel is missing.

    Of the path so far: `trail` fades behind a ball, `curve` does not, and `ghost` is faint.
    Of the current frame's points: `line`, `dashes` and `arrow` join them; `dots`, `lit`, `grips` and `star` do
    not; `stems` drop from each to the straight line `to`, and `squares` stand on those; `fog` hides all that is not
    near the first; `trace` joins those that the point `to` has passed.
    `sides` tints what lies to the right of a line as class 0, and to its left as class 1.
    `shade` takes one channel, a square grid of bytes from the bottom left: 0 is class 0 and 255 is class 1.
    """

    kind: Literal[
        "trail", "curve", "ghost", "line", "dashes", "arrow", "dots", "lit", "star", "stems", "fog", "shade",
        "sides", "squares", "trace", "grips",
    ]  # fmt: skip
    at: Sequence[Channel]
    track: int = 0
    colour: str | None = None  # a name in player.css; the track's own if None
    label: str = ""  # a template; trails, curves and lines show it only when they are out of frame
    when: When = field(default_factory=dict)
    hold: bool = False  # stay at each whole step, rather than glide to the next
    to: Sequence[Channel] = ()
    tag: str = ""  # a letter on a trail, curve or line, so that colour is not all that tells runs apart
    drag: bool = False  # whether dragging one of its points turns the dials


@dataclass(frozen=True)
class Panel:
    name: str
    still: str
    marks: Sequence[Mark]
    main: bool = False
    when: When = field(default_factory=dict)
    caption: str = ""  # a template, filled from the card's first track
    click: str | None = None  # the setting that a click's [x, y] goes to; the sidebar must offer it too
    #: A template for the text alternative, filled from each run's last step. Left empty, it is the caption
    #: if that has channels, or else where the run's trail, curve or line ends. The run's verdict is the last resort.
    result: str = ""
    summary: str = ""  # for the text alternative too: what the still itself shows, if its axes do not say


@dataclass(frozen=True)
class Board:
    """A table of templates, filled from one track at the current step."""

    name: str
    rows: Sequence[Sequence[str]]
    widths: Sequence[int]  # per cent, so that columns hold still as numbers change
    head: Sequence[str] = ()
    track: int = 0
    when: When = field(default_factory=dict)
    large: bool = False
    answer: bool = False  # kept back in the presenter's view until revealed


@dataclass(frozen=True)
class Card:
    """Some tracks' headings, their main panels, the other panels under or beside those, and boards."""

    tracks: Sequence[int]
    panels: Sequence[Panel]
    boards: Sequence[Board] = ()


@dataclass(frozen=True)
class Switch:
    """A choice that the player makes on its own, and then reports as the setting `key`."""

    key: str
    name: str
    options: Mapping[str, str]
    computed: Sequence[str] = ()  # options that Python must work on first, and so an offline page lacks


@dataclass(frozen=True)
class Scenery(Parcel):
    stills: Mapping[str, Still]
    cards: Sequence[Card]
    switches: Sequence[Switch] = ()
    below: Sequence[Panel | Board] = ()  # full width, under the transport
    clock: str = "step"  # what the tracks' "step" channel counts; if empty, there is nothing to play
    #: The channels that give the first step away. The presenter's view leaves them out until the first click.
    working: Sequence[str] = ()
    shared: Sequence[Panel] = ()  # beside the cards, for pictures of all the runs together
    caption: str = ""  # how to read the pictures. It must be true of any run
    note: str = ""  # beside each verdict
    paused: Literal["never", "at first", "always"] = "never"  # whether a new lesson waits to be played

    def sent(self) -> dict[str, object]:
        has_words = self.caption or any(card.tracks for card in self.cards)
        terms = {"pattern": glossary.PATTERN, "meanings": glossary.MEANINGS}
        return super().sent() | {"glossary": terms if has_words else None}


@dataclass(frozen=True)
class Track:
    """One run. Its "step" channel places each frame on the clock; a channel with one row holds still.

    Where its "jumps" channel is 1, the player does not glide to the next frame.
    """

    rate: str
    kind: str
    heading: str
    reason: str
    channels: Mapping[str, Array | Indices]
    name: str = ""
    subject: str = ""  # what it is, to stand in for a heading that the presenter is keeping back
    status: str = ""  # "good", "poor" or "failed": the mark before its heading
    beta: str = ""  # if a slider can change it
    ladder: str = ""  # which of `Ladder.own` its sliders use; if empty, the common one
    #: If its rate can be changed mid-run, what the rate was before any such change, in words.
    earlier: str | None = None

    @lazy
    def nbytes(self) -> int:
        return 2 * sum(values.nbytes for values in self.channels.values()) + 2000


@dataclass(frozen=True)
class Dials:
    """Sliders for the start. `grid` has a first frame for every pair of `values`, the last changing fastest."""

    name: str
    key: str  # the setting that they change
    values: Mapping[str, Array]  # by channel
    labels: Sequence[str]
    grid: Track


@dataclass(frozen=True)
class Ladder(Parcel):
    tracks: Sequence[Track]
    dials: Dials | None = None
    #: For tracks that differ in more than their rate, by `Track.ladder`: a ladder for each beta, or just one.
    own: Mapping[str, Sequence["Ladder"]] = field(default_factory=dict)
    beta: str = ""

    def sent(self) -> dict[str, object]:
        """Each channel as (frames, tracks, ...), so that more steps only add to its end. NaN follows an overflow."""
        rows, channels = [len(track.channels["step"]) for track in self.tracks], {}
        for name in self.tracks[0].channels if self.tracks else ():
            each = [track.channels[name] for track in self.tracks]
            shape, is_bytes = (max(map(len, each)), len(each), *each[0].shape[1:]), each[0].dtype == np.uint8
            channels[name] = np.zeros(shape, np.uint8) if is_bytes else np.full(shape, np.nan)
            for column, values in enumerate(each):
                channels[name][: len(values), column] = values
        words = [(track.rate, track.kind, track.status, track.heading, track.reason) for track in self.tracks]
        others = {"dials": self.dials, "own": self.own, "beta": self.beta}
        return {"words": words, "channels": channels, "rows": rows, **others}


@dataclass(frozen=True)
class Lesson:
    scenery: Scenery
    tracks: Sequence[Track]
    runs: Sequence[Run]
    steps: int
    ladder: Callable[[], Ladder] | None = None  # called once the picture is on its way
    offline_ladder: Callable[[], Ladder] | None = None  # if `ladder` leaves out what Python can be asked for

    @lazy
    def nbytes(self) -> int:
        return (
            self.scenery.nbytes
            + sum(track.nbytes for track in self.tracks)
            + sum(run.nbytes for run in self.runs)
        )
