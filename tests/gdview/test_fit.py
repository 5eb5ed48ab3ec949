import argparse
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from gdcore import InputError, Logistic
from gdview import cli
from gdview.cli import fit

HOUSES = "size,price\n1,300\n2,500\n"


@pytest.fixture
def gdlab(tmp_path, capsys):
    def run(source, flags=""):
        if isinstance(source, str):
            (tmp_path / "data.csv").write_text(source, encoding="utf-8")
            source = tmp_path / "data.csv"
        fit.add_arguments(parser := argparse.ArgumentParser())
        fit.run(parser.parse_args([str(source), *(flags.split() if isinstance(flags, str) else flags)]))
        return capsys.readouterr()

    return run


def parsed(output):
    return json.loads(output.out, parse_constant=pytest.fail)


def test_json_has_the_published_keys_and_the_file_s_own_units(gdlab):
    output = gdlab(HOUSES, "--x size --y price --json")
    assert output.err == ""
    assert parsed(output) == {
        "rows_used": 2,
        "rows_dropped": 0,
        "weights": [pytest.approx(200)],
        "intercept": pytest.approx(100),
        "loss": pytest.approx(0),
        "exact_weights": [pytest.approx(200)],
        "exact_intercept": pytest.approx(100),
        "stability_limit": pytest.approx(1),
        "verdict": "converged",
    }


def test_ng_s_two_houses_give_the_course_s_numbers(gdlab):
    report = parsed(gdlab(HOUSES, "--raw --half --rate 0.01 --steps 10000 --json"))
    assert [*report["weights"], report["intercept"]] == pytest.approx([199.9929, 100.0116], abs=1e-4)
    assert report["stability_limit"] == pytest.approx(0.583592, abs=1e-6)


@pytest.mark.parametrize("scaling", ["", "--raw"])
def test_a_default_run_on_several_columns_reaches_the_exact_plane_in_the_order_asked(gdlab, scaling):
    rows = "".join(f"{a},{b},{2 * a - 3 * b + 5}\n" for a, b in [(1, 2), (2, 3), (3, 7), (4, 6), (5, 9)])
    report = parsed(gdlab("a,b,y\n" + rows, f"--x B --x 1 --y y --json {scaling}"))
    assert [*report["weights"], report["intercept"]] == pytest.approx([-3, 2, 5], rel=1e-10)
    assert report["verdict"] == "converged"


@pytest.mark.parametrize("first", [2000, 1_700_000_000])
def test_a_valley_too_narrow_for_the_step_limit_is_slow_and_still_has_its_exact_answer(gdlab, first):
    report = parsed(gdlab(f"t,y\n{first},1\n{first + 1},3\n{first + 2},5\n", "--raw --json"))
    assert (report["verdict"], report["exact_weights"]) == ("slow", [pytest.approx(2)])


def test_an_overflow_gives_nulls_in_json_and_words_in_the_table(gdlab):
    report = parsed(gdlab(HOUSES, "--rate 50 --json"))
    assert [report[key] for key in ("verdict", "weights", "intercept", "loss")] == [
        "diverged",
        [None],
        None,
        None,
    ]
    assert "overflowed" in gdlab(HOUSES, "--rate 50").out


def test_the_table_shows_the_reading_the_dropped_rows_and_both_fits(gdlab):
    text = " ".join(gdlab(HOUSES + "3,?\n").out.split())
    for words in (
        "separated by commas",
        "line 4, price = “?”",
        "slope of size 200 200",
        "Verdict: converged",
    ):
        assert words in text


@pytest.mark.parametrize(
    ("text", "slopes"),
    [
        ("x;y\n1;1.200\n2;2.400\n", {"--decimal point": 1.2, "--decimal comma": 1200}),
        ("x,y\n01/01/2024,0\n01/02/2024,31\n", {"--day-first": 1, "--month-first": 31}),
        ("x,y\nJan-05,0\nJan-06,365\n", {"--month-year": 1, "--month-day": 365}),
        ("x,y\n1,3\n2,-999\n3,5\n", {"--missing -999": 1, "--missing none": 1}),
        ("x y\n2 10 7\n3 20 8\n", {"--row-names": 0.1, "--no-row-names": 10}),
    ],
)
def test_two_readings_exit_1_and_name_the_flags_that_settle_them(gdlab, tmp_path, text, slopes):
    for flag, slope in slopes.items():
        assert parsed(gdlab(text, f"--x x --y y --json {flag}"))["weights"] == [pytest.approx(slope)]
    with pytest.raises(SystemExit) as stop:  # a message as the code means status 1
        cli.main(["fit", str(tmp_path / "data.csv"), "--x", "x", "--y", "y"])
    assert all(flag in stop.value.code for flag in slopes)


def test_with_json_the_notes_go_to_standard_error(gdlab):
    assert "Dropped 1 row" in gdlab(HOUSES + "3,?\n", "--json").err


def test_powers_of_x_are_called_correlated_and_are_not_told_to_standardise(gdlab):
    rows = "".join(
        ",".join(str(x**n) for n in range(1, 6)) + f",{sum(x**n for n in range(6))}\n" for x in range(21)
    )
    text = gdlab("a,b,c,d,e,y\n" + rows, "--x a --x b --x c --x d --x e --y y").out
    verdict = text[text.index("Verdict: slow") :].lower()
    assert "the columns are correlated" in verdict
    assert not any(word in verdict for word in ("standardis", "momentum", "schedule", "batch"))


def noisy_classes(rows):
    random = np.random.default_rng(0)
    x = random.normal(size=rows).round(3)
    y = random.random(rows) < 1 / (1 + np.exp(1 - 2 * x))
    return "x,y\n" + "".join(f"{a},{b:d}\n" for a, b in zip(x.tolist(), y.tolist(), strict=True))


def test_too_many_steps_are_refused_before_a_rate_or_the_minimum_is_sought(gdlab, monkeypatch):
    monkeypatch.setattr(fit, "tune", pytest.fail)
    monkeypatch.setattr(Logistic, "minimum", property(pytest.fail))
    with pytest.raises(InputError, match="fewer steps"):
        gdlab(noisy_classes(10_000), "--logistic --steps 40001")


def test_a_rate_chosen_on_a_sample_converges_on_all_the_rows(gdlab):
    report = parsed(gdlab(noisy_classes(50_000), "--logistic --json"))
    assert [*report["weights"], report["intercept"]] == pytest.approx([2, -1], abs=0.05)
    assert (report["weights"], report["verdict"]) == (
        pytest.approx(report["exact_weights"], rel=1e-9),
        "converged",
    )


def test_progress_is_shown_on_a_terminal_and_then_cleared(gdlab, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    shown = [
        line.strip() for line in gdlab(noisy_classes(100), "--logistic --steps 5000").err.split("\r") if line
    ]
    assert {"Reading the file", "Choosing a rate", "Step 0 of 5,000"} <= set(shown)
    assert shown[-1] == ""


def test_the_column_not_given_is_chosen(gdlab):
    assert "slope of price" in gdlab(HOUSES, "--y size").out
    assert "Fitting size" in gdlab(HOUSES, "--x price").out


def test_control_characters_never_reach_the_terminal(gdlab):
    text = "\x1b[2Jsize,price\n1,300\n\x1b]0;x\x07,1\n2,500\n"
    assert "\\x1b[2Jsize" in (out := gdlab(text, "--x 1 --y 2").out)
    with pytest.raises(InputError) as refusal:
        gdlab(text, "--x 9 --y 2")
    assert not {"\x1b", "\x07"} & set(out + str(refusal.value))


@pytest.mark.parametrize(
    "flags", ["--rate 0", "--rate -1", "--rate nan", "--rate inf", "--steps 0", "--x age"]
)
def test_an_impossible_setting_is_refused(gdlab, flags):
    with pytest.raises(InputError):
        gdlab(HOUSES, flags)


def test_it_reads_standard_input_on_an_ascii_terminal_without_the_app_s_libraries():
    code = "import sys, gdview.cli; gdview.cli.main(); assert not {'streamlit', 'plotly', 'pandas'} & set(sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", code, "fit", "-", "--raw"],
        input=HOUSES.replace("size", "Größe").encode(),
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
        check=True,
    )
    assert b"slope of Gr\\xf6\\xdfe" in done.stdout


def test_published_files_give_their_lines_by_descent(gdlab, published):
    for case in json.loads((published / "manifest.json").read_text()):
        report = parsed(
            gdlab(published / case["file"], ["--x", str(case["x"]), "--y", str(case["y"]), "--json"])
        )
        found = [*report["weights"], report["intercept"], report["loss"]]
        assert found == pytest.approx([case["slope"], case["intercept"], case["mse"]], rel=1e-9), case["file"]


def test_nedrich_s_run_is_reproduced_and_is_not_called_converged(gdlab, published):
    report = parsed(gdlab(published / "mattnedrich_data.csv", "--raw --rate 0.0001 --steps 1000 --json"))
    found = [*report["weights"], report["intercept"], report["loss"]]
    assert found == pytest.approx([1.47774408519, 0.0889365199374, 112.614810116], rel=1e-9)
    assert report["verdict"] == "slow"


def test_logistic_gives_ng_s_second_exercise(gdlab, published):
    report = parsed(gdlab(published / "ex2data1.txt", "--x 1 --x 2 --y 3 --logistic --json"))
    for prefix in ("", "exact_"):
        found = [*report[f"{prefix}weights"], report[f"{prefix}intercept"]]
        assert found == pytest.approx([0.206232, 0.201472, -25.161334], abs=1e-6)
    assert report["loss"] == pytest.approx(0.203498, abs=1e-6)
    assert (report["stability_limit"], report["verdict"]) == (None, "converged")


def test_separable_classes_have_no_exact_answer_until_there_is_a_penalty(gdlab):
    signs = "x,passed\n-2,no\n-1,no\n1,yes\n2,yes\n"
    report = parsed(gdlab(signs, "--logistic --raw --rate 1 --steps 100 --json"))
    assert report["weights"] == pytest.approx([4.018], abs=1e-3)
    assert (report["exact_weights"], report["exact_intercept"], report["verdict"]) == (
        [None],
        None,
        "no_minimum",
    )
    assert "yes = 1, no = 0" in gdlab(signs, "--logistic").out
    report = parsed(gdlab(signs, "--logistic --l2 0.1 --positive no --json"))
    assert report["weights"] == pytest.approx(report["exact_weights"])
    assert (report["weights"][0] < 0, report["verdict"]) == (True, "converged")


@pytest.mark.parametrize("flags", ["--logistic --half", "--positive 300"])
def test_flags_of_the_other_kind_of_fit_are_refused(gdlab, flags):
    with pytest.raises(InputError, match="--logistic"):
        gdlab(HOUSES, flags)


@pytest.mark.parametrize("flags", ["", "--raw"])
def test_a_degree_gives_nist_s_wampler_1_in_rising_order(gdlab, flags):
    rows = "".join(f"{x},{sum((power + 1) * x**power for power in range(6))}\n" for x in range(21))
    report = parsed(gdlab(f"x,y\n{rows}", f"--degree 5 --steps 10 --json {flags}"))
    assert [report["exact_intercept"], *report["exact_weights"]] == pytest.approx(
        [1, 2, 3, 4, 5, 6], rel=1e-6
    )


def test_descent_finds_a_parabola_and_a_penalty_shrinks_a_slope(gdlab):
    report = parsed(gdlab("x,y\n0,1\n1,2\n2,5\n3,10\n", "--degree 2 --json"))
    assert [report["intercept"], *report["weights"]] == pytest.approx([1, 0, 1], abs=1e-9)
    # Here the variance of x is 1/4 and its covariance with y is 50, so w = 50 / (1/4 + l2/2).
    assert parsed(gdlab(HOUSES, "--l2 0.5 --raw --json"))["weights"] == [pytest.approx(100)]


def test_a_column_of_ones_is_the_intercept(gdlab):
    output = gdlab("one,size,price\n1,1,300\n1,2,500\n", "--x one --x size --y price --json")
    assert (parsed(output)["weights"], parsed(output)["intercept"]) == (
        [pytest.approx(200)],
        pytest.approx(100),
    )
    assert "“one” is all ones" in output.err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--x a --x b --degree 2", "single x"),
        ("--x a --degree 0", "between 1 and 15"),
        ("--x b --degree 9", "b² is too large"),
        ("--l2 -1", "at least 0"),
    ],
)
def test_a_degree_or_a_penalty_that_cannot_be_used_is_refused(gdlab, flags, cause):
    with pytest.raises(InputError, match=cause):
        gdlab("a,b,y\n1,2e40,3\n2,1e40,5\n4,7e40,1\n", flags)
