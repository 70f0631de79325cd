"""Prices tokens, for agents that report no cost. The prices are those that genai-prices ships."""

from collections.abc import Sequence
from dataclasses import dataclass

from practonaut.report.format import Run, Usage


@dataclass(frozen=True)
class Tokens:
    """What one model used. The input includes what was read from and written to a cache."""

    model: str | None
    input: int
    output: int
    cache_read: int = 0
    cache_write: int = 0
    # Over how many requests, if that is known.
    requests: int | None = None
    provider: str | None = None
    # What they cost, where the user has given the prices.
    dollars: float | None = None


def has_price(model: str | None, provider: str | None = None) -> bool:
    return price([Tokens(model, input=1, output=1, provider=provider)]) is not None


def price(used: Sequence[Tokens], requests: int = 1) -> float | None:
    """In US dollars, or None if a model has no price. `requests` is a guess for those untold."""
    prices = [_price(tokens, tokens.requests or requests) for tokens in used]
    known = [one for one in prices if one is not None]
    return round(sum(known), 6) if known and known == prices else None


def usage_of(used: Sequence[Tokens]) -> Usage:
    if not used:
        return Usage()
    return Usage(
        input_tokens=sum(tokens.input for tokens in used),
        output_tokens=sum(tokens.output for tokens in used),
    )


def is_uncounted(run: Run) -> bool:
    """Whether it may have cost something that is not known."""
    return run.has_begun and (run.usage.cost is None or run.usage_is_partial)


def is_partial_sum(earlier: Run, later: Run) -> bool:
    """Whether the sum of two tries' usage leaves out something that one of them spent."""
    told = {
        (run.usage.cost is not None, run.usage.input_tokens is not None)
        for run in (earlier, later)
        if run.has_begun
    }
    # Otherwise nothing would show that the earlier try had begun.
    hides_a_try = told == {(False, False)} and not later.has_begun
    return earlier.usage_is_partial or later.usage_is_partial or len(told) > 1 or hides_a_try


def _price(tokens: Tokens, requests: int) -> float | None:
    import genai_prices

    if tokens.dollars is not None:
        return tokens.dollars
    if not tokens.model:
        return None
    # A long request costs more a token, so the total must not be priced as one request.
    mean = genai_prices.Usage(
        input_tokens=tokens.input / requests,
        output_tokens=tokens.output / requests,
        cache_read_tokens=tokens.cache_read / requests,
        cache_write_tokens=tokens.cache_write / requests,
    )
    # Routers put the provider first, as in "openai/gpt-5".
    model = tokens.model if tokens.provider else tokens.model.rpartition("/")[2]
    try:
        found = genai_prices.calc_price(mean, model, provider_id=tokens.provider)
        return float(found.total_price) * requests
    except (LookupError, ValueError):
        return None
