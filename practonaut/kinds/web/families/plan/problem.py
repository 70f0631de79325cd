"""A planning problem, as limits on the choices of ticket and release."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple


@dataclass
class Ticket:
    number: int
    team: str
    component: str
    summary: str
    purpose: str
    days: int
    points: int
    # The release that it has been promised for. Such a ticket is no candidate.
    promised: str | None = None
    blockers: list[int] = field(default_factory=list)


class Choice(NamedTuple):
    """A ticket, by its number, put into a release."""

    ticket: int
    release: str


class Limit(NamedTuple):
    most: int
    uses: Mapping[Choice, int]


@dataclass(frozen=True)
class Problem:
    tickets: Sequence[Ticket]
    # What a point is worth in each release, in the order of the releases.
    factors: Mapping[str, int]
    # In days, by team and release. Promised tickets use some of them.
    capacities: Mapping[tuple[str, str], int]
    # Pairs of tickets of which at most one may be planned.
    rivals: Sequence[tuple[int, int]]
    # Whether a ticket may be in the same release as its blocker.
    may_share_release: bool

    @property
    def candidates(self) -> list[Ticket]:
        return [ticket for ticket in self.tickets if not ticket.promised]

    def worths(self) -> dict[Choice, int]:
        return {
            Choice(ticket.number, release): ticket.points * factor
            for ticket in self.candidates
            for release, factor in self.factors.items()
        }

    def limits(self) -> dict[str, Limit]:
        """By names that an error can show. That a ticket has one milestone is not among them."""
        limits = dict(self._capacity_limits()) | dict(self._blocker_limits())
        for pair in self.rivals:
            uses = {Choice(number, release): 1 for number in pair for release in self.factors}
            limits["only one of #{} and #{}".format(*pair)] = Limit(1, uses)
        return limits

    def _capacity_limits(self) -> Iterator[tuple[str, Limit]]:
        for (team, release), days in self.capacities.items():
            own = [ticket for ticket in self.tickets if ticket.team == team]
            promised = sum(ticket.days for ticket in own if ticket.promised == release)
            uses = {Choice(one.number, release): one.days for one in own if not one.promised}
            yield f"free days of {team} in {release}", Limit(days - promised, uses)

    def _blocker_limits(self) -> Iterator[tuple[str, Limit]]:
        """A ticket in a release uses 1, and its blocker in a release early enough gives 1 back."""
        releases = list(self.factors)
        for ticket in self.candidates:
            for blocker in ticket.blockers:
                for at, release in enumerate(releases):
                    early_enough = releases[: at + 1 if self.may_share_release else at]
                    uses = {Choice(ticket.number, one): 1 for one in releases[: at + 1]}
                    uses |= {Choice(blocker, one): -1 for one in early_enough}
                    yield f"#{ticket.number} by {release} without #{blocker}", Limit(0, uses)
