"""The messages that a model is sent, and how they are kept within its context."""

from dataclasses import dataclass

from pydantic_ai.messages import (
    BinaryContent,
    ModelMessage,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    ToolCallPart,
    ToolReturnPart,
    UserPromptPart,
)

_REPLY_LEFT_OUT = "(This older reply is left out, to save room. Call observe if you need to.)"
_PICTURE_LEFT_OUT = "(Its picture is left out.)"


@dataclass
class Reply:
    """What a tool gave back, and how much of that the model is still shown."""

    call: ToolCallPart
    text: str
    picture: BinaryContent | None = None
    is_shown: bool = True
    is_picture_shown: bool = True

    @property
    def has_picture(self) -> bool:
        return self.picture is not None and self.is_shown and self.is_picture_shown

    def as_part(self) -> ToolReturnPart:
        content: object = self.text
        if not self.is_shown:
            content = _REPLY_LEFT_OUT
        elif self.has_picture:
            content = [self.text, self.picture]
        elif self.picture:
            content = f"{self.text}\n{_PICTURE_LEFT_OUT}"
        return ToolReturnPart(self.call.tool_name, content, self.call.tool_call_id)


class Conversation:
    """The prompts and the model's own messages always stay. Old pictures and replies give way."""

    def __init__(self, system_prompt: str, prompt: str, most_pictures: int) -> None:
        system = [SystemPromptPart(system_prompt)] if system_prompt else []
        self._opening = ModelRequest([*system, UserPromptPart(prompt)])
        self._turns: list[tuple[ModelResponse, list[Reply]]] = []
        self._most_pictures = most_pictures

    @property
    def replies_left_out(self) -> int:
        return sum(not reply.is_shown for reply in self._replies())

    @property
    def parts_left_out(self) -> int:
        """Replies and pictures."""
        pictures = sum(not reply.is_picture_shown for reply in self._replies())
        return self.replies_left_out + pictures

    def messages(self) -> list[ModelMessage]:
        messages: list[ModelMessage] = [self._opening]
        for response, replies in self._turns:
            messages += [response, ModelRequest([reply.as_part() for reply in replies])]
        return messages

    def add(self, response: ModelResponse, replies: list[Reply]) -> None:
        self._turns.append((response, replies))
        if len(self._with_pictures()) > self._most_pictures:
            # Several go at once, since each change to old messages empties the provider's cache.
            self._keep_pictures((self._most_pictures + 1) // 2)

    def stop_showing_pictures(self) -> bool:
        """Returns whether there were any."""
        had_pictures = bool(self._with_pictures())
        self._most_pictures = 0
        self._keep_pictures(0)
        return had_pictures

    def shorten(self) -> bool:
        """Leaves out the older half of the replies. Returns False if none is left that can go.

        The first reply stays, as it usually holds the task, and so do those of the last turn.
        """
        earlier = [reply for _, replies in self._turns[:-1] for reply in replies]
        spare = [reply for reply in earlier[1:] if reply.is_shown]
        for reply in spare[: (len(spare) + 1) // 2]:
            reply.is_shown = False
        return bool(spare)

    def _keep_pictures(self, count: int) -> None:
        with_pictures = self._with_pictures()
        for reply in with_pictures[: len(with_pictures) - count]:
            reply.is_picture_shown = False

    def _with_pictures(self) -> list[Reply]:
        return [reply for reply in self._replies() if reply.has_picture]

    def _replies(self) -> list[Reply]:
        return [reply for _, replies in self._turns for reply in replies]
