"""No headline is better than the truth."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from practonaut.report import cards
from practonaut.report.format import CostCap, Usage
from practonaut.report.headline import cost_of, headline_of
from practonaut.report.wording import dollars, percent
from tests.commands import run, run_json
from tests.report.made_up import made_up, saved


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (1, "100%"),
        (209 / 210, "99.5%"),
        (0.9999, "99.99%"),
        (0.999999, "99.9999%"),
        (2 / 3, "67%"),
        (1 / 250, "0.4%"),
        (0.000001, "0.0001%"),
        (0, "0%"),
    ],
)
def test_a_share_reads_as_what_it_is(share, text):
    assert percent(share) == text


@given(st.integers(1, 999_999))
def test_nothing_rounds_to_all_or_none(millionths):
    assert percent(millionths / 1e6) not in ("0%", "100%")


@pytest.mark.parametrize(
    ("amount", "text"), [(0, "$0.00"), (0.0012, "$0.0012"), (0.5, "$0.50"), (1204.5, "$1,204.50")]
)
def test_a_small_cost_is_not_shown_as_free(amount, text):
    assert dollars(amount) == text


@given(st.lists(st.text("+-", min_size=3, max_size=3), min_size=1), st.randoms())
def test_losing_runs_never_improves_a_headline(results, chance):
    lost = ["".join(chance.choice(f"{mark}?.") for mark in marks) for marks in results]
    truth = headline_of(made_up(*results))
    shown = headline_of(made_up(*lost))
    assert shown.rate.value <= truth.rate.value <= shown.at_most + 1e-6
    assert shown.pass_hat(3).value <= truth.pass_hat(3).value


def test_a_cost_that_is_partly_unknown_says_so():
    report = made_up("++", usage=Usage(cost=1), cost_source="priced")
    assert cost_of(report) == "$2.00, estimated from tokens"
    runs = [report.runs[0], report.runs[1].model_copy(update={"usage": Usage()})]
    capped = report.model_copy(update={"runs": runs, "cost_cap": CostCap(dollars=5, held=False)})
    assert cost_of(capped).startswith("at least ")
    assert cost_of(capped).endswith("unknown for 1 run, so the cap of $5.00 did not hold")


def test_retries_show_wherever_a_rate_leads(tmp_path):
    report = made_up("+++", earlier_tries=["The agent's provider failed."])
    file = saved(tmp_path, "report", report)
    assert "after 3 retries" in run("report", file, "--html", tmp_path / "page.html").stdout
    assert run_json("report", file, "--junit", tmp_path / "junit.xml")["retries"] == 3
    assert 'name="retries" value="3"' in (tmp_path / "junit.xml").read_text()
    assert "after 3 retries" in run("compare", file, file).stdout
    assert "after 3 retries" in (tmp_path / "page.html").read_text()
    assert "after 3 retries" in cards.card(report, "re-verified", "light").svg()
    assert "after 3 retries" in cards.badge(report, "re-verified").svg()


def test_runs_without_a_score_count_as_failures_wherever_a_rate_leads(tmp_path):
    report = made_up("++", "??", "??", "?.", "..", usage=Usage(cost=0.0001))
    file = saved(tmp_path, "report", report)
    said = run("report", file).stdout
    for words in "pass@1 20% ", "20% to 100%", "2 of 10 passed", "pass^2 20%", "$0.0007", "not run":
        assert words in said
    assert run_json("report", file)["summary"]["pass_at_1_range"] == [0.2, 1]
    card = cards.card(report, "re-verified", "light").svg()
    for words in ">20%<", "20% to 100%", "2 of 10 passed, 5 unscored, 3 not run":
        assert words in card
    badge = cards.badge(report, "re-verified").svg()
    assert ">20% (" in badge
    assert "up to 100% with 8 unscored runs" in badge
