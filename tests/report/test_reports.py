"""Verifying, exporting and comparing the reports of real benches."""

import json
import shutil
from xml.etree import ElementTree

import pytest
from PIL import Image

from practonaut import CHECKER_VERSION
from practonaut.base.errors import BadInput
from practonaut.report.comparison import compare
from practonaut.report.folder import BenchFolder, digest
from practonaut.report.format import Report
from practonaut.report.rejudging import verify
from tests.commands import export_all, run, run_json
from tests.pages import violations
from tests.report.made_up import with_runs

TASKS = "--tasks", "excalidraw/connect,excalidraw/decision", "--seeds", 3


@pytest.fixture(scope="module")
def benches(tmp_path_factory):
    folder = tmp_path_factory.mktemp("benches")
    for agent in "oracle", "random":
        run("bench", "--agent", agent, *TASKS, "--repeats", 3, "--out", folder / agent)
    return folder


def replace_in(pattern, old, new, *, rehash=False):
    def change(root):
        file = min(root.glob(pattern))
        before = file.read_bytes()
        assert old.encode() in before
        file.write_bytes(before.replace(old.encode(), new.encode(), 1))
        for listing in (root / "report.json", file.with_name("run.json")) if rehash else ():
            listing.write_text(
                listing.read_text().replace(digest(before), digest(file.read_bytes()))
            )

    return change


def forge_passes(root):
    """Changes every place that states the result, consistently."""
    folder = BenchFolder(root)
    report = folder.report()
    verdict = report.runs[0].verdict | {"passed": True, "errors": []}
    verdict["conditions"] = [one | {"met": True} for one in verdict["conditions"]]
    runs = [
        report.runs[0].model_copy(update={"passed": True, "verdict": verdict}),
        *report.runs[1:],
    ]
    folder.write_run(runs[0], {})
    folder.write_report(with_runs(report, runs))


def drop_a_run(root):
    report = BenchFolder(root).report()
    BenchFolder(root).write_report(with_runs(report, report.runs[1:]))


TAMPERINGS = {
    "summary.passed": replace_in("report.json", '"passed": 0', '"passed": 1'),
    "passed does not follow": replace_in("report.json", '"passed": false', '"passed": true'),
    "checks is 7": replace_in("report.json", '"checks": 0', '"checks": 7'),
    "budget does not match": replace_in("report.json", '"max_actions": null', '"max_actions": 5'),
    "history.json was changed": replace_in(
        "runs/*/history.json", '"revision": 1,', '"revision":  1,'
    ),
    "Entry 1 was changed": replace_in(
        "runs/*/history.json", '"confirmed": true', '"confirmed": false', rehash=True
    ),
    "final.excalidraw was changed": replace_in("runs/*/final.excalidraw", '"seed": ', '"seed": 1'),
    "The export differs": replace_in(
        "runs/*/final.excalidraw", '"opacity": 100', '"opacity": 90', rehash=True
    ),
    "world is not the one": replace_in(
        "instances/*/world/world.json", '"actions": 50', '"actions": 51'
    ),
    "oracle.json is not the one": replace_in("instances/*/oracle.json", "stray step", "stray"),
    "seeds do not match": replace_in("report.json", '"first_seed": 0', '"first_seed": 1000000'),
    "checker version is not": replace_in(
        "report.json", f'"checker": "{CHECKER_VERSION}"', '"checker": "1"'
    ),
    "another verdict": forge_passes,
    "not in the report": drop_a_run,
}


@pytest.mark.parametrize("named", TAMPERINGS)
def test_verification_names_whatever_was_changed(benches, tmp_path, owner, named):
    folder = BenchFolder(shutil.copytree(benches / "random", tmp_path / "copy"))
    TAMPERINGS[named](folder.root)
    assert named in "\n".join(verify(folder, folder.report(), owner).differences)


def test_a_forgery_that_adds_up_passes_the_consistency_check_alone(benches, tmp_path):
    forge_passes(root := shutil.copytree(benches / "random", tmp_path / "copy"))
    assert "consistency-checked, not re-verified" in run("report", root / "report.json").stdout
    assert (
        "does not hold"
        in run("report", root, "--verify", "--card", tmp_path / "card", code=1).stdout
    )
    assert not (tmp_path / "card.svg").exists()


@pytest.mark.parametrize(
    ("options", "standing"),
    [
        (("--agent", "oracle"), "re-verified, and replayed in the app"),
        (("--agent", "oracle", "--interface", "file"), "re-verified"),
        (("--agent", "oracle", "--interface", "pixels"), "re-verified"),
        (("--agent", "nop"), "re-verified"),
    ],
)
def test_verification_claims_only_what_it_redid(tmp_path, options, standing):
    run("bench", "--tasks", "excalidraw/connect", *options, "--out", tmp_path)
    assert run_json("report", tmp_path, "--verify")["standing"] == standing


def test_exports_show_the_result_and_its_terms(benches, tmp_path, page):
    export_all(benches / "random", tmp_path, "--verify")
    assert len(ElementTree.parse(tmp_path / "junit.xml").findall(".//testcase/failure")) == 18
    assert Image.open(tmp_path / "card-dark.png").size == (1280, 640)
    for file in "card.svg", "badge.svg":
        words = (tmp_path / file).read_text()
        assert all(term in words for term in ("39%", "re-verified", "built-in", "actions"))
    trajectory = json.loads(min((tmp_path / "atif").iterdir()).read_text())
    assert trajectory["steps"][1]["tool_calls"][0]["function_name"] == "observe"
    page.goto((tmp_path / "page.html").as_uri())
    first = page.locator(".run").first
    assert all(
        words in first.inner_text() for words in ("Never done", "missing_arrow", "Target", "Calls")
    )
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        assert violations(page) == []


def test_compare_needs_only_the_reports_and_fires_on_a_regression(benches, tmp_path):
    good, bad = (
        shutil.copy(benches / agent / "report.json", tmp_path / f"{agent}.json")
        for agent in ("oracle", "random")
    )
    found = run_json(
        "compare", good, bad, "--fail-on-regression", "--html", tmp_path / "page.html", code=1
    )
    assert (len(found["regressions"]), found["p_value"], found["significant_drop"]) == (
        6,
        1 / 32,
        True,
    )
    assert "6 regressions" in (tmp_path / "page.html").read_text()
    run("compare", good, bad)
    run("compare", bad, good, "--fail-on-regression")
    assert (
        "not distinguishable at this n" in run("compare", good, good, "--fail-on-regression").stdout
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ((*TASKS, "--repeats", 1), "--repeats 3"),
        (("--tasks", "excalidraw/connect", "--repeats", 3), "that the second bench lacks"),
    ],
)
def test_a_gate_that_could_not_fire_is_refused(benches, tmp_path, options, cause):
    run("bench", "--agent", "oracle", *options, "--out", tmp_path)
    run("compare", benches / "oracle", tmp_path)
    assert (
        cause in run("compare", benches / "oracle", tmp_path, "--fail-on-regression", code=2).stderr
    )


def test_a_gate_is_refused_on_unscored_runs(benches, tmp_path):
    drop_a_run(root := shutil.copytree(benches / "oracle", tmp_path / "copy"))
    assert (
        "17 of 18"
        in run("compare", benches / "oracle", root, "--fail-on-regression", code=2).stderr
    )


@pytest.mark.parametrize(
    "change",
    [
        {"mode": "model-only"},
        {"isolation": "open"},
        {"max_checks": 1},
        {"agent_kind": "preset"},
        {"hide_conditions": True},
    ],
)
def test_reports_on_other_terms_are_not_compared(benches, change):
    report = BenchFolder(benches / "oracle").report()
    data = report.model_dump()
    (data if change.keys() <= data.keys() else data["setup"]).update(change)
    with pytest.raises(BadInput, match="The reports differ in"):
        compare(report, Report.model_validate(data))


def test_an_export_never_replaces_the_evidence(benches):
    before = (report := benches / "random/report.json").read_bytes()
    for command in ("report", report, "--junit"), ("compare", report, report, "--html"):
        assert "part of the bench itself" in run(*command, report, code=2).stderr
    assert report.read_bytes() == before
