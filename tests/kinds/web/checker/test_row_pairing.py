from itertools import permutations
from random import Random

from practonaut.services.checker.kinds.web.difference import Difference
from practonaut.services.checker.kinds.web.pairing import pairing_of
from practonaut.services.checker.kinds.web.rubric import Rubric
from tests.kinds.web.checker.tracker import ROWS, new, world_of

FIRST_ID = 10


def paired(world, changes):
    difference = Difference(Rubric(world), changes)
    return pairing_of(difference).is_exact, difference.comparisons


def graph_goal(nodes):
    """Each node is a summary, and the number of the node that it blocks."""
    return [
        {"added": "ticket", "as": f"@t{at}", "values": {"summary": text, "blocks": f"@t{to}"}}
        for at, (text, to) in enumerate(nodes)
    ]


def graph_rows(nodes):
    rows = {}
    for at, (text, to) in enumerate(nodes):
        rows |= new("ticket", FIRST_ID + at, summary=text, blocks=FIRST_ID + to)
    return rows


def renumbered(nodes, order):
    return [(nodes[old][0], order.index(nodes[old][1])) for old in order]


def test_linked_rows_pair_exactly_when_some_renumbering_makes_them_equal():
    rng = Random(1)
    outcomes = set()
    for _ in range(150):
        size = rng.randint(2, 6)
        goal = [(rng.choice("aaab"), rng.randrange(size)) for _ in range(size)]
        made = renumbered(goal, rng.sample(range(size), size))
        if rng.random() < 0.5:
            made[0] = (made[0][0], rng.randrange(size))
        is_equal = any(renumbered(goal, order) == made for order in permutations(range(size)))
        assert paired(world_of(*graph_goal(goal)), graph_rows(made))[0] == is_equal, (goal, made)
        outcomes.add(is_equal)
    assert outcomes == {True, False}


def test_thirty_equal_parents_are_told_apart_by_their_children_without_trying_every_order():
    count = 30
    goal = []
    rows = {}
    for at in range(count):
        goal.append({"added": "ticket", "as": f"@t{at}", "values": {"summary": "Same"}})
        goal.append({"added": "comment", "values": {"ticket": f"@t{at}", "text": f"{at % 3}"}})
        rows |= new("ticket", FIRST_ID + at, summary="Same")
        rows |= new("comment", FIRST_ID + at, ticket=FIRST_ID + at, text=f"{(at + 1) % 3}")
    world = world_of(*goal)
    for changes, is_right in [
        (rows, True),
        (rows | new("comment", FIRST_ID, ticket=FIRST_ID, text="2"), False),
        (rows | new("comment", 99, ticket=FIRST_ID, text="1"), False),
    ]:
        is_exact, comparisons = paired(world, changes)
        assert is_exact == is_right
        assert comparisons < 10 * count**2


def test_a_check_compares_only_the_rows_that_changed():
    many = {f"ticket[{id}]": {"id": id, "summary": f"Ticket {id}"} for id in range(10, 3_000)}
    closed = {id: many[id] | {"status": "closed"} for id in list(many)[:200]}
    goal = [{"changed": id, "values": {"status": "closed"}} for id in closed]
    is_exact, comparisons = paired(world_of(*goal, rows=ROWS | many), closed)
    assert is_exact
    assert comparisons <= 2 * len(closed)
