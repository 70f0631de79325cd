"""The generated families on the web apps, over many seeds, in the real apps."""

import os
import re

import pytest

import practonaut
from practonaut.kinds import WEB
from practonaut.report.folder import BenchFolder
from practonaut.worlds.library import FIRST_TEST_SEED, SIZES
from tests.commands import run
from tests.kinds.web.families.agreement import generated, require_agreement, small_wagtail
from tests.kinds.web.families.by_hand import edit_page, solve
from tests.kinds.web.families.rebrand_reader import renamed, section_in
from tests.kinds.web.families.shown import pages_in_browser, pages_in_setup

pytestmark = [pytest.mark.slow, pytest.mark.timeout(4 * 3600)]

# At each size. Half of them are training seeds, and half test seeds. 50 take an hour of CPU.
EPISODES = int(os.environ.get("PRACTONAUT_FAMILY_EPISODES", 4))


@pytest.mark.parametrize("agent", ["oracle", "nop", "random"])
@pytest.mark.parametrize("family", WEB.tasks.families)
def test_the_oracle_passes_every_seed_and_nop_and_random_none(family, agent, tmp_path):
    seeds = "--first-seed", FIRST_TEST_SEED - EPISODES // 2, "--seeds", EPISODES
    options = "--agent", agent, "--tasks", f"challenge/{family}", "--out", tmp_path / "bench"
    run("bench", *options, *seeds, "--jobs", 2)
    runs = BenchFolder(tmp_path / "bench").report().runs
    assert len({one.instance for one in runs}) == EPISODES * len(SIZES)
    assert {one.passed for one in runs} == {agent == "oracle"}
    if agent != "random":
        assert {one.score for one in runs} == {1 if agent == "oracle" else 0}


@pytest.mark.parametrize("family", WEB.tasks.families)
def test_a_family_is_valid_and_its_near_misses_fail(family):
    run("tasks", "validate", f"challenge/{family}-2")


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("family", WEB.tasks.families)
def test_a_reader_of_the_texts_alone_agrees_with_the_goal_on_200_seeds(family, size):
    for seed in range(FIRST_TEST_SEED - 100, FIRST_TEST_SEED + 100):
        require_agreement(family, seed, size)


@pytest.mark.parametrize(
    ("size", "seed", "language"), [(2, 5, "de"), (3, FIRST_TEST_SEED, "en"), (5, 8, "en")]
)
@pytest.mark.parametrize("family", WEB.tasks.families)
def test_reading_the_real_pages_and_taking_another_route_passes(family, size, seed, language):
    task = f"challenge/{family}-{size}"
    with practonaut.open_session(task, seed=seed, lang=language, budget="task") as session:
        solve(family, session)
        assert session.finish().passed


def test_rebrand_scores_a_part_of_the_job_and_nothing_once_a_draft_is_published():
    with practonaut.open_session("challenge/rebrand-2", seed=1) as session:
        prompt = session.call("observe").data["task"]["prompt"]
        pages = renamed(prompt, pages_in_browser(session, section_in(prompt)))
        live, draft = sorted(pages, key=lambda page: page.status != "live")
        edit_page(session, live, "Publish")
        with session.fork() as half_done:
            half_done.finish()
            assert 0 < half_done.score() < 1
        edit_page(session, draft, "Publish")
        assert not session.finish().passed
        assert session.score() == 0


@pytest.mark.parametrize("keeps_old_slug", [False, True])
def test_a_retitled_draft_passes_with_its_old_slug_and_with_the_editors_new_one(keeps_old_slug):
    seed, page = next(_retitled_drafts())
    with practonaut.open_session("challenge/rebrand-1", seed=seed) as session:
        old_slug = _slug_of(session, page)
        edit_page(session, page, "Save draft")
        assert _slug_of(session, page) != old_slug
        if keeps_old_slug:
            session.act("fill", {"ref": "Slug", "text": old_slug})
            session.act("click", {"ref": "Save draft"})
            assert _slug_of(session, page) == old_slug
        assert session.finish().passed


def _retitled_drafts():
    """Seeds of size 1 whose one page to change is a draft with the name in its title."""
    for seed in range(1000):
        fields = generated("rebrand", seed, 1)
        pages = pages_in_setup(fields, small_wagtail())
        (page,) = renamed(fields["prompt"], pages)
        if page.status == "draft" and all(page.title != old.title for old in pages):
            yield seed, page


def _slug_of(session, page):
    session.act("goto", {"path": f"/admin/pages/{page.id}/edit/"})
    session.act("click", {"ref": {"role": "tab", "name": "Promote"}})
    return re.search(r'"Slug".* = "(.*)"', session.call("observe").data["page"])[1]
