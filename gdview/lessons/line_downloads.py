"""A line fit to take away. Both files hold numbers only: no text of a visitor's goes into either."""

from gdcore.numerals import exact
from gdview.lessons.line import LineSettings


def every_step(settings: LineSettings) -> str:
    """A CSV with the full precision of every step."""
    run = settings.run()
    rows = zip(run.steps.tolist(), run.params.tolist(), run.losses.tolist(), strict=True)
    return "step,w,b,loss\n" + "".join(f"{step},{w!r},{b!r},{loss!r}\n" for step, (w, b), loss in rows)


def code(settings: LineSettings) -> str:
    """The run as a student would write it."""
    w, b = map(exact, settings.line.start_point())
    standardise = "    x = (x - x.mean()) / x.std()\n" if settings.line.standardise else ""
    halved, doubled = (" / 2", "") if settings.line.half else ("", "2 * ")
    return f"""import numpy as np


def descend(x, y, w={w}, b={b}, rate={exact(settings.chosen_rates[0])}, steps={settings.steps}):
{standardise}    for step in range(steps + 1):
        error = w * x + b - y
        if step % {settings.every} == 0 or step == steps:
            print(step, w, b, np.mean(error**2){halved})
        gradient_w, gradient_b = {doubled}np.mean(error * x), {doubled}np.mean(error)
        w, b = w - rate * gradient_w, b - rate * gradient_b
"""


def script(settings: LineSettings) -> str:
    """The code, followed by the data that it runs on."""
    data = settings.line.fit().raw
    rows = "".join(f"{x!r} {y!r}\n" for x, y in zip(data.x[:, 0].tolist(), data.y.tolist(), strict=True))
    return (
        f'{code(settings)}\n\nROWS = """\n{rows}"""\ndescend(*np.loadtxt(ROWS.splitlines(), unpack=True))\n'
    )
