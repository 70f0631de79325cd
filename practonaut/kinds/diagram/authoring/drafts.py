"""From two drawings to a task: a draft that the author's own drawing meets, and then its oracle."""

from collections.abc import Collection, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from practonaut.base.catalogue import Catalogue
from practonaut.base.errors import BadInput, Refusal
from practonaut.client.owner import Owner
from practonaut.client.session_client import SessionClient
from practonaut.kinds.contract.authoring import RecordedTask
from practonaut.kinds.diagram.apps import app_named, items_of
from practonaut.kinds.diagram.authoring.before_after import before_after_svg
from practonaut.kinds.diagram.authoring.changes import changes_between
from practonaut.kinds.diagram.authoring.near_misses import near_misses_for
from practonaut.kinds.diagram.authoring.notes import on_attached, on_nesting, words_for
from practonaut.kinds.diagram.authoring.proposal import Proposal
from practonaut.kinds.diagram.authoring.propose import arrows, groups, layout, places, steps
from practonaut.kinds.diagram.authoring.tolerance import Tolerance
from practonaut.kinds.diagram.board.graph import graph_of, moved
from practonaut.kinds.diagram.board.items import after, board_of
from practonaut.kinds.diagram.goals import describe
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.goals.optional import with_dependents
from practonaut.kinds.diagram.goals.resolving import ResolvedGoal
from practonaut.kinds.diagram.goals.scope import PLACING
from practonaut.kinds.diagram.traits import traits_of
from practonaut.v1.goal_pb2 import Condition, Exists, Goal, Guard
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World
from practonaut.validation.scratch import scratch_session, unmet
from practonaut.worlds.budget import fit_to_reference
from practonaut.worlds.formats import Move, Oracle
from practonaut.worlds.instances import Instance
from practonaut.worlds.recorded import publish_recorded

# How often the guard is widened before a goal or a reference is given up.
_ROUNDS = 3
_MOST_NOTES = 40
_MOST_DIFFERENCES = 5
_MOST_REASONS = 3
# The longest reference of a task of level 1, and of level 2. A longer one makes level 3.
LEVEL_LIMITS = (1, 4)


class NoTask(BadInput):
    """The drawings make no task. The message says why, in the task's language."""


class Swapped(NoTask):
    """The start is a later edit of the goal."""


@dataclass(frozen=True)
class Options:
    """What the author chooses for a new task."""

    name: str
    title: str
    prompt: str = ""
    language: str = "en"
    # Ask for the new order and alignment.
    layout: bool = False
    # Let everything move.
    free_layout: bool = False
    # The start was made from the goal, so it is the newer file.
    backwards: bool = False


@dataclass
class Draft:
    """A task in the making: two drawings, and the goal that is proposed from them."""

    app: str
    start: bytes
    # With the arrows bound that were read as attached.
    goal: bytes
    options: Options
    proposal: Proposal
    tolerance: Tolerance
    notes: list[str] = field(default_factory=list)
    # The conditions that are not asked for, and allowed.
    optional: set[str] = field(default_factory=set)

    def make_optional(self, ids: Collection[str]) -> None:
        """Also makes optional each condition that goes with one of these."""
        self.optional = with_dependents(self.resolved, ids)

    @property
    def resolved(self) -> ResolvedGoal:
        return ResolvedGoal(self.world.goal, self.proposal.start, self.proposal.changes.before)

    @property
    def world(self) -> World:
        proposal = self.proposal
        options = self.options
        guard = self.tolerance.guard(proposal.nameable)
        guard.optional.extend(one for one in proposal.conditions if one.id in self.optional)
        asked = [one for one in proposal.conditions if one.id not in self.optional]
        goal = Goal(conditions=asked, guard=guard if guard.ListFields() else None)
        names: dict[str, Any] = {
            "task": options.name,
            "title": options.title,
            "language": options.language,
        }
        return World(app=self.app, document=self.start, goal=goal, level=1, **names)


def draft_from(app: str, start: bytes, goal: bytes, options: Options, owner: Owner) -> Draft:
    say = catalogue_for(options.language)
    app_named(app).require_editable(start)
    if not items_of(app, goal):
        raise NoTask(say("note.empty"))
    if not options.backwards and app_named(app).predates(goal, start):
        raise Swapped(say("note.swapped"))
    try:
        return _draft(app, start, goal, options, owner, by_id=True)
    except BadInput:
        # The checker knows no ids, and may tell look-alikes apart in another way than they do.
        return _draft(app, start, goal, options, owner, by_id=False)


def finished(draft: Draft, owner: Owner) -> Instance:
    """Raises `BadInput` unless the start fails, a reference passes and its near misses fail."""
    with solved_session(draft, owner) as (reference, solved):
        world = draft.world
        near_misses = near_misses_for(world, reference, solved, owner)
    say = catalogue_for(world.language)
    sentences = describe(world.goal, board_of(draft.proposal.start.values()), world.language)
    lines = [say("phrase.prompt"), *(f"- {one.text}" for one in sentences)]
    world.prompt = draft.options.prompt or "\n".join(lines)
    fit_to_reference(world, len(reference), LEVEL_LIMITS)
    return Instance(world, Oracle(reference=reference, near_misses=near_misses))


def recorded_task(instance: Instance, draft: Draft) -> RecordedTask:
    picture = {"before-after.svg": before_after_svg(draft.proposal)}
    return RecordedTask(instance, notes=list(dict.fromkeys(draft.notes)), files=picture)


def write_task(instance: Instance, draft: Draft, folder: Path, *, force: bool = False) -> None:
    publish_recorded(recorded_task(instance, draft), folder, hide_conditions=False, force=force)


def _draft(
    app: str, start: bytes, goal: bytes, options: Options, owner: Owner, *, by_id: bool
) -> Draft:
    reader = app_named(app)
    before = items_of(app, start)
    now = items_of(app, goal)
    changes = changes_between(before, now, traits_of(app), by_id=by_id)
    say = catalogue_for(options.language)
    proposal = Proposal(changes, before, now, traits_of(app), say)
    steps.propose(proposal)
    arrows.propose(proposal)
    groups.propose(proposal)
    places.propose(proposal, options.prompt)
    if options.layout or not _asks_for_change(proposal):
        layout.propose(proposal)
        if not options.layout:
            proposal.notes.append(say("note.arrangement"))
    # Natively, an arrow runs from its first point, whichever way its heads show.
    ends = {
        id: pair[::-1] if getattr(now[id], "heads", "") == "start" else pair
        for id, pair in changes.attached.items()
    }
    tolerance = Tolerance(proposal, free_layout=options.free_layout)
    draft = Draft(
        app, start, reader.attach(goal, ends) if ends else goal, options, proposal, tolerance
    )
    same = (*changes.kept, *changes.altered, *changes.reworked)
    role_of = changes.role_of | {new.id: old.id for old, new in same}
    if not _asks_for_change(proposal):
        raise NoTask(_why_no_task(draft, goal, role_of, owner))
    tolerance.allow_overlaps(changes.after, role_of)
    notes = [*proposal.notes, *on_attached(changes, say), *on_nesting(changes, say)]
    notes += [*reader.remarks(start), *reader.remarks(goal)]
    for _ in range(_ROUNDS):
        verdict = owner.check_file(draft.world, draft.goal, every_error=True)
        if verdict.passed:
            if ends and not owner.check_file(draft.world, goal).passed:
                notes.insert(0, say("note.own_file_fails"))
            notes = list(dict.fromkeys([*notes, *verdict.notes]))
            draft.notes = _shortened(notes, _MOST_NOTES, say, "note.more")
            return draft
        notes += _left_out(tolerance.accept(verdict, changes.after, role_of), say)
    raise NoTask(say("note.no_goal", reasons=_reasons(verdict)))


def _why_no_task(draft: Draft, goal: bytes, role_of: dict[str, str], owner: Owner) -> str:
    """Only the checker sees fonts and settings, so its guard is asked what differs."""
    reader = app_named(draft.app)
    say = draft.proposal.say
    changes = draft.proposal.changes
    if reader.split(draft.start) == reader.split(goal):
        return say("note.same")
    # Every goal must ask for something.
    probe = Condition(id="probe", exists=Exists(label="\N{REPLACEMENT CHARACTER}", name="@probe"))
    guard = Guard(plain_texts=changes.before.plain)
    world = World(app=draft.app, document=draft.start, goal=Goal(conditions=[probe], guard=guard))
    verdict = owner.check_file(world, goal, every_error=True)
    found = draft.tolerance.accept(verdict, changes.after, role_of) + [
        say("note.aspect", aspect=say.word("place"), what=words_for(new, say))
        for old, new in changes.pairs
        if moved(old.rect, new.rect)
    ]
    # What the app ignores may be just what the author changed.
    remarks = (reader.remarks(goal) or reader.remarks(draft.start))[:_MOST_DIFFERENCES]
    if not found:
        return " ".join([say("note.shown_alike"), *remarks]) if remarks else say("note.alike")
    found = _shortened(found, _MOST_DIFFERENCES, say, "phrase.more")
    return " ".join([say("note.no_task", what="; ".join(found)), *remarks])


def _shortened(texts: list[str], most: int, say: Catalogue, key: str) -> list[str]:
    """The first few texts, and then the sentence under `key`, which counts the rest."""
    if len(texts) <= most:
        return texts
    return [*texts[:most], say(key, count=len(texts) - most)]


def _left_out(differences: list[str], say: Catalogue) -> list[str]:
    return [say("note.left_out", what=what) for what in differences]


@contextmanager
def solved_session(draft: Draft, owner: Owner) -> Iterator[tuple[list[Move], SessionClient]]:
    """The shortest reference that passes, and a scratch session in which it has been played.

    It first leaves out the author's rearranging, then includes it, and then widens the guard.
    """
    proposal = draft.proposal
    failure = ""
    everything = {one.id for one in proposal.conditions}
    tries = [(everything, False), *[(everything, True)] * _ROUNDS]
    # One action may serve two conditions, so the optional changes cannot always be left out.
    if draft.optional:
        tries = [(everything - draft.optional, room) for room in (False, True)] + tries
    for wanted, make_room in tries:
        moves, created = proposal.reference(wanted, make_room=make_room)
        with ExitStack() as stack:
            try:
                client = stack.enter_context(scratch_session(owner, draft.world, moves))
            except Refusal as refusal:
                failure = refusal.message
                continue
            verdict = client.check(untraced=True)
            if verdict.passed:
                yield moves, client
                return
            diffs = [entry.diff for entry in owner.record(client.id).history.entries]
        failure = _reasons(verdict)
        if make_room:
            # No action moves a frame, say, so not every place of the author's can be reached.
            proposal.withdraw(unmet(verdict), PLACING)
        # Black does not show on a dark ground, and the author's colour of a label is no condition.
        faint = [created.get(error.ids[0], "") for error in verdict.errors if error.aspect == "ink"]
        lightened = [role for role in faint if proposal.lighten(role)]
        if not lightened and make_room and wanted == everything:
            graph = graph_of(after(proposal.start, diffs), start=proposal.changes.before)
            role_of = {id: id for id in proposal.start} | created
            draft.tolerance.allow_overlaps(graph, role_of)
            draft.notes += _left_out(draft.tolerance.accept(verdict, graph, role_of), proposal.say)
    raise NoTask(proposal.say("note.no_reference", reasons=failure))


def _asks_for_change(proposal: Proposal) -> bool:
    return any(not condition.stays for condition in proposal.conditions)


def _reasons(verdict: Verdict) -> str:
    return " ".join(error.text for error in verdict.errors[:_MOST_REASONS])
