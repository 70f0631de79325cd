"""What diagrams provide for an agent's tools and their replies."""

from collections.abc import Mapping, Sequence

from practonaut.kinds.diagram import actions
from practonaut.kinds.diagram.tools import replies, toolset
from practonaut.v1.action_pb2 import Action
from practonaut.v1.host_pb2 import ActRequest

_WITH_TOOLS = (
    "Use the practonaut tools: call observe first, make the change, and call finish when you are "
    "done. Leave everything else on the board as it is."
)
_WITH_A_FILE = (
    "The drawing is the file {board}. Edit it in place. It is judged as the app shows it once "
    "you exit. Leave everything else in it as it is."
)
_BRIEFS = {"actions": _WITH_TOOLS, "pixels": _WITH_TOOLS, "file": _WITH_A_FILE}


class DiagramTools:
    """The `KindTools` of diagrams."""

    state_name = "board"
    screen_name = "editor"
    screen_hint = ""
    briefs: Mapping[str, str] = _BRIEFS
    takes_answers = False

    action_tools = staticmethod(toolset.action_tools)
    actions_json = staticmethod(toolset.actions_json)
    read_action = staticmethod(actions.parse_action)
    state_json = staticmethod(replies.state_json)
    shows_state = staticmethod(replies.shows_state)
    change_json = staticmethod(replies.change_json)

    def request_for(self, actions: Sequence[Action]) -> ActRequest:
        return ActRequest(actions=actions)
