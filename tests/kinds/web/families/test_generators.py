"""The families' functions, with no app. `tests/trials/test_web_families.py` takes more seeds."""

import json
import os
import subprocess
import sys

import pytest

from practonaut.kinds import WEB
from practonaut.worlds.library import FIRST_TEST_SEED, SIZES, select
from tests.commands import ROOT
from tests.kinds.web.families.agreement import generated, require_agreement
from tests.kinds.web.families.shown import rows_in

FAMILIES = list(WEB.tasks.families)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_reader_of_the_texts_alone_agrees_with_the_goal_on_200_seeds(family):
    for seed in range(FIRST_TEST_SEED - 100, FIRST_TEST_SEED + 100):
        require_agreement(family, seed, SIZES[seed % len(SIZES)])


@pytest.mark.parametrize("family", FAMILIES)
def test_training_and_test_seeds_share_no_ticket_page_or_milestone(family):
    def names(first):
        instances = [generated(family, seed, 3) for seed in range(first, first + 15)]
        assert len({json.dumps(one["setup"]) for one in instances}) == len(instances)
        columns = {"ticket": "summary", "milestone": "name", "wagtailcore_page": "title"}
        return {
            row[column]
            for one in instances
            for table, column in columns.items()
            for row in rows_in(one, table)
            if column in row
        }

    assert names(0).isdisjoint(names(FIRST_TEST_SEED))


@pytest.mark.parametrize("family", FAMILIES)
def test_a_seed_is_the_same_job_in_german(family):
    english = generated(family, 7, 4, "en")
    german = generated(family, 7, 4, "de")
    assert [field for field in english if english[field] != german[field]] == ["prompt"]


def test_a_seed_gives_the_same_task_in_another_process():
    code = (
        "import json; from tests.kinds.web.families.agreement import generated; "
        f"print(json.dumps([generated(family, 3, 5) for family in {FAMILIES}]))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "1"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=environment)
    assert printed.decode().strip() == json.dumps([generated(one, 3, 5) for one in FAMILIES])


def test_the_families_on_web_apps_are_selected_only_by_their_names():
    assert len(select("challenge")) == 15
    assert [name for name in select("all,challenge,trac,wagtail") if "plan" in name] == []
    assert select("challenge/plan") == [f"challenge/plan-{size}" for size in SIZES]
