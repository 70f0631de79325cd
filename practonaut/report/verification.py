"""The outcome of checking a report. It claims only what was redone."""

from dataclasses import dataclass, field

from practonaut import CHECKER_VERSION
from practonaut.report.format import Report
from practonaut.report.wording import counted


@dataclass(frozen=True)
class Verification:
    """What `report` found, and how much it redid to find that."""

    report: Report
    # Where the folder's files contradict each other.
    differences: list[str]
    # The runs that today's checker judges differently from the bench's older one.
    rejudged: list[str] = field(default_factory=list)
    # How many runs the checker judged again, and how many the real app performed again.
    judged: int = 0
    replayed: int = 0
    # How many of the former were on web apps.
    judged_by_rows: int = 0

    @property
    def holds(self) -> bool:
        return not (self.differences or self.rejudged)

    @property
    def standing(self) -> str:
        """A few words for the page, the card and the badge."""
        if not self.judged:
            return "consistency-checked, not re-verified"
        if self.judged < self.report.summary.planned:
            return f"re-verified in {self.judged:,} of {self.report.summary.planned:,} runs"
        if self.replayed == self.judged:
            return "re-verified, and replayed in the app"
        return "re-verified"

    @property
    def extent(self) -> list[str]:
        """What was redone and what was not, in sentences."""
        if not self.judged:
            return []
        lines = [f"Checker {CHECKER_VERSION} judged {counted(self.judged, 'run')} again."]
        if self.report.versions["checker"] != str(CHECKER_VERSION):
            lines.append(f"The bench was judged by checker {self.report.versions['checker']}.")
        if self.replayed:
            lines.append(f"The real app repeated the actions of {counted(self.replayed, 'run')}.")
        if self.judged_by_rows:
            runs = counted(self.judged_by_rows, "run")
            lines.append(f"The stored rows of {runs} on web apps were judged without the app.")
        if self.report.setup.interface != "actions" and self.judged > self.judged_by_rows:
            lines.append("The agent's own edits were judged as stored, and not replayed.")
        if unscored := self.report.summary.runs - self.report.summary.scored:
            runs = counted(unscored, "unscored run")
            lines.append(f"The cause recorded for {runs} cannot be verified.")
        return lines

    def as_json(self) -> dict[str, object]:
        return {
            "ok": self.holds,
            "standing": self.standing if self.holds else "not confirmed",
            "differences": self.differences,
            "rejudged": self.rejudged,
            "judged": self.judged,
            "replayed": self.replayed,
        }
