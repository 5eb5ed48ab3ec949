"""Every page, with no browser."""

import random
import subprocess
import sys

import pytest
from hypothesis import settings

from gdview.ui.elements import Button, Delivery, Field
from gdview.ui.request import PAGES

LESSONS = [name for name in PAGES if name != "exercises"]


def test_no_page_needs_streamlit():
    code = (
        f"import sys, {', '.join(f'pages.{name}' for name in PAGES)}; assert 'streamlit' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("page", LESSONS)
def test_every_button_and_every_switch_of_a_page_works(visit, page):
    first = visit(page)
    for label in {button.label for button in first.all(Button) if button.on_click}:
        assert visit(page).press(label).complaints == "", label
    for field in first.all(Field):
        if field.kind in {"toggle", "segments"}:
            other = next(value for value in field.options or (True, False) if value != field.value)
            here = visit(page).set(field.label, other)
            assert (here.field(field.label).value, here.complaints) == (other, "")


def test_a_refused_edit_loses_nothing_and_its_text_stays_to_be_mended(visit):
    here = visit("hill", "curve=typed").set("Formula", "x^4").set("Formula", "x^2 + speed")
    assert ("speed" in here.complaints, here.link["formula"], here.field("Formula").is_refused) == (
        True,
        "x^4",
        True,
    )


def test_a_message_that_is_sent_again_counts_once(visit):
    here = visit("rates").request(edit={"steps": 7}).set("Steps", 9)
    here.tab.receive([{"number": 2, "page": "rates", "edit": {"steps": 7}}, "nonsense", {"number": "x"}])
    assert here.request().link["steps"] == "9"


def test_each_page_keeps_its_settings_through_a_restart(visit):
    here = visit("hill").set("Steps", 7).go("line").set("Data", "years").go("depth").be_forgotten()
    assert (here.go("hill").link["steps"], here.go("scaling").link["data"]) == ("7", "years")


def test_rows_seen_on_a_large_table_opens_at_epochs_that_fit(visit):
    here = visit("batches", "data=synthetic&size=60000&batch=5000").set("Clock", "rows")
    assert (here.complaints, here.field("Epochs").value) == ("", 1)
    assert "Ask for 1 epoch at most" in here.set("Epochs", 2).complaints
    assert (
        "let the clock count updates"
        in visit("batches", "data=synthetic&size=100001").set("Clock", "rows").complaints
    )


@pytest.mark.parametrize("page", ["rates", "line", "hill"])
def test_a_new_step_count_sends_little_of_what_was_sent(visit, page):
    def size(here):
        return sum(len(each.content) for each in here.all(Delivery))

    here = visit(page, "steps=150")
    assert size(here) > 6 * size(here.set("Steps", 160))


def test_the_first_answer_that_can_be_marked_stands_for_that_seed_only(visit):
    here = visit("exercises", "exercise=largest-rate&seed=3")
    for refused, words in (("soon", "“soon” cannot be read"), ("-1", "greater than zero")):
        assert words in here.set("The largest stable rate", refused).complaints
    again = here.field("The largest stable rate").on_change
    here.set("The largest stable rate", "77")
    again("0.5")
    assert "You answered 77" in here.request().be_forgotten().words
    assert "Predict first" in here.set("Seed", 4).words


def test_next_passes_over_answered_exercises_and_goes_round(visit):
    here = visit("exercises", "exercise=one-step&seed=3").set("x after", "1")
    assert here.press("24").press("Skip").link["exercise"] == "step-length"


def test_the_shown_run_can_be_edited_without_changing_the_result(visit):
    here = visit("exercises", "exercise=line-step&seed=0").set("w after", "1")
    here.request(page="run line-step 0", edit={"rates.0": "0.002"})
    assert {"You answered 1,", "rate 0.002.", "You have changed the run"} == {
        words
        for words in ("You answered 1,", "rate 0.002.", "You have changed the run")
        if words in here.words
    }
    assert "rate 0.002." not in here.press("Undo").words


def test_an_edit_does_not_build_the_lesson_that_it_replaces(visit, monkeypatch):
    here, built = visit("hill").set("Steps", 7), []
    monkeypatch.setattr(
        "gdview.visit.visit._built", lambda settings, build: built.append(settings.steps) or build(settings)
    )
    here.set("Steps", 8)
    assert built == [8]


@pytest.mark.parametrize(
    ("page", "query"), [("features", ""), ("optimizers", "steps=20"), ("hill", ""), ("network", "steps=20")]
)
def test_controls_used_in_any_order_leave_a_link_that_opens_the_same_page(visit, page, query):
    chance, here = random.Random(page), visit(page, query)
    for _ in range(settings().max_examples // 3):
        field = chance.choice([field for field in here.all(Field) if field.label != "Steps"])
        options = list(field.options)
        values = {
            "several": [chance.sample(options, chance.randint(0, min(len(options), 3)))],
            "toggle": [not field.value],
            "text": ["", "0", "0,5", "-3", "1e9", "x"],
        }.get(field.kind, options or [0, 1, 2, 5, 40, -1])
        field.on_change(chance.choice(values))
        here.request()
        if page == "network":  # where a change of optimizer may bring back thousands of steps
            here.request(edit={"steps": 20})
        again = visit(page, here.query)
        assert (again.complaints, again.reply["scenery"]) == ("", here.reply["scenery"])
