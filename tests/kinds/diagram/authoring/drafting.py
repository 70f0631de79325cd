"""Makes tasks from a start and a goal."""

from practonaut.kinds.diagram.authoring.drafts import Options, draft_from, finished
from practonaut.validation.self_checks import problems_of
from tests.boards import arrow, drawing, step

A = step("A")
B = step("B", 400)
C = step("C", 400, 250)
START = [A, B, C, arrow(A, B)]


def drafted(owner, goal, start=START, **options):
    documents = [one if isinstance(one, bytes) else drawing(*one) for one in (start, goal)]
    return draft_from("excalidraw", *documents, Options("t", "T", **options), owner)


def made(owner, goal, start=START, **options):
    """The valid task's world, its sentences without the guard's, and the notes."""
    instance = finished(draft := drafted(owner, goal, start, **options), owner)
    assert list(problems_of(instance, owner)) == []
    sentences = [finding.text for finding in owner.check_world(instance.world).conditions]
    return instance.world, sentences[:-1], " ".join(draft.notes)


def task_between(owner, app, start, goal):
    return finished(draft_from(app, start, goal, Options("t", "T"), owner), owner)
