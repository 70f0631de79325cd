"""A goal's conditions as sentences."""

from collections.abc import Mapping
from json import dumps

from practonaut.kinds.web.goals.dates import moment_in
from practonaut.kinds.web.goals.language import (
    REST,
    WILDCARD,
    Added,
    Allowance,
    Answer,
    Best,
    Changed,
    Condition,
    Impossible,
    Match,
    MayAdd,
    Removed,
    spelling_of,
)
from practonaut.kinds.web.goals.resolving import ResolvedGoal, resolved_goal, subject_of
from practonaut.kinds.web.goals.wording import Wording
from practonaut.kinds.web.rows.model import table_of
from practonaut.v1.verdict_pb2 import Finding
from practonaut.v1.world_pb2 import World

_ALLOWANCES_NAMED = 8
_ALTERNATIVES_NAMED = 4
_UNITS = {"days": 24 * 60, "hours": 60, "minutes": 1}


def findings(world: World, language: str = "") -> list[Finding]:
    """Each condition, and then the guard. A world with no goal has none."""
    if not world.row_goal:
        return []
    return GoalWording(resolved_goal(world), language or world.language).findings()


class GoalWording(Wording):
    """Words for one goal, too."""

    def __init__(self, resolved: ResolvedGoal, language: str) -> None:
        super().__init__(resolved.start, language)
        self._resolved = resolved

    def findings(self) -> list[Finding]:
        conditions = [
            Finding(id=one.id, text=self.condition(one), formal=_formal(one))
            for one in self._resolved.goal.conditions
        ]
        return [*conditions, Finding(id=REST, text=self._guard(), formal=REST, stays=True)]

    def condition(self, condition: Condition) -> str:
        match condition:
            case Added():
                key = "condition.added_or_more" if condition.or_more else "condition.added"
                text = self.say(key, row=self.new_row(condition))
                split = self.say("condition.split", columns=self.say.listed(condition.split))
                return f"{text} {split}" if condition.split else text
            case Changed():
                values = self._demands(condition.values)
                return self.say("condition.changed", rows=self._targets(condition), values=values)
            case Removed():
                return self.say("condition.removed", rows=self._targets(condition))
            case Best():
                worth = condition.best if condition.enough is None else condition.enough
                return self.say("condition.best", worth=self.value(worth))
            case Answer(answer=list() as items):
                wanted = self.say.listed([self.wanted(one) for one in items])
                return self.say("condition.answer_set", wanted=wanted)
            case Answer(answer=Match() as one):
                return self.say("condition.answer", wanted=self.wanted(one))
            case _:
                assert isinstance(condition, Impossible)
                return self.say("condition.impossible")

    def new_row(self, added: Added) -> str:
        """Such as: in ticket, where summary is "Crash"."""
        table = self.say("row.named", table=added.added, name=added.name)
        return self._where(table if added.name else added.added, added.values)

    def wanted(self, match: Match) -> str:
        """What a value is, if it fits."""
        text = self._tested(match)
        return self.say("match.differs", text=text) if match.differs else text

    def _tested(self, match: Match) -> str:
        if match.row:
            target = self._resolved.target_of(match)
            row = target if target in self._resolved.named else self.row(target)
            key = "match.after" if match.after else "match.by_name"
            return self.say(key, row=row) if match.after or match.by_name else row
        if time := self._time(match):
            return time
        if match.password:
            return self.say("match.password", text=self.value(match.password, whole=True))
        if match.rank or match.in_order:
            places = f"{match.rank}-{match.up_to}" if match.up_to else match.rank
            return self.say("match.rank" if match.rank else "match.in_order", rank=places)
        if match.serial:
            text = self.say("match.serial", text=self.value(match.serial, whole=True))
        elif match.one_of:
            values = (self.value(value, whole=True) for value in match.one_of)
            text = self.say("match.or").join(values)
            if match.as_of:
                text = self.say("match.as_of", text=text, day=moment_in(match.as_of).date())
        elif match.words:
            text = self.say("match.words", texts=self._quoted(match.words))
        elif match.contains and match.lacks:
            text = self.say(
                "match.both", texts=self._quoted(match.contains), lacks=self._quoted(match.lacks)
            )
        elif match.contains:
            text = self.say("match.contains", texts=self._quoted(match.contains))
        elif match.lacks:
            text = self.say("match.lacks", texts=self._quoted(match.lacks))
        else:
            return self.say("match.filled" if match.filled else "match.any")
        return self.say("match.ignore_case", text=text) if match.ignore_case else text

    def _time(self, match: Match) -> str:
        """Empty for a match that is about no time."""
        if match.in_days is not None:
            return self.say("match.in_days" if match.in_days else "match.now", days=match.in_days)
        if match.in_minutes is not None:
            ahead, within = self._duration(match.in_minutes), self._duration(match.within)
            return self.say("match.in_minutes", ahead=ahead, within=within)
        if match.between:
            spans = zip(match.between[::2], match.between[1::2], strict=True)
            texts = (self.say("match.between", first=first, last=last) for first, last in spans)
            return self.say("match.or").join(texts)
        return ""

    def _duration(self, minutes: int) -> str:
        unit = next((u for u, size in _UNITS.items() if minutes and not minutes % size), "minutes")
        return self.say(f"match.{unit}", count=minutes // _UNITS[unit])

    def _quoted(self, texts: list[str]) -> str:
        return self.say.listed([self.value(text, whole=True) for text in texts])

    def _demands(self, values: Mapping[str, Match]) -> str:
        return self.say.listed(
            [
                self.say("match.column", column=column, wanted=self.wanted(match))
                for column, match in values.items()
                if not match.any
            ]
        )

    def _where(self, table: str, values: Mapping[str, Match]) -> str:
        demands = self._demands(values)
        return self.say("row.where", table=table, values=demands) if demands else table

    def _targets(self, condition: Changed | Removed) -> str:
        if not condition.each:
            return self.row(self._resolved.targets[condition.id][0])
        return self._picked(condition, "row.each")

    def _picked(self, part: Changed | Removed, key: str) -> str:
        subject = subject_of(part)
        if subject != table_of(subject):
            return self.row(subject)
        return self.say(key, rows=self._where(subject, part.where))

    def _guard(self) -> str:
        allowed = []
        # The tables in all of whose rows the same columns are free share one phrase.
        tables: dict[str, list[str]] = {}
        for one in self._resolved.goal.allow:
            if isinstance(one, Changed) and not one.where and one.changed == table_of(one.changed):
                tables.setdefault(self._columns_in(one), []).append(one.changed)
            else:
                allowed.append(self._allowance(one))
        for columns, names in tables.items():
            rows = self.say("row.some", rows=self.say.listed(names))
            allowed.append(self.say("guard.change", columns=columns, rows=rows))
        if len(allowed) > _ALLOWANCES_NAMED:
            more = self.say("phrase.more", count=len(allowed) - _ALLOWANCES_NAMED)
            allowed[_ALLOWANCES_NAMED:] = [more]
        if not allowed:
            return self.say("guard.nothing")
        return self.say("guard.but", allowed="; ".join(allowed))

    def _allowance(self, allowed: Allowance) -> str:
        match allowed:
            case MayAdd():
                key = "guard.add_some" if allowed.at_most else "guard.add"
                key = "guard.add_unused" if allowed.unused else key
                return self.say(key, row=self._allowed_row(allowed), count=allowed.at_most)
            case Changed():
                columns = self._columns_in(allowed)
                rows = self._picked(allowed, "row.some")
                return self.say("guard.change", columns=columns, rows=rows)
            case Removed():
                return self.say("guard.remove", rows=self._picked(allowed, "row.some"))

    def _columns_in(self, allowed: Changed) -> str:
        names = [
            self.say("guard.in_order", column=column) if match.in_order else column
            for column, match in allowed.values.items()
        ]
        return self.say.listed(names)

    def _allowed_row(self, allowed: MayAdd) -> str:
        """A long list of values is only counted. Free columns are named, since no others are."""
        long = {c: len(m.one_of or ()) for c, m in allowed.values.items()}
        long = {column: count for column, count in long.items() if count > _ALTERNATIVES_NAMED}
        short = {column: match for column, match in allowed.values.items() if column not in long}
        parts = [self.new_row(allowed.model_copy(update={"values": short}))]
        parts += [self.say("guard.listed", column=c, count=count) for c, count in long.items()]
        free = [column for column, match in short.items() if match.any]
        if free and WILDCARD not in free:
            parts.append(self.say("guard.only", columns=self.say.listed(free)))
        return ", ".join(parts)


def _formal(condition: Condition) -> str:
    fields = spelling_of(condition)
    for long in "id", "options", "limits":
        fields.pop(long, None)
    return dumps(fields, ensure_ascii=False)
