"""Marks the values of a goal that nobody entered or chose, such as a total or a mail's subject.

They are asked for like any other. But the prompt need not give them, so there is no warning.
"""

from practonaut.kinds.web.authoring.takes import Take, holds, label_of
from practonaut.kinds.web.goals.language import Added, Changed, RowGoal
from practonaut.kinds.web.goals.values import lookup_key
from practonaut.kinds.web.tasks.fairness import ungiven_texts, ungiven_values
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Move

_CHOICES = ("radio", "option", "menuitemradio")


def with_app_values(world: World, take: Take) -> World:
    ungiven = ungiven_values(world, world.language)
    picked = [label_of(move) for move in take.moves if _is_a_choice(move)]
    unknown = ungiven_texts(world, [*take.entered, *picked])
    # An entry that is stored in another form, as "High" is as 3, may be behind any value.
    if any(all(not _shows(one.value, text) for one in ungiven) for text in unknown):
        return world
    used = [*take.entered, *(label_of(move) for move in take.moves if move.name != "fill")]
    columns: dict[str, list[str]] = {}
    for one in ungiven:
        is_entered = any(holds(text, one.value) for text in used)
        if not is_entered and not any(_shows(one.value, text) for text in unknown):
            columns.setdefault(one.condition, []).append(one.field)
    goal = RowGoal.from_json(world.row_goal)
    conditions = [
        one.model_copy(update={"by_app": columns[one.id]})
        if isinstance(one, Added | Changed) and one.id in columns
        else one
        for one in goal.conditions
    ]
    marked = World()
    marked.CopyFrom(world)
    marked.row_goal = goal.model_copy(update={"conditions": conditions}).to_json()
    return marked


def _shows(value: str, entry: str) -> bool:
    return holds(value, entry) or holds(entry, value) or lookup_key(value) == lookup_key(entry)


def _is_a_choice(move: Move) -> bool:
    ref = move.params.get("ref")
    return ref.get("role") in _CHOICES if isinstance(ref, dict) else move.name == "check"
