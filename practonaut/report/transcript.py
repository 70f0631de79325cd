"""`transcript.json`: what an agent was told, what it said and sent, and what it got back."""

from typing import Any, Literal, Self

from pydantic import Field

from practonaut.base.jsonfiles import Format
from practonaut.client.toolset import Tool


class ToolCall(Format):
    name: str
    arguments: Any = Field(description="As they were sent, also if they were malformed.")
    reply: str | None = Field(default=None, description="Null if the call was never answered.")
    is_error: bool = False
    picture: str | None = Field(default=None, description="Its file in the run's folder.")
    time: int | None = Field(default=None, description="Milliseconds since 1970.")


class Turn(Format):
    """One message of the model. Where its messages are not known, each call is a turn."""

    reasoning: str = ""
    text: str = ""
    calls: list[ToolCall] = []
    model: str | None = Field(default=None, description="The name that its server gave.")
    input_tokens: int | None = None
    output_tokens: int | None = None
    replies_left_out: int = Field(
        default=0, description="How many earlier replies the model was no longer shown."
    )


class ToolDescription(Format):
    name: str
    description: str
    parameters: dict[str, Any]

    @classmethod
    def of(cls, tool: Tool) -> Self:
        return cls(name=tool.name, description=tool.description, parameters=tool.schema)

    def as_openai_function(self) -> dict[str, Any]:
        return {"type": "function", "function": self.model_dump()}


class Transcript(Format):
    format: Literal[1]
    turns: list[Turn]
    system_prompt: str = ""
    prompt: str
    tools: list[ToolDescription]
    server: str = Field(default="", description="The host that `--agent model` called.")
    is_cut: bool = Field(default=False, description="It reached its size limit, and ends early.")
