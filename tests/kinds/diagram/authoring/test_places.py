"""A task asks for the places that its author showed, and for the arrows that they deleted."""

import pytest

from practonaut.kinds.diagram.board.items import altered
from tests.boards import arrow, client_on, drawing, step, unmet
from tests.kinds.diagram.authoring.drafting import START, A, B, C, made


def inserted(new, end=B):
    return [A, end, C, new, arrow(A, new), arrow(new, end)]


def test_a_step_inserted_into_an_arrow_must_lie_between_its_ends(owner):
    world, sentences, _ = made(owner, inserted(step("N", 200)))
    assert sentences[-1] == '"N" lies between "A" and "B".'
    assert owner.check_file(world, drawing(*inserted(step("N", 200, -120)))).passed
    assert unmet(owner.check_file(world, drawing(*inserted(step("N", 700, -200))))) == ["c5"]


def test_a_place_that_the_author_did_not_show_is_not_asked_for(owner):
    _, sentences, _ = made(owner, inserted(step("N", 700, -200)), prompt='Put "N" between them.')
    assert not any("between" in sentence for sentence in sentences)


@pytest.mark.parametrize(
    ("prompt", "language", "places"),
    [
        ("Add a step N after B.", "en", ['"N" lies directly after "B"']),
        ('Add "N" to the right of the box "B".', "en", ['"N" lies to the right of "B"']),
        ("Füge nach „B“ einen Schritt N hinzu.", "de", ['"N" liegt direkt nach "B"']),
        ("Add N above B.", "en", []),
        ("Let B lead to N, which runs after billing.", "en", []),
        ("Let B lead to a new step N.", "en", []),
    ],
)
def test_a_word_of_place_in_the_prompt_is_a_condition_if_the_drawing_bears_it_out(
    owner, prompt, language, places
):
    new = step("N", 640)
    goal = [*START, new, arrow(B, new)]
    _, sentences, _ = made(owner, goal, prompt=prompt, language=language)
    assert [sentence.partition(":")[0].rstrip(".") for sentence in sentences[2:]] == places


LOOSE = altered(arrow(step("X", 0, 500), step("Y", 400, 500)), source="", target="")


@pytest.mark.parametrize("others", [[], [LOOSE]])
def test_an_arrow_that_the_author_deleted_with_its_step_must_go(owner, others):
    world, sentences, _ = made(owner, [A, C, *others], [*START, *others])
    assert sentences == ['"B" is gone.', 'The arrow from "A" to "B" is gone.']
    client = client_on(owner, world)
    client.act("move_step", {"id": "B", "x": 600, "y": -300})
    client.act("delete_step", {"id": "B"})
    assert unmet(client.check()) == ["c2"]
    client.act("disconnect", {"id": "#A-B"})
    assert client.check().passed


def test_an_arrow_that_the_author_left_loose_may_stay_or_go(owner):
    world, sentences, _ = made(owner, [A, C, altered(arrow(A, B), target="")])
    assert sentences == ['"B" is gone.']
    assert owner.check_file(world, drawing(A, C)).passed
