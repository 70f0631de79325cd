"""The table of Create's calls."""

from practonaut.client.owner import Owner
from practonaut.services.player.create.beginning import DraftCalls
from practonaut.services.player.create.drafts import Drafts
from practonaut.services.player.create.goals import GoalCalls
from practonaut.services.player.create.takes import TakeCalls
from practonaut.services.player.kinds.contract import Calls


def create_calls(owner: Owner, shared: Drafts) -> Calls:
    drafts = DraftCalls(shared)
    takes = TakeCalls(owner, shared)
    goals = GoalCalls(shared)
    return {
        "drafts": drafts.drafts,
        "draft": drafts.draft,
        "begin_in": drafts.begin_in,
        "discard": drafts.discard,
        "record_take": takes.record_take,
        "finish_take": takes.finish_take,
        "cancel_take": takes.cancel_take,
        "remove_take": takes.remove_take,
        "base_on_take": takes.base_on_take,
        "amend": goals.amend,
        "forget_overwritten": goals.forget_overwritten,
        "review": goals.review,
        "save": goals.save,
    }
