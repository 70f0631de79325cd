"""How reports write numbers. Rounding never turns nearly all into all, or a little into none."""

from math import floor, log10

_MOST_DECIMALS = 6


def percent(share: float) -> str:
    """Such as "67%", "99.5%" or "0.4%". Only exactly 0 and 1 read as 0% and 100%."""
    if share == 0 or share >= 1 or 0.01 <= share <= 0.99:
        return f"{share:,.0%}"
    gap = 100 * min(share, 1 - share)
    decimals = min(max(-floor(log10(gap)), 1), _MOST_DECIMALS)
    rounded_down = floor(round(100 * share * 10**decimals, _MOST_DECIMALS)) / 10**decimals
    return f"{rounded_down:.{decimals}f}".rstrip("0").rstrip(".") + "%"


def score_text(score: float) -> str:
    """Such as "0.875". Only exactly 0 and 1 read as 0.000 and 1.000."""
    if 0 < score < 1:
        score = min(max(score, 0.001), 0.999)
    return f"{score:.3f}"


def quantity(amount: float) -> str:
    """To three digits, or whole where that says more: "0.25", "12.5", "48,210"."""
    return f"{amount:,.0f}" if amount >= 100 else f"{amount:.3g}"


def dollars(amount: float) -> str:
    """To the cent, or to two digits where that says more: "$1,204.50", "$0.0012"."""
    decimals = max(2, 1 - floor(log10(amount))) if amount else 2
    return f"${amount:,.{decimals}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
