"""A remedy, applied through its page's own settings, gives the run that it promised."""

import re
from urllib.parse import urlsplit

import pytest

from gdview.lessons import advice
from gdview.lessons.catalogue import LESSONS
from gdview.player import offline


@pytest.mark.parametrize(
    ("link", "track", "keys"),
    [
        ("/", 0, set()),
        ("/", 2, set()),
        ("/?standardise=false&start=3,20", 1, {"standardise", "start"}),
        ("/hill?curve=cliff", 0, set()),
        ("/hill?curve=valleys&steps=60", 0, {"start"}),
        ("/line?standardise=false&rates=0.01", 0, {"standardise", "start"}),
        ("/scaling?data=synthetic", 0, {"steps"}),
        ("/scaling?shared=true", 2, set()),
        ("/batches?schedule=step", 1, set()),
        ("/batches?schedule=exponential:0.8", 0, {"schedule"}),
        ("/batches?rates=0.05,0.05,0.5", 2, set()),
        ("/batches?clock=rows", 0, set()),
        ("/optimizers?landscape=bowl&condition=1000", 1, set()),
        ("/optimizers?racers=momentum:0.99&rates=0.4", 0, {"racers.0"}),
        ("/optimizers?landscape=saddle&racers=plain&start=-2.5,0", 0, {"start"}),
        ("/optimizers?landscape=fit&standardise=false&racers=plain", 0, {"standardise", "start"}),
        ("/classify", 2, set()),
        ("/classify?data=iris&positive=setosa", 1, {"l2"}),
        ("/depth", 0, {"batch_norm"}),
        ("/depth", 2, {"weights.2"}),
    ],
)
def test_try_it_keeps_its_promise(link, track, keys):
    build, settings = LESSONS[urlsplit(link).path[1:] or "rates"].build, offline.settings_at(link)
    before = build(settings).runs[track]
    text, edit = advice.offer(settings, before, track)
    assert set(edit) == {f"rates.{track}", *keys}
    after = build(settings.edited(edit)).runs[track]
    if promised := re.search(r"converges at step ([\d,]+)", text):
        assert after.verdict.arrived == int(promised[1].replace(",", ""))
    else:
        least = getattr(before.problem, "least_loss", 0)
        assert after.losses[-1] - least < (before.losses[-10:].max() - least) / 2


def test_a_typed_well_opens_with_rates_that_work():
    settings = offline.settings_at("/optimizers?landscape=typed").edited({"formula": "-exp(-x^2-y^2)"})
    assert LESSONS["optimizers"].build(settings).runs[0].verdict.kind == "converged"
