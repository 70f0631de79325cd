"""Notices a server that cuts a conversation without saying so, by the tokens that it counts."""

import re
from dataclasses import dataclass

from pydantic_ai.messages import ModelResponse

from practonaut.bench.agents.model.conversation import Reply

# No context is smaller, so a count below this is not that of a full one.
_SMALLEST_CONTEXT = 1024
# For a server that rounds its counts.
_SLACK_TOKENS = 64
_MOST_PICTURE_TOKENS = 2000


@dataclass
class _Turn:
    response: ModelResponse
    replies: list[Reply]

    @property
    def fewest_tokens(self) -> int:
        """That it adds to the conversation. A word takes at least one, as a rule."""
        return sum(len(re.findall(r"\w+", reply.text)) for reply in self.replies) * 3 // 4

    @property
    def most_tokens(self) -> int:
        text = sum(len(reply.text) for reply in self.replies) // 2
        pictures = _MOST_PICTURE_TOKENS * sum(reply.has_picture for reply in self.replies)
        return self.response.usage.output_tokens + text + pictures + _SLACK_TOKENS


class CutWatch:
    """A conversation that only grows must be counted as ever longer. In doubt, it is not cut."""

    def __init__(self) -> None:
        self._last: _Turn | None = None
        self._first_count = 0
        self._left_out = 0
        self._leaves_out_its_cache = False
        # The fewest tokens that the next request can have, by each way of `_counts_of`.
        self._fewest = [0, 0]
        # Tokens of the model's reasoning, which a server may drop from later requests.
        self._reasoning = 0

    def add(self, response: ModelResponse, replies: list[Reply]) -> None:
        """As the conversation does."""
        # A chat template may drop it after one turn, or all at a user's message, as a picture is.
        dropped = _reasoning_of(self._last)
        if any(reply.has_picture for reply in replies):
            dropped = self._reasoning
            self._fewest = [fewest - dropped for fewest in self._fewest]
            self._reasoning = 0
        self._last = _Turn(response, replies)
        self._reasoning += _reasoning_of(self._last)
        self._fewest = [
            max(fewest, count - dropped) + self._last.fewest_tokens
            for fewest, count in zip(self._fewest, _counts_of(response), strict=True)
        ]

    def shows_cut(self, response: ModelResponse, left_out: int) -> bool:
        """`left_out` is how many replies and pictures we have taken out ourselves."""
        counts = _counts_of(response)
        count = max(counts)
        self._first_count = self._first_count or count
        # A cut spares the tools and the prompt, or else fills the context.
        self._leaves_out_its_cache |= count < self._first_count / 2
        may_be_only_the_news = self._last is not None and count <= self._last.most_tokens
        if left_out != self._left_out or may_be_only_the_news:
            self._left_out = left_out
            self._fewest = [0, 0]
        if self._leaves_out_its_cache or count < _SMALLEST_CONTEXT:
            return False
        pairs = zip(counts, self._fewest, strict=True)
        return all(counted + _SLACK_TOKENS < fewest for counted, fewest in pairs)


def _counts_of(response: ModelResponse) -> tuple[int, int]:
    """Some servers count their cached tokens within the prompt's, and some apart."""
    used = response.usage
    return used.input_tokens, used.input_tokens + used.cache_read_tokens


def _reasoning_of(turn: _Turn | None) -> int:
    return turn.response.usage.output_tokens if turn and turn.response.thinking else 0
