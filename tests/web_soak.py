"""The soak's work in web sessions: numbered comments, each of which must be stored just once."""

from contextlib import suppress

from practonaut.base.errors import Outage, Refusal
from tests.kinds.web.notes_app import commenting, new_comments

_COMMENTS_IN_A_SESSION = 8
_MOST_TRIES = 20


def keep_commenting(owner, world, name, is_over):
    """Works through one session after another. Returns the number of comments, and the faults."""
    faults = []
    written = 0
    while not (written and is_over()):
        agent = owner.as_agent(_despite_outages(lambda: owner.open(world)))
        texts = [f"<{name}.{written}.{at}>" for at in range(_COMMENTS_IN_A_SESSION)]
        for text in texts:
            _comment(agent, text)
        # A verdict comes only if the history, its hashes and the app's stores agree.
        _despite_outages(agent.finish)
        stored = new_comments(owner.record(agent.id))
        if sorted(stored) != texts:
            faults.append(f"{agent.id}: {texts} were written, and {stored} stored")
        owner.delete(agent.id)
        written += len(texts)
    return written, faults


def _comment(agent, text):
    """As a careful agent would: when it is told of trouble, it looks before it tries again."""
    for _ in range(_MOST_TRIES):
        with suppress(Outage, Refusal):
            if not agent.act_batch(commenting(text)).view.notices:
                return
        _despite_outages(lambda: agent.act(*commenting(text)[0]))
        if text in _despite_outages(agent.observe).view.page:
            return


def _despite_outages(call):
    for _ in range(_MOST_TRIES):
        with suppress(Outage):
            return call()
    return call()
