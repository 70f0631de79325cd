"""The settings of `--agent model`, as a report records them."""

from typing import Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import (
    Field,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveInt,
    field_validator,
    model_validator,
)

from practonaut.base.jsonfiles import Format

KEY_VARIABLE = "PRACTONAUT_MODEL_KEY"


class ModelOptions(Format):
    """What is null is left to the model's server."""

    base_url: str | None = Field(default=None, description="Of an OpenAI-compatible server.")
    system_prompt: str = ""
    temperature: NonNegativeFloat | None = None
    top_p: float | None = Field(default=None, gt=0, le=1)
    seed: int | None = Field(default=None, description="Each repeat adds its number to it.")
    max_tokens: PositiveInt | None = Field(default=None, description="Of one message.")
    reasoning: Literal["off", "minimal", "low", "medium", "high", "xhigh", "max"] | None = None
    extra_body: dict[str, Any] = Field(default={}, description="More fields for each request.")
    tools: list[str] | None = Field(default=None, min_length=1, description="Null offers all.")
    max_turns: PositiveInt | None = Field(
        default=None, description="Null is four for each action of the budget."
    )
    max_pictures: NonNegativeInt = Field(default=6, description="In one request.")
    retries: NonNegativeInt = Field(default=6, description="Of one request.")
    input_price: NonNegativeFloat | None = Field(
        default=None, description="In US dollars for a million tokens."
    )
    output_price: NonNegativeFloat | None = None

    def offers(self, tool: str) -> bool:
        return self.tools is None or tool in self.tools

    @field_validator("tools", mode="before")
    @classmethod
    def _split_at_commas(cls, tools: object) -> object:
        return [name.strip() for name in tools.split(",")] if isinstance(tools, str) else tools

    @field_validator("base_url")
    @classmethod
    def _require_plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
            raise ValueError("Write it like http://localhost:8000/v1")
        if "@" in parts.netloc or parts.query or parts.fragment:
            raise ValueError(
                f"It is recorded, so it may hold no login and no query. Put a key in {KEY_VARIABLE}"
            )
        return url

    @model_validator(mode="after")
    def _require_both_prices(self) -> Self:
        if (self.input_price is None) != (self.output_price is None):
            raise ValueError("Give both input_price and output_price")
        return self
