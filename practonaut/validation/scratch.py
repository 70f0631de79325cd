"""Plays actions in a session that is thrown away afterwards."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from practonaut.base import limits
from practonaut.client.owner import Owner
from practonaut.client.session_client import SessionClient, StoppedBatch
from practonaut.kinds import kind_of
from practonaut.v1.history_pb2 import MODEL_ONLY
from practonaut.v1.host_pb2 import SCRATCH, Settings
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Move, NearMiss
from practonaut.worlds.instances import Instance


@contextmanager
def scratch_session(
    owner: Owner, world: World, moves: Sequence[Move] = (), *, quick: bool = False
) -> Iterator[SessionClient]:
    """The owner's client in a session after the moves. Raises `Refusal` if one is refused.

    A quick one starts no browser, if the app can do without.
    """
    needs_browser = kind_of(world.app).facts(world.app).needs_browser
    mode = MODEL_ONLY if quick and not needs_browser else owner.mode
    session = owner.open(world, Settings(purpose=SCRATCH, mode=mode))
    with _played_in(session.id, moves, owner) as client:
        yield client


@contextmanager
def _played_in(session: str, moves: Sequence[Move], owner: Owner) -> Iterator[SessionClient]:
    """Deletes the session afterwards."""
    try:
        client = owner.as_person(session)
        play(client, moves)
        yield client
    finally:
        owner.delete(session)


def play(client: SessionClient, moves: Sequence[Move]) -> None:
    while batch := moves[: limits.BATCH_ACTIONS]:
        try:
            client.act_batch((move.name, move.params) for move in batch)
        except StoppedBatch as stopped:
            # On a slow page, a batch runs out of time part way.
            if stopped.code != "limit_exceeded" or not stopped.done:
                raise
            batch = batch[: stopped.done]
        moves = moves[len(batch) :]


def verdict_after(
    owner: Owner, world: World, moves: Sequence[Move], answer: object = None
) -> Verdict:
    with scratch_session(owner, world, moves) as client:
        return client.check(untraced=True) if answer is None else client.finish(answer=answer)


def broken_by(miss: NearMiss, instance: Instance, solved: SessionClient, owner: Owner) -> list[str]:
    """The conditions that a near miss leaves unmet. In `solved`, the reference has been played."""
    world, oracle = instance.world, instance.required_oracle()
    can_undo = kind_of(world.app).facts(world.app).has_files
    if can_undo and (shared := min(miss.instead, default=1) - 1):
        # A fork takes over the actions that come before the first slip.
        shared = min(shared, len(oracle.reference))
        fork = owner.fork(solved.id, shared)
        with _played_in(fork.id, miss.actions(oracle.reference)[shared:], owner) as client:
            return unmet(client.check(untraced=True))
    if miss.instead or not miss.then or not can_undo:
        answer = oracle.answer if miss.answer is None else miss.answer
        return unmet(verdict_after(owner, world, miss.actions(oracle.reference), answer))
    solved.act_batch((move.name, move.params) for move in miss.then)
    verdict = solved.check(untraced=True)
    solved.undo()
    return unmet(verdict)


def unmet(verdict: Verdict) -> list[str]:
    return [finding.id for finding in verdict.conditions if not finding.met]
