"""Words the failures of Create for the page."""

from collections.abc import Iterator
from contextlib import contextmanager

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.authoring.drafts import (
    NoTask,
    Swapped,
)
from practonaut.kinds.diagram.authoring.messages import messages_in
from practonaut.services.player.kinds.diagram.failures import in_language


@contextmanager
def explaining(language: str, *, advice: str) -> Iterator[None]:
    """Raises a failure again in that language. `advice` names the sentence on what to do."""
    say = messages_in(language)
    try:
        yield
    except Swapped:
        raise BadInput(say("create.swapped")) from None
    except NoTask as error:
        raise BadInput(f"{error} {say(advice)}") from None
    except BadInput as error:
        reason = in_language(str(error), language)
        raise BadInput(say("create.failed", advice=say(advice), reason=reason)) from None
