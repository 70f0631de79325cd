"""Numbers that an app gives out in turn, such as "INV-2027-0005"."""

import re
from typing import NamedTuple

# So many may be used up by records that were made and deleted again.
_MOST_SKIPPED = 20
_LAST_NUMBER = re.compile(r"(?<![0-9])([0-9]{1,18})([^0-9]*)$")
# A year, perhaps with its month and day.
_PERIOD = re.compile(r"(?<![0-9])20[0-9]{2}([-/.]?[0-9]{2}){0,2}(?![0-9])")


class Serial(NamedTuple):
    before: str
    digits: str
    after: str

    @property
    def number(self) -> int:
        return int(self.digits)

    def with_number(self, number: int) -> str:
        return f"{self.before}{number:0{len(self.digits)}}{self.after}"

    def is_like(self, other: "Serial") -> bool:
        return (self.before, self.after) == (other.before, other.after)


def serial_in(text: str) -> Serial | None:
    """The text, split at its last number."""
    found = _LAST_NUMBER.search(text)
    return Serial(text[: found.start()], found[1], found[2]) if found else None


def follows(text: str, first: str) -> bool:
    """Whether it is `first` or one of the next few. In a later year, they may start anew."""
    serial, found = serial_in(first), serial_in(text)
    assert serial
    if not found:
        return False
    lowest, highest = serial.number, serial.number + _MOST_SKIPPED
    then, now = _PERIOD.search(serial.before), _PERIOD.search(found.before)
    if then and now and then.span() == now.span() and now[0] > then[0]:
        serial, lowest = serial._replace(before=serial.before.replace(then[0], now[0], 1)), 1
    return lowest <= found.number <= highest and text == serial.with_number(found.number)
