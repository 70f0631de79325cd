"""The model agent, fine-tuning data and rollouts on a web app."""

import json
import re

import pytest

from practonaut.gym.rollouts import Rollout
from practonaut.report.model_options import ModelOptions
from practonaut.report.sft import dataset
from tests.benches import run_bench
from tests.kinds.web.client.notes_tasks import link, move
from tests.kinds.web.notes_app import quick_notes_app
from tests.models import model_server
from tests.sft import unseen_refs

MEETING = "act", move("click", ref="Team meeting")
ANSWER = "finish", {"answer": "204"}


@pytest.mark.parametrize(
    ("interface", "first", "shown"),
    [("actions", MEETING, "204"), ("pixels", ("screenshot", {}), "data:image/png")],
)
def test_a_model_is_shown_the_page_and_its_answer_is_judged(owner, tasks, interface, first, shown):
    with model_server(first, ANSWER) as (url, requests):
        choices = {"model": "script", "model_options": ModelOptions(base_url=url)}
        plan = run_bench(owner, "model", [tasks / "ask"], interface=interface, **choices)
    assert plan.report.summary.passed == 1
    assert shown in json.dumps(requests[1]["messages"][2:])


def test_the_oracle_sends_only_refs_that_it_was_shown_also_on_a_long_page(owner, tasks, tmp_path):
    titles = [f"Note {number} {'of many words ' * 12}".strip() for number in range(120)]
    rest = {"body": "", "folder_id": 1, "pinned": 0, "updated_at": 0}
    setup = [{"table": "notes", "values": {"title": title} | rest} for title in titles]
    world = {"format": 2, "app": quick_notes_app().name, "title": "Far", "prompt": "Say 1."}
    reference = [move("hover", ref=link(title)) for title in (titles[0], titles[-1])]
    (tmp_path / "world").mkdir()
    world |= {"setup": setup, "conditions": [{"answer": 1}]}
    (tmp_path / "world/world.json").write_text(json.dumps(world))
    oracle = {"format": 1, "reference": reference, "answer": 1}
    (tmp_path / "oracle.json").write_text(json.dumps(oracle))

    plan = run_bench(owner, "oracle", [tasks / "add", tmp_path])
    short, long = dataset(plan.report, plan.folder).splitlines()
    assert unseen_refs(short) == unseen_refs(long) == []
    assert re.search(r'"name": "observe", "arguments": {"page": 2}', long)


def test_a_rollout_is_rewarded_for_its_answer(tasks):
    rollout = Rollout(str(tasks / "ask"))
    assert "204" in rollout.call(*MEETING)[0]
    rollout.call(*ANSWER)
    assert rollout.reward() == 1
