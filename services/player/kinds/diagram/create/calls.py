"""The table of Create's calls."""

from practonaut.client.owner import Owner
from practonaut.services.player.kinds.contract import Calls
from practonaut.services.player.kinds.diagram.create.beginning import DraftCalls
from practonaut.services.player.kinds.diagram.create.drafts import Drafts
from practonaut.services.player.kinds.diagram.create.goals import GoalCalls
from practonaut.services.player.kinds.diagram.create.takes import TakeCalls


def create_calls(owner: Owner) -> Calls:
    shared = Drafts(owner)
    drafts = DraftCalls(owner, shared)
    takes = TakeCalls(owner, shared)
    goals = GoalCalls(owner, shared)
    return {
        "drafts": drafts.drafts,
        "draft": drafts.draft,
        "begin_blank": drafts.begin_blank,
        "begin_from": drafts.begin_from,
        "begin_from_two": drafts.begin_from_two,
        "discard": drafts.discard,
        "record_take": takes.record_take,
        "finish_take": takes.finish_take,
        "cancel_take": takes.cancel_take,
        "remove_take": takes.remove_take,
        "base_on_take": takes.base_on_take,
        "take_document": takes.take_document,
        "amend": goals.amend,
        "forget_overwritten": goals.forget_overwritten,
        "review": goals.review,
        "save": goals.save,
    }
