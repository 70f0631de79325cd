"""Which texts will do for the label or the name that a condition asks for."""

from practonaut.base.catalogue import Catalogue
from practonaut.base.mentions import mentions
from practonaut.kinds.diagram.board.labels import comparable, quoted
from practonaut.v1.goal_pb2 import Connected, Exists, FrameNamed, Labelled

# As a shape or a colour: any but the one that the step has at the start.
OTHER = "other"
# What follows it is drawn backwards.
_REVERSING = "\N{RIGHT-TO-LEFT OVERRIDE}"

TextRule = Exists | Labelled | Connected | FrameNamed


def text_asked_by(rule: TextRule) -> str:
    return comparable(rule.name if isinstance(rule, FrameNamed) else rule.label)


def demand_in_words(field: str, value: str, say: Catalogue) -> str:
    """Such as: the shape diamond."""
    is_text = field in ("label", "name", "condition")
    return say(f"demand.{field}", value=quoted(value) if is_text else say.word(value))


def accepts(rule: TextRule, text: str) -> bool:
    """`text` is in its comparable form."""
    if not rule.HasField("accept"):
        return text == text_asked_by(rule)
    accept = rule.accept

    def folded(one: str) -> str:
        return comparable(one).casefold() if accept.ignore_case else comparable(one)

    if folded(text) in map(folded, [text_asked_by(rule), *accept.also]):
        return True
    if not accept.contains or _REVERSING in text:
        return False
    return all(mentions(folded(text), folded(words)) for words in accept.contains)
