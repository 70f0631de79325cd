"""Whether a caller may still act or check, and what it has left."""

from typing import Literal

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.services.host.session import now
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.host_pb2 import BENCH, DEMONSTRATION, FILE, Interface, SessionInfo
from practonaut.v1.world_pb2 import Budget


def left(info: SessionInfo) -> Budget:
    """What remains of each limit that the session has."""
    used = {"actions": info.attempts, "checks": info.checks, "seconds": _seconds_open(info)}
    allowed = info.settings.budget.ListFields()
    return Budget(**{field.name: max(0, most - used[field.name]) for field, most in allowed})


def admit_change(
    info: SessionInfo, actor: Actor, interface: Interface.ValueType, most_entries: int
) -> None:
    """Refuses, free of charge, a call that may not even try to change the session."""
    require_open(info)
    if info.revision + most_entries > limits.SESSION_ENTRIES:
        message = f"A session holds at most {limits.SESSION_ENTRIES:,} entries. Start a new one."
        raise Refusal("limit_exceeded", message)
    if actor.kind == Actor.PERSON:
        if info.settings.purpose in (BENCH, DEMONSTRATION):
            raise Refusal("precondition_failed", "This session can be watched, but not changed.")
        return
    require_interface(info, interface)
    # A file is handed in after its agent has been stopped.
    if interface != FILE:
        _require_left(info, "seconds")
    _require_left(info, "actions")


def require_interface(info: SessionInfo, interface: Interface.ValueType) -> None:
    if interface != info.settings.interface:
        asked = Interface.Name(interface).lower()
        actual = Interface.Name(info.settings.interface).lower()
        message = f"This session is on the {actual} interface, and not on the {asked} interface."
        raise Refusal("precondition_failed", message)


def require_actions(info: SessionInfo, actions: int) -> None:
    """Refuses a call that counts as more actions than are left."""
    budget = left(info)
    if budget.HasField("actions") and budget.actions < actions:
        message = (
            f"This counts as {actions} actions, and the budget had only {budget.actions} left."
        )
        raise Refusal("budget_exhausted", message)


def require_batch_size(actions: int) -> None:
    if not actions:
        raise Refusal("invalid_argument", "Give at least one action.")
    if actions > limits.BATCH_ACTIONS:
        message = f"A batch holds at most {limits.BATCH_ACTIONS:,} actions. Send several."
        raise Refusal("limit_exceeded", message)


def has_time(info: SessionInfo) -> bool:
    budget = left(info)
    return bool(budget.seconds) or not budget.HasField("seconds")


def admit_check(info: SessionInfo) -> None:
    require_open(info)
    _require_left(info, "seconds")
    _require_left(info, "checks")


def require_open(info: SessionInfo) -> None:
    if info.ended:
        raise Refusal("session_ended", "The attempt is over, and nothing can change any more.")


def _require_left(info: SessionInfo, what: Literal["actions", "checks", "seconds"]) -> None:
    budget = left(info)
    if budget.HasField(what) and not getattr(budget, what):
        most = getattr(info.settings.budget, what)
        raise Refusal("budget_exhausted", f"All {most} {what} are used up. Call finish.")


def _seconds_open(info: SessionInfo) -> int:
    return (now() - info.opened) // 1000
