"""Checks that a task's start fails, its reference passes and its near misses fail."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import NamedTuple

from practonaut.base.errors import BadInput, Refusal, StaleTask
from practonaut.base.suggestions import did_you_mean
from practonaut.client.owner import Owner
from practonaut.kinds import kind_of
from practonaut.kinds.contract.tasks import UngivenValue
from practonaut.v1.world_pb2 import World
from practonaut.validation.scratch import broken_by, scratch_session
from practonaut.worlds.instances import Instance, variants_of

_TASKS_AT_A_TIME = 4


class TaskCheck(NamedTuple):
    """What `tasks validate` finds in one task. Only problems make it invalid."""

    task: str
    problems: list[str]
    ungiven: list[UngivenValue]


def check_tasks(tasks: Sequence[str], owner: Owner) -> Iterator[TaskCheck]:
    def of_task(task: str) -> TaskCheck:
        try:
            instances = variants_of(task)
        except StaleTask as error:
            return TaskCheck(task, [str(error)], [])
        return check_instances(task, instances, owner)

    with ThreadPoolExecutor(_TASKS_AT_A_TIME) as threads:
        yield from threads.map(of_task, tasks)


def check_instances(task: str, instances: Sequence[Instance], owner: Owner) -> TaskCheck:
    """A problem that only some variants have says which."""
    found = defaultdict(list)
    valid: list[Instance] = []
    for instance in instances:
        if any(_is_played_alike(instance, other) for other in valid):
            continue
        own = list(problems_of(instance, owner))
        if not own:
            valid.append(instance)
        for problem in own:
            found[problem].append(f"{instance.world.language} seed {instance.seed}")
    problems = [
        problem if len(where) >= len(instances) else f"{problem} ({', '.join(where)})"
        for problem, where in found.items()
    ]
    return TaskCheck(task, problems, _ungiven_values(instances))


def _is_played_alike(first: Instance, second: Instance) -> bool:
    """A translation often changes only the prompt, which counts only in reading an answer."""
    if first.oracle != second.oracle or first.required_oracle().answer is not None:
        return False
    return _without_wording(first.world) == _without_wording(second.world)


def _without_wording(world: World) -> World:
    bare = World()
    bare.CopyFrom(world)
    bare.title = bare.prompt = bare.language = ""
    return bare


def _ungiven_values(instances: Sequence[Instance]) -> list[UngivenValue]:
    """Of each field, the first variant's that has one."""
    found: dict[tuple[str, str], UngivenValue] = {}
    for instance in instances:
        # A goal that cannot be read is among the problems already.
        with suppress(BadInput):
            for one in kind_of(instance.world.app).tasks.ungiven_values(instance.world):
                found.setdefault((one.condition, one.field), one)
    return list(found.values())


def problems_of(instance: Instance, owner: Owner) -> Iterator[str]:
    """Each way in which the instance is not valid, naming the field at fault."""
    world = instance.world
    tasks = kind_of(world.app).tasks
    try:
        oracle = instance.required_oracle()
        tasks.validate_start(world)
        # The checker refuses a goal that doing nothing would meet.
        ids = [finding.id for finding in owner.check_world(world).conditions]
    except BadInput as error:
        yield str(error)
        return
    if world.budget.HasField("actions") and len(oracle.reference) > world.budget.actions:
        yield f"budget.actions is less than the reference's {len(oracle.reference)} actions."
    where = "reference"
    unbroken = dict.fromkeys(ids)
    try:
        with scratch_session(owner, world, oracle.reference) as solved:
            for number, miss in enumerate(oracle.near_misses):
                where = f'near_misses[{number}] ("{miss.name}")'
                if max(miss.instead, default=0) > len(oracle.reference):
                    yield f"{where}: the reference has no action {max(miss.instead)}."
                broken = broken_by(miss, instance, solved, owner)
                for id in miss.fails:
                    unbroken.pop(id, None)
                    if id not in ids:
                        hint = did_you_mean(id, ids) or f" The ids are: {', '.join(ids)}."
                        yield f'{where}: "fails" names "{id}": there is no such condition.{hint}'
                    elif id not in broken:
                        yield f'{where}: it should break "{id}", and does not.'
            where = "reference"
            # Only a final verdict holds the history against the app's export.
            errors = solved.finish(answer=oracle.answer).errors
            yield from (f"reference: {error.text}" for error in errors)
    except Refusal as refusal:
        yield f"{where}: {refusal}"
        return
    if tasks.needs_near_misses:
        yield from (f'near_misses: none breaks the condition "{id}".' for id in unbroken)
