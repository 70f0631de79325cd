"""Judges a `best` condition: what the options taken are worth, and what they use."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from practonaut.kinds.web.goals.language import Best, Option
from practonaut.kinds.web.goals.values import fits
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.rows.model import Row
from practonaut.services.checker.kinds.web.raw_mistake import RawMistake
from practonaut.services.checker.kinds.web.rubric import Rubric

# Sums are rounded to so many places, so that 0.1 and 0.2 do not exceed 0.3.
_PLACES = 9


def worth_mistakes(
    best: Best, rubric: Rubric, final_row: Callable[[str], Row | None], wording: Wording
) -> Iterator[RawMistake]:
    """`final_row` gives what has become of a start row."""
    options = list(zip(rubric.resolved.targets[best.id], best.options, strict=True))
    taken = [option for id, option in options if _is_taken(option, final_row(id))]
    used: dict[str, float] = defaultdict(float)
    for option in taken:
        for name, amount in option.uses.items():
            used[name] = round(used[name] + amount, _PLACES)
    exceeded = [name for name, limit in best.limits.items() if used[name] > limit]
    for name in exceeded:
        amounts = {"limit": wording.value(best.limits[name]), "used": wording.value(used[name])}
        yield RawMistake("over_limit", best.id, values={"name": name, **amounts})
    worth = _worth(taken)
    if not exceeded and worth < best.best:
        at_start = _worth([one for id, one in options if _is_taken(one, rubric.start.rows[id])])
        share = (worth - at_start) / (best.best - at_start) if at_start < worth else 0
        amounts = {"worth": wording.value(worth), "best": wording.value(best.best)}
        is_enough = best.enough is not None and worth >= best.enough
        yield RawMistake("below_best", best.id, values=amounts, share=share, is_tolerated=is_enough)


def _is_taken(option: Option, row: Row | None) -> bool:
    return row is not None and all(fits(one, row.get(c)) for c, one in option.values.items())


def _worth(options: list[Option]) -> float:
    return round(sum(option.worth for option in options), _PLACES)
