"""The page's calls that play a task's reference solution, one action at a time."""

from practonaut.base.errors import BadInput
from practonaut.client.owner import Owner
from practonaut.services.player.opening import open_session, source_of
from practonaut.v1.host_pb2 import DEMONSTRATION, SessionInfo


class DemonstrationCalls:
    """A demonstration runs in a session of its own, which is deleted at its end."""

    def __init__(self, owner: Owner) -> None:
        self._owner = owner

    def demonstrate(self, session: str) -> str:
        """Opens another session, which is nobody's result."""
        _, instance = source_of(self._owner, self._owner.info(session))
        instance.required_oracle()
        return open_session(self._owner, instance, DEMONSTRATION)

    def demonstrate_next(self, session: str) -> bool:
        """Performs the next action. If none is left, it gives any answer, and returns False."""
        info = self._demonstration(session)
        _, instance = source_of(self._owner, info)
        oracle = instance.required_oracle()
        remaining = oracle.reference[info.attempts :]
        agent = self._owner.as_agent(info)
        agent.greet("reference")
        if remaining:
            agent.act(remaining[0].name, remaining[0].params)
        elif oracle.answer is not None:
            agent.finish(answer=oracle.answer)
        return bool(remaining)

    def end_demonstration(self, session: str) -> None:
        self._owner.delete(self._demonstration(session).id)

    def _demonstration(self, session: str) -> SessionInfo:
        if (info := self._owner.info(session)).settings.purpose != DEMONSTRATION:
            raise BadInput("That session is no demonstration.")
        return info
