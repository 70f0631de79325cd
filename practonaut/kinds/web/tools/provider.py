"""What web apps provide for an agent's tools and their replies."""

from collections.abc import Mapping, Sequence
from typing import Any

from practonaut.kinds.web import actions
from practonaut.kinds.web.tools import toolset
from practonaut.kinds.web.tools.briefs import ABOUT_THE_SCREEN, BRIEFS
from practonaut.v1.host_pb2 import ActRequest, Change, Observation
from practonaut.v1.web_pb2 import PageView, WebAction


class WebTools:
    """The `KindTools` of web apps."""

    state_name = "app"
    screen_name = "page"
    screen_hint = ABOUT_THE_SCREEN
    briefs: Mapping[str, str] = BRIEFS
    takes_answers = True

    action_tools = staticmethod(toolset.action_tools)
    actions_json = staticmethod(toolset.actions_json)
    read_action = staticmethod(actions.read_action)

    def request_for(self, actions: Sequence[WebAction]) -> ActRequest:
        return ActRequest(web_actions=actions)

    def state_json(self, observation: Observation) -> dict[str, Any]:
        return _view_json(observation.view)

    def shows_state(self, observation: Observation) -> bool:
        return bool(observation.view.page)

    def change_json(self, change: Change) -> dict[str, Any]:
        return _view_json(change.view)


def _view_json(view: PageView) -> dict[str, Any]:
    """A view without a url has only notices: the agent sees the page in another way."""
    reply: dict[str, Any] = {}
    if view.url:
        reply["url"] = view.url
        reply["changes" if view.is_change else "page"] = view.page
    if view.notices:
        reply["notices"] = [*view.notices]
    return reply
