"""Rates by size, and several benches as rate against cost."""

import pytest

from practonaut.base.errors import BadInput
from practonaut.report.folder import BenchFolder
from practonaut.report.leaderboard import leaderboard_of
from practonaut.report.pages import report_page
from practonaut.report.pages.charts import cost_chart
from tests.commands import run, run_json
from tests.pages import violations
from tests.report.made_up import measured, saved

MARKUP = "</title><img src=x>"


def bench(agent, passes, cost, tasks="abcd"):
    results = {task: [(1 if at < passes else 0.5, cost)] for at, task in enumerate(tasks)}
    return measured(results, agent)


def centres(page, series=".series-1"):
    boxes = [mark.bounding_box() for mark in page.locator(f".chart {series} circle").all()]
    return [(box["x"], box["y"]) for box in boxes]


def test_a_family_in_several_sizes_gets_a_chart(page, owner, tmp_path):
    report = measured(
        {
            "challenge/any-name-3": [(0.5, 1), (0, 1)],
            "challenge/any-name-1": [(1, 1), (1, 1)],
            "challenge/any-name-2": [(1, 1), (0.5, 1)],
            "challenge/alone-1": [(1, 1), (1, 1)],
            "edit-1": [(1, 1), (1, 1)],
            "edit-2": [(1, 1), (1, 1)],
        },
        seeds=2,
    )
    folder = BenchFolder.of(saved(tmp_path, "report", report))
    (tmp_path / "page.html").write_text(report_page(report, folder, "unchecked", owner))
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator(".chart b").all_inner_texts() == ["challenge/any-name"]
    titles = page.locator(".mark title").all_text_contents()
    assert titles[1].startswith("Size 2: pass@1 50% (95%: 9% to 91%")
    assert titles[5].startswith("Size 3: mean score 0.250")
    first, second, third = centres(page)
    assert first[0] < second[0] < third[0]
    assert second[1] == pytest.approx((first[1] + third[1]) / 2, abs=1)
    assert first[1] < third[1]
    assert "$1.33" in page.locator(".costs tr", has_text="dollars").inner_text()
    assert violations(page) == []


def test_the_leaderboard_draws_known_costs_and_names_the_rest(page, tmp_path):
    reports = [bench("cheap", 1, 0.01), bench(MARKUP, 4, 2), bench("silent", 2, None)]
    files = [saved(tmp_path, str(at), report) for at, report in enumerate(reports)]
    said = run("leaderboard", *files, "--html", tmp_path / "page.html").stdout
    assert "dollars for each pass: unknown" in said
    page.goto((tmp_path / "page.html").as_uri())
    assert page.locator("td > b").all_inner_texts() == [f"1. {MARKUP}", "2. silent", "3. cheap"]
    assert page.locator("img").count() == 0
    dollars = page.locator(".chart").first
    assert dollars.locator(".mark text").all_text_contents() == ["1", "3"]
    assert "not known for every run: 2. silent" in dollars.inner_text()
    dear, cheap = centres(page)[:2]
    assert dear[0] > cheap[0]
    assert dear[1] < cheap[1]
    assert violations(page) == []


@pytest.mark.parametrize("costs", [(0, 0), (0, 5), (1, 1), (0.3, 0.7), (1e-6, 1e4)])
def test_every_mark_lies_on_its_chart(costs):
    board = leaderboard_of({str(at): bench("any", 2, cost) for at, cost in enumerate(costs)})
    chart = cost_chart(board.entries, "dollars")
    assert 2 <= len({tick.label for tick in chart.x_ticks}) == len(chart.x_ticks) <= 7
    for mark in chart.series[0].marks:
        assert chart.left <= mark.left <= mark.x <= mark.right <= chart.right


def test_only_the_instances_that_every_bench_has_are_counted(tmp_path):
    files = (
        saved(tmp_path, "all", bench("all", 2, 1)),
        saved(tmp_path, "few", bench("few", 1, 1, "ab")),
    )
    found = run_json("leaderboard", *files)
    rows = [(one["agent"], one["value"], one["left_out"]) for one in found["benches"]]
    assert rows == [("all", 1, 2), ("few", 0.5, 0)]
    with pytest.raises(BadInput, match="other has none of the instances"):
        leaderboard_of({"one": bench("one", 1, 1, "ab"), "other": bench("other", 1, 1, "cd")})


def test_terms_that_differ_are_named():
    sealed = bench("one", 1, 1)
    board = leaderboard_of({"a": sealed, "b": sealed.model_copy(update={"isolation": "open"})})
    assert board.warning == "These benches ran on different terms: isolation."
    assert [one.remarks for one in board.entries] == ["isolation: sealed", "isolation: open"]
