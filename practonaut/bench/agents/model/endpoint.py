"""Finds the model that a name stands for, and the settings of its requests."""

import os
from typing import Any, cast

from pydantic_ai.exceptions import UserError
from pydantic_ai.models import Model, infer_model
from pydantic_ai.settings import ModelSettings

from practonaut.base.errors import BadInput
from practonaut.report.model_options import KEY_VARIABLE, ModelOptions


def connect(name: str, options: ModelOptions) -> Model:
    """Sends nothing yet. A provider's key never goes to `base_url`."""
    if options.base_url:
        return _on_compatible_server(name, options.base_url)
    if ":" not in name:
        raise BadInput(
            f"Put the provider before the model, as in openai:{name}, anthropic:{name} or "
            f"google:{name}. For a server of your own, give --base-url."
        )
    try:
        return infer_model(name)
    except (UserError, ImportError) as error:
        raise BadInput(f"--model {name} cannot be used. {error}") from None


def _on_compatible_server(name: str, base_url: str) -> Model:
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    # Local servers know only the older `max_tokens`. They take `reasoning_effort` for any model.
    profile = OpenAIModelProfile(
        openai_chat_supports_max_completion_tokens=False, supports_thinking=True
    )
    key = os.environ.get(KEY_VARIABLE)
    provider = OpenAICompatibleProvider("server", base_url=base_url, api_key=key, profile=profile)
    return OpenAIChatModel(name, provider=provider)


def request_settings(options: ModelOptions, repeat: int) -> ModelSettings:
    chosen: dict[str, Any] = {
        "temperature": options.temperature,
        "top_p": options.top_p,
        # With one seed, all the repeats would be the same run.
        "seed": None if options.seed is None else options.seed + repeat,
        "max_tokens": options.max_tokens,
        "thinking": False if options.reasoning == "off" else options.reasoning,
        "extra_body": options.extra_body or None,
    }
    given = {name: value for name, value in chosen.items() if value is not None}
    # We retry ourselves, so as to know what time a run lost to its provider.
    return cast(ModelSettings, given | {"max_retries": 0, "cache": True})
