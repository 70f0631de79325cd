"""How a person types into a field for a date or a time, in our browser's US English."""

import re

# By the field's type. A time may have seconds and milliseconds, and ends in AM or PM.
_MOST_PARTS = {"date": 3, "time": 5, "datetime-local": 8, "month": 2, "week": 2}
DATE_TYPES = tuple(_MOST_PARTS)

# Keys to press, and then a text to type.
Stroke = tuple[list[str], str]


def strokes_for(date_type: str, value: str) -> list[Stroke]:
    """`value` is as HTML writes it, such as "2027-03-09T14:30". Any part may have the focus."""
    parts = _MOST_PARTS[date_type]
    to_first_part = ["ArrowLeft"] * (parts - 1)
    numbers = re.findall(r"\d+", value)
    if not numbers:
        return [(to_first_part + ["Backspace", "ArrowRight"] * parts, "")]
    if date_type == "time":
        return [(to_first_part, _time_text(numbers))]
    year, *rest = numbers
    if date_type in ("month", "week"):
        return [(to_first_part, rest[0]), (["ArrowRight"], year)]
    date = (to_first_part, rest[0] + rest[1] + year)
    if date_type == "date":
        return [date]
    # A year passes the focus on only if the field has a `max`, so count from the month.
    to_hour = ["ArrowLeft"] * 3 + ["ArrowRight"] * 3
    return [date, (to_hour, _time_text(rest[2:]))]


def _time_text(numbers: list[str]) -> str:
    """AM or PM follows each part that may be the last. A part skips what is not meant for it."""
    hour, minute, second, fraction = [*numbers, "", ""][:4]
    half = "A" if int(hour) < 12 else "P"
    return f"{int(hour) % 12 or 12:02}{minute}{half}{second:0<2}{half}{fraction:0<3}{half}"
