"""What a kind provides for an agent's tools and their replies."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from google.protobuf.message import Message

from practonaut.v1.host_pb2 import ActRequest, Change, Observation

if TYPE_CHECKING:
    from practonaut.client.toolset import Tool


class KindTools(Protocol):
    """How an agent sees and changes an app of this kind."""

    # What texts for agents call the app's state, such as "board", and what a screenshot shows.
    state_name: str
    screen_name: str
    # What else an agent on the pixels interface must know to get around. It may be empty.
    screen_hint: str
    # For each of the kind's interfaces, how to work: what an agent is told after the prompt.
    briefs: Mapping[str, str]
    # Whether a task can ask a question, so that `finish` takes an answer.
    takes_answers: bool

    def action_tools(self, app: str) -> Sequence["Tool"]:
        """The tools that observe and change the app on the `actions` interface, in order."""

    def actions_json(self, app: str) -> list[dict[str, Any]]:
        """Each action with its parameters, for `list_actions`."""

    def read_action(self, name: object, params: object) -> Message:
        """An action as a caller wrote it, ready for the host. Raises `Refusal` if malformed."""

    def request_for(self, actions: Sequence[Any]) -> ActRequest:
        """A request that holds these results of `read_action`."""

    def state_json(self, observation: Observation) -> dict[str, Any]:
        """The fields of the reply to `observe` that show the app's state."""

    def shows_state(self, observation: Observation) -> bool:
        """Whether this page shows any of the state. The pages after it hold none of the task."""

    def change_json(self, change: Change) -> dict[str, Any]:
        """The fields of the reply to an action that say what changed."""
