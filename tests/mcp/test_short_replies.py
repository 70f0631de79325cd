"""Replies do not say twice what a model pays for once."""

import json

from benchmarks.tokens import characters
from practonaut import open_session
from practonaut.client.replies import observation_json
from practonaut.kinds import kind_of
from practonaut.v1.history_pb2 import REAL_ENGINE
from practonaut.v1.host_pb2 import Observation
from practonaut.v1.verdict_pb2 import Finding
from practonaut.worlds.instances import instance_of
from tests.commands import ROOT


def test_a_check_repeats_only_the_conditions_that_are_not_met():
    with open_session("excalidraw/connect") as session:
        arrow, rest = session.call("check_result").data["conditions"]
        assert arrow["text"] == 'An arrow leads from "Request" to "Approve".'
        assert rest == {"id": "rest", "met": True}


def test_a_long_list_is_left_out_of_the_formal_form_only_if_the_sentence_has_all_of_it():
    names = [f'Step "{number}]' for number in range(9)]
    formal = f"degree({json.dumps(names)}, exits=1)"

    def shown(told):
        condition = Finding(text=" and ".join(map(json.dumps, told)), formal=formal)
        observation = Observation(conditions=[condition], mode=REAL_ENGINE)
        reply = observation_json(observation, kind_of("excalidraw").tools)
        return reply["task"]["conditions"][0]["formal"]

    assert shown(names) == "degree([as in text], exits=1)"
    assert shown(names[1:]) == formal


def test_on_a_task_about_routes_one_action_shows_its_arrows_and_a_batch_does_not():
    task = "challenge/untangle-3"
    first, *others = (
        {"name": move.name, "params": move.params} for move in instance_of(task).oracle.reference
    )
    with open_session(task) as session:
        [start, end] = session.call("act", first).data["changed"]["arrows"][0]["points"]
        assert {type(number) for number in (*start, *end)} == {int}
        assert list(session.call("act_batch", {"actions": others}).data["changed"]) == ["steps"]


def test_an_episode_of_a_family_is_a_fifth_shorter_than_in_the_first_release():
    released = json.loads((ROOT / "benchmarks/yardsticks/characters-0.1.0.json").read_text())
    task = "challenge/untangle-5"
    assert sum(characters(task).values()) < 0.8 * sum(released[task].values())
