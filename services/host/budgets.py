"""Whether a caller may still act or check, and what it has left."""

from practonaut.base import limits
from practonaut.base.errors import Refusal
from practonaut.services.host.session import now
from practonaut.v1.history_pb2 import Actor
from practonaut.v1.host_pb2 import BENCH, DEMONSTRATION, FILE, Interface, SessionInfo
from practonaut.v1.world_pb2 import Budget


def left(info: SessionInfo) -> Budget:
    used = {"actions": info.attempts, "checks": info.checks, "seconds": _seconds(info)}
    allowed = info.settings.budget.ListFields()
    return Budget(**{field.name: max(0, most - used[field.name]) for field, most in allowed})


def admit_change(info: SessionInfo, actor: Actor, door: Interface.ValueType, size: int) -> None:
    """Refuses, free of charge, a call that may not even try to change the board."""
    _require_open(info)
    if info.revision + size > limits.SESSION_ENTRIES:
        message = f"A session holds at most {limits.SESSION_ENTRIES:,} entries. Start a new one."
        raise Refusal("limit_exceeded", message)
    if actor.kind == Actor.PERSON:
        if info.settings.purpose in (BENCH, DEMONSTRATION):
            raise Refusal("precondition_failed", "This session can be watched, but not changed.")
        return
    if door != info.settings.interface:
        interface = Interface.Name(info.settings.interface).lower()
        raise Refusal("precondition_failed", f"This session is on the {interface} interface.")
    # A file is handed in after its agent has been stopped.
    if door != FILE:
        _require(info, "seconds")
    _require(info, "actions")


def require_room(info: SessionInfo, actions: int) -> None:
    budget = left(info)
    if budget.HasField("actions") and budget.actions < actions:
        message = (
            f"This counts as {actions} actions, and the budget had only {budget.actions} left."
        )
        raise Refusal("budget_exhausted", message)


def admit_check(info: SessionInfo) -> None:
    _require_open(info)
    _require(info, "seconds")
    _require(info, "checks")


def _require_open(info: SessionInfo) -> None:
    if info.ended:
        raise Refusal("session_ended", "The attempt is over, and the board can no longer change.")


def _require(info: SessionInfo, what: str) -> None:
    if any(field.name == what and not rest for field, rest in left(info).ListFields()):
        most = getattr(info.settings.budget, what)
        raise Refusal("budget_exhausted", f"All {most} {what} are used up. Call finish.")


def _seconds(info: SessionInfo) -> int:
    return (now() - info.opened) // 1000
