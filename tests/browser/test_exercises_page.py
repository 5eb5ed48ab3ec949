import json
import re

from playwright.sync_api import expect


def test_a_student_commits_a_rate_watches_it_run_and_cannot_take_it_back(open_lab):
    lab = open_lab("/exercises?exercise=largest-rate")
    page = lab.page
    page.wait_for_url(re.compile(r"seed=\d+"))
    seed = lab.query["seed"]
    height = float(re.search(r"L = ([\d.]+)", page.get_by_text("The loss is").inner_text())[1])
    expect(page.get_by_role("button", name="Play")).to_be_hidden()
    assert page.locator(".gd-main").bounding_box()["height"] > 500
    assert not re.search("limit|curvature|minimum", page.get_by_test_id("stMain").text_content())

    lab.type("The largest stable rate", "<b>big</b>")
    lab.says("“<b>big</b>” cannot be read as a number")
    lab.type("The largest stable rate", f"1/{2 * height}".replace(".", ","))
    lab.says("Not quite")
    lab.says("That is 1 / curvature")
    lab.has(rates=str(1 / (2 * height)))
    lab.says("Reaches the minimum at step 1.")

    lab.type("Rate A", "0.003")
    lab.has(rates="0.003")
    lab.says("You have changed the run")
    lab.press("Undo my changes")
    lab.has(rates=str(1 / (2 * height)))

    lab.press("Next")
    lab.links("exercise", "loss")
    lab.has(rates="")
    page.get_by_role("button", name="The largest rate").click()
    lab.links("exercise", "largest-rate")
    lab.says("That is 1 / curvature")
    lab.says("1 of 24 answered, 0 right")
    expect(page.get_by_role("button", name="Commit and run")).to_have_count(0)
    assert lab.query == {"exercise": "largest-rate", "seed": seed, "v": "1"}


def test_a_prediction_opens_in_its_lesson_and_leaves_the_students_data_alone(open_lab):
    lab = open_lab("/exercises?exercise=zigzag&seed=5")
    page = lab.page
    lab.press("Commit and run")
    lab.says("Choose an answer first.")
    page.get_by_text("It has settled on the best line").click()
    lab.press("Commit and run")
    lab.says("✓ Right.")
    lab.has(rates=re.compile(r"0\.9\d,1,1\.02"))
    expect(page.get_by_role("button", name=re.compile("Copy link|Present"))).to_have_count(0)

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Open in its lesson").click()
    lesson = type(lab)(opened.value).ready()
    lesson.has(rates=lab.player.get_attribute("data-rates"))
    assert lesson.query["data"] == "synthetic"
    lesson.page.close()

    lab.go("Batches")
    expect(page.get_by_role("combobox", name="Feature")).to_be_visible()  # which only the diabetes data has


def test_homework_is_answered_in_a_hurry_and_outlasts_a_reload(open_lab):
    lab = open_lab("/exercises?seed=5")
    lab.page.get_by_text("For teachers").click()
    lab.page.goto(lab.page.get_by_test_id("stCode").inner_text())
    lab.type("Your ID", "s42")
    lab.page.get_by_label("x after one step").fill("77")
    lab.press("Next")
    lab.says("1 of 7 answered")
    lab.page.wait_for_selector("[data-test-script-state=notRunning]")
    lab.page.reload()
    lab.says("2 of 7: Several steps")
    lab.press("Hand in")
    handed = json.loads(lab.download("Download the hand-in file").read_text())
    assert (handed["student"], handed["answers"]["one-step"]["given"]) == ("s42", "77")
