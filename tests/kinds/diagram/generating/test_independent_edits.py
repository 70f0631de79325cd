"""The edits of one task mean the same in any order, and each earns its share of the score."""

from itertools import islice

import pytest

from practonaut.kinds.diagram.generating.candidates import candidates
from practonaut.kinds.diagram.generating.survey import Survey
from practonaut.kinds.diagram.generating.wording import Phrase
from practonaut.validation.scratch import scratch_session, verdict_after
from tests.boards import seen
from tests.kinds.diagram.generating.shop import LANES, SHOP


def with_several_edits(app, document, count):
    offered = candidates(Survey(app, document), 0, 5)
    return islice((one for one in offered if len(one.edits) > 1), count)


def moves_of(edits):
    return [move for edit in edits for move in edit.moves]


def reachable_from(ids, ways):
    reached = ids | {target for source, target in ways if source in ids}
    return ids if reached == ids else reachable_from(reached, ways)


def meaning(phrase, board):
    """What an agent would take the phrase for on this board, worked out from `observe` alone."""
    steps, values = board["steps"], phrase.values
    ways = [(one.get("from"), one.get("to")) for one in board["arrows"]]

    def labelled(*labels):
        return {step["id"] for step in steps if step.get("label") in labels}

    def onward(ids):
        return {target for source, target in ways if source in ids}

    anchor = labelled(values["anchor"]) if "anchor" in values else set()
    back = {source for source, target in ways if target in anchor}
    match phrase.key:
        case "label" | "labels":
            return labelled(*values["labels"])
        case "successor" | "successors" | "exit" | "exits":
            return onward(anchor)
        case "predecessor" | "predecessors" | "entry" | "entries":
            return back
        case "neighbours":
            return onward(anchor) | back
        case "reachable":
            return reachable_from(anchor, ways)
        case "with_word":
            return {step["id"] for step in steps if values["word"] in step.get("label", "")}
        case "every_ellipse":
            return {step["id"] for step in steps if step["shape"] == "ellipse"}
        case "arrow_between":
            ends = labelled(values["source"]), labelled(values["target"])
            return [way for way in ways if way[0] in ends[0] and way[1] in ends[1]]
        case "arrow_labelled":
            return [one["id"] for one in board["arrows"] if one.get("label") == values["label"]]
    return None


def test_no_edit_changes_what_the_words_of_another_stand_for(owner):
    compared = set()
    for candidate in with_several_edits("excalidraw", SHOP, 30):
        world = candidate.instance("excalidraw", SHOP, "en").world
        with scratch_session(owner, world, quick=True) as client:
            start = seen(client)
            for edit in candidate.edits:
                others = moves_of(one for one in candidate.edits if one is not edit)
                client.act_batch((move.name, move.params) for move in others)
                board = seen(client)
                client.reset()
                for phrase in edit.sentence.values.values():
                    if isinstance(phrase, Phrase) and (meant := meaning(phrase, start)):
                        assert meaning(phrase, board) == meant, world.prompt
                        compared.add(phrase.key)
    assert len(compared) >= 8


@pytest.mark.parametrize(
    ("app", "document"), [("excalidraw", SHOP), ("bpmn", LANES)], ids=["drawing", "model"]
)
def test_the_score_rises_with_each_edit_in_the_reverse_order_too(owner, app, document):
    for candidate in with_several_edits(app, document, 4):
        world = candidate.instance(app, document, "en").world
        scores = []
        with scratch_session(owner, world) as client:
            for edit in reversed(candidate.edits):
                scores.append(client.check(untraced=True).score)
                client.act_batch((move.name, move.params) for move in edit.moves)
            scores.append(client.finish().score)
        assert (scores[0], scores[-1]) == (0, 1), world.prompt
        assert scores == sorted(set(scores)), world.prompt


def test_deleting_a_step_and_leaving_its_arrows_loose_fails(owner):
    offered = candidates(Survey("excalidraw", SHOP), 0, 1)
    deletion = next(one for one in offered if one.edits[0].sentence.key == "delete_with_arrows")
    world = deletion.instance("excalidraw", SHOP, "en").world
    moves = [move for move in moves_of(deletion.edits) if move.name == "delete_step"]
    assert not verdict_after(owner, world, moves).passed
