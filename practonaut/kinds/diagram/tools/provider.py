"""What diagrams provide for an agent's tools and their replies."""

from practonaut.kinds.diagram import actions
from practonaut.kinds.diagram.tools import replies, toolset


class DiagramTools:
    """The `KindTools` of diagrams."""

    state_name = "board"
    document_name = "drawing"

    action_tools = staticmethod(toolset.action_tools)
    actions_json = staticmethod(toolset.actions_json)
    read_action = staticmethod(actions.parse_action)
    state_json = staticmethod(replies.state_json)
    shows_state = staticmethod(replies.shows_state)
    change_json = staticmethod(replies.change_json)
