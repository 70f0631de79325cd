"""The goal of a task on a web app, as `world.json` spells it. See `docs/row-goals.md`."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import Field, GetJsonSchemaHandler, model_validator

from practonaut.base.errors import BadInput
from practonaut.base.jsonfiles import F, Format, parse
from practonaut.base.suggestions import did_you_mean
from practonaut.kinds.web.goals.date_forms import FORMS, ISO, iso_of
from practonaut.kinds.web.goals.dates import moment_in
from practonaut.kinds.web.goals.serials import serial_in
from practonaut.kinds.web.rows.model import Scalar

# The id of the guard among a verdict's conditions.
REST = "rest"
NAME = re.compile(r"@[A-Za-z][\w-]*")
# At the end of a column's name, it stands for any further characters.
WILDCARD = "*"
_MOST_OPTIONAL_ROWS = 100
_MOST_DAYS = 10_000
_MOST_MINUTES = _MOST_DAYS * 24 * 60
# Not "007", whose zeros may matter.
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,6})?")

_Name = Annotated[str, Field(pattern=f"^{NAME.pattern}$")]
_Texts = Annotated[list[Annotated[str, Field(pattern=r"\S")]], Field(min_length=1)]


class Match(Format):
    """What a value must be. A plain value is short for `one_of` it, and "@name" for `row`."""

    one_of: Annotated[list[Scalar], Field(min_length=1)] | None = None
    contains: _Texts | None = Field(default=None, description="The text has each, as whole words.")
    lacks: _Texts | None = Field(default=None, description="The text has none, as whole words.")
    words: _Texts | None = Field(default=None, description="Just these, in any order.")
    ignore_case: bool = False
    any: bool = Field(default=False, description="The value is free. It may be empty.")
    filled: bool = Field(default=False, description="Any value but an empty one.")
    row: str | None = Field(default=None, description='A link to "@name", or to a start row.')
    where: dict[str, "Match"] = Field(default={}, description="Picks that row from its table.")
    by_name: bool = Field(default=False, description="That row is a file, and the value names it.")
    after: bool = Field(default=False, description="The value is a higher id than that row has.")
    as_of: str | None = Field(default=None, description="The date moves on from this time.")
    form: str = Field(default=ISO, description='That date\'s, such as "%d.%m.%Y" or "seconds".')
    in_days: Annotated[int, Field(ge=-_MOST_DAYS, le=_MOST_DAYS)] | None = Field(
        default=None, description="A time about so many days after the run."
    )
    in_minutes: Annotated[int, Field(ge=-_MOST_MINUTES, le=_MOST_MINUTES)] | None = Field(
        default=None, description="A time so many minutes after the run."
    )
    within: int = Field(default=5, ge=0, le=_MOST_MINUTES, description="Give or take so many.")
    zones: Annotated[list[Literal["utc", "local"]], Field(min_length=1)] = Field(
        default=["utc"], description="The time zones in which that time may be stored."
    )
    between: Annotated[list[str], Field(min_length=2)] | None = Field(
        default=None, description="A time from the first to the second, or in a further such pair."
    )
    password: str | None = Field(default=None, description="The value is a hash of this.")
    differs: bool = Field(default=False, description="It is also not what the row had at first.")
    serial: str | None = Field(default=None, description="This, or with a slightly higher number.")
    rank: int | None = Field(default=None, ge=1, description="The row's place by this column.")
    up_to: int | None = Field(default=None, description="Or any later place up to this one.")
    in_order: bool = Field(default=False, description="Any number that keeps its list's order.")
    among: list[str] = Field(default=[], description="The columns that the rows of its list share.")

    @model_validator(mode="before")
    @classmethod
    def _in_full(cls, given: Any) -> Any:
        if isinstance(given, list):
            raise ValueError('a list is no value. For alternatives, write {"one_of": [...]}')
        if not isinstance(given, dict):
            is_name = isinstance(given, str) and NAME.fullmatch(given)
            return {"row": given} if is_name else {"one_of": [given]}
        fields = dict(given)
        if "is" in fields and "one_of" not in fields:
            fields["one_of"] = [fields.pop("is")]
        if "number" in fields and "one_of" not in fields:
            fields["one_of"] = [_required_number(fields.pop("number"))]
        for key, value in fields.items():
            if key not in cls.model_fields:
                known = ["is", "number", *cls.model_fields]
                hint = did_you_mean(key, known) or f" Use one of: {', '.join(known)}."
                raise ValueError(f'a value cannot be tested by "{key}".{hint}')
            if key in ("contains", "lacks") and isinstance(value, str):
                fields[key] = [value]
        return fields

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: GetJsonSchemaHandler) -> Any:
        """With the short forms that `_in_full` reads."""
        reference = handler(schema)
        fields = handler.resolve_ref_schema(reference)
        if "is" not in fields["properties"]:
            fields["type"] = ["object", "string", "number", "boolean", "null"]
            fields["properties"]["is"] = {"type": ["string", "number", "boolean", "null"]}
            fields["properties"]["number"] = {"type": ["string", "number"]}
            for name in "contains", "lacks":
                fields["properties"][name]["anyOf"].append({"type": "string"})
        return reference

    @model_validator(mode="after")
    def _tests_one_thing(self) -> Self:
        tests = [self.one_of, self.contains or self.lacks, self.words, self.row, self.between]
        others = [self.any, self.filled, self.in_days is not None, self.serial, self.rank]
        others += [self.in_minutes is not None, self.password, self.in_order]
        if sum(map(bool, [*tests, *others])) != 1:
            raise ValueError(
                "give one of is, one_of, contains, lacks, words, any, filled, in_days, "
                "in_minutes, between, password, serial, rank, in_order and row"
            )
        for end in self.between or ():
            moment_in(end, "between")
        if self.serial is not None and not serial_in(self.serial):
            raise ValueError('"serial" takes a text with a number, such as "A-0005"')
        if self.among and not (self.rank or self.in_order):
            raise ValueError('"among" needs "in_order", or "rank" with the place in the list')
        if self.where and not self.row:
            raise ValueError('"where" needs "row", with the name of a table')
        if self.by_name and not self.row:
            raise ValueError('"by_name" needs "row", with the file that is meant')
        if self.form and (self.as_of is None or self.form not in FORMS):
            raise ValueError('"form" goes with "as_of", and is one such as "%d.%m.%Y" or "seconds"')
        if self.as_of is not None:
            zone = moment_in(self.as_of).tzinfo
            if not self.one_of or not all(iso_of(one, self.form, zone) for one in self.one_of):
                raise ValueError(
                    '"as_of" needs "is", with a date such as "2027-02-03" or in "form"'
                )
        return self

    @model_validator(mode="after")
    def _has_fitting_options(self) -> Self:
        if self.in_minutes is None and self.model_fields_set & {"within", "zones"}:
            raise ValueError('"within" and "zones" go with "in_minutes"')
        if self.differs and (self.row or self.rank or self.any):
            raise ValueError('"differs" goes with any test but row, rank and any')
        if self.after and (not self.row or self.by_name):
            raise ValueError('"after" needs "row", with the row that comes first')
        if self.up_to is not None and not (self.rank and self.rank <= self.up_to):
            raise ValueError('"up_to" needs a "rank" that is not higher')
        if len(self.between or ()) % 2:
            raise ValueError('"between" takes pairs of times')
        return self


def number_in(text: str) -> int | float | None:
    """The number that a text spells, if it is nothing else."""
    if not _NUMBER.fullmatch(text):
        return None
    return float(text) if "." in text else int(text)


def _required_number(value: Any) -> int | float:
    """A variant's values are texts, so {"number": "12.50"} says that 12.5 is the same."""
    if (number := number_in(str(value))) is None:
        raise ValueError(f'"number" takes a number such as 12.50, not {json.dumps(value)}')
    return number


class _Condition(Format):
    id: str = Field(default="", description='Default: "c" and its number, from 1.')


class _WithValues(_Condition):
    by_app: list[str] = Field(default=[], description="Columns that the prompt need not give.")


class Added(_WithValues):
    """There is a new row in a table. A column that is not named must be empty."""

    added: str = Field(description="The table.")
    name: _Name | None = Field(default=None, alias="as", description="For links to the row.")
    values: dict[str, Match] = {}
    or_more: bool = Field(default=False, description="Further such rows do no harm.")
    split: list[str] = Field(default=[], description="Amounts that several rows may add up to.")


class Changed(_WithValues):
    """A row of the start has new values. Its other columns are as they were."""

    changed: str = Field(description='A row such as "ticket[12]" or, with `where`, a table.')
    where: dict[str, Match] = Field(default={}, description="By the values at the start.")
    each: bool = Field(default=False, description="Every row that fits. Default: just one does.")
    values: dict[str, Match] = Field(min_length=1)


class Removed(_Condition):
    """A row of the start is gone."""

    removed: str = Field(description='A row such as "ticket[12]" or, with `where`, a table.')
    where: dict[str, Match] = {}
    each: bool = False


class Answer(_Condition):
    """What `finish` is given: a number or a text, or a list of them in any order."""

    answer: Match | Annotated[list[Match], Field(min_length=1)]

    @model_validator(mode="before")
    @classmethod
    def _with_one_error(cls, given: Any) -> Any:
        """Pydantic would name a fault once for each side of the union."""
        answer = given.get("answer") if isinstance(given, dict) else None
        for one in answer if isinstance(answer, list) else [answer]:
            parse(one, Match, "answer")
        return given


class Impossible(_Condition):
    """The task cannot be done, and the answer says so."""

    impossible: Literal[True]


class Option(Changed):
    """A change that may be made to one row, with what it is worth and what it uses up."""

    worth: float = 0
    uses: dict[str, float] = Field(default={}, description="By the name of a limit.")


class Best(_Condition):
    """Options are taken for the greatest total worth, and no limit is exceeded."""

    best: float = Field(description="The greatest worth that the limits allow.")
    enough: float | None = Field(default=None, description="The worth that passes. Default: best.")
    options: list[Option] = Field(min_length=1)
    limits: dict[str, float] = {}


class MayAdd(Added):
    """New rows that a right route may leave, such as an audit trail."""

    at_most: int | None = Field(default=None, ge=1, le=_MOST_OPTIONAL_ROWS)
    unused: bool = Field(default=False, description="Nothing links to it, and it is no double.")


Condition = Added | Changed | Removed | Answer | Impossible | Best
# A `Changed` or `Removed` that is only allowed holds for each row that fits.
Allowance = MayAdd | Changed | Removed

_CONDITIONS: Mapping[str, type[Condition]] = {
    "added": Added,
    "changed": Changed,
    "removed": Removed,
    "answer": Answer,
    "impossible": Impossible,
    "best": Best,
}
_ALLOWANCES: Mapping[str, type[Allowance]] = {
    "added": MayAdd,
    "changed": Changed,
    "removed": Removed,
}


class _Guard(Format):
    allow: list[dict[str, Any]] = []


class RowGoal(Format):
    """What must differ at the end, and what else may."""

    conditions: list[Condition]
    allow: list[Allowance] = []

    @classmethod
    def from_fields(
        cls, conditions: Sequence[Mapping[str, Any]], guard: Mapping[str, Any] | None = None
    ) -> Self:
        """From `conditions` and `guard` of `world.json`. `BadInput` names the field at fault."""
        allow = parse(guard or {}, _Guard, "guard").allow
        return cls.model_construct(
            conditions=[
                _one_of(_CONDITIONS, {"id": f"c{at + 1}", **fields}, f"conditions[{at}]")
                for at, fields in enumerate(conditions)
            ],
            allow=[_one_of(_ALLOWANCES, one, f"guard.allow[{at}]") for at, one in enumerate(allow)],
        )

    @classmethod
    def from_json(cls, text: str) -> Self:
        """From `World.row_goal`. A world with no goal has no conditions."""
        try:
            return cls.from_fields(**json.loads(text or '{"conditions": []}'))
        except (ValueError, TypeError) as error:
            raise BadInput(f"The world's row_goal is not a goal: {error}.") from None

    def fields(self) -> dict[str, Any]:
        """As `world.json` holds it."""
        fields: dict[str, Any] = {"conditions": [*map(spelling_of, self.conditions)]}
        if self.allow:
            fields["guard"] = {"allow": [*map(spelling_of, self.allow)]}
        return fields

    def to_json(self) -> str:
        """The canonical form, for `World.row_goal`."""
        return json.dumps(self.fields(), ensure_ascii=False, sort_keys=True, separators=(",", ":"))

    @property
    def has_answer(self) -> bool:
        """Its conditions would then give the answer away, so agents never see them."""
        return any(isinstance(one, Answer | Impossible) for one in self.conditions)


def spelling_of(part: Any) -> Any:
    """A condition or a match, as a person would write it in JSON."""
    if isinstance(part, list):
        return [*map(spelling_of, part)]
    if isinstance(part, dict):
        return {key: spelling_of(value) for key, value in part.items()}
    if not isinstance(part, Format):
        return part
    fields = {
        field.alias or name: spelling_of(getattr(part, name))
        for name, field in type(part).model_fields.items()
        if getattr(part, name) != field.default
    }
    return _in_short(fields) if isinstance(part, Match) else fields


def _in_short(fields: dict[str, Any]) -> Any:
    match fields:
        case {"row": name} if NAME.fullmatch(name) and len(fields) == 1:
            return name
        case {"one_of": [value], **others}:
            looks_like_a_name = isinstance(value, str) and NAME.fullmatch(value)
            return {"is": value, **others} if others or looks_like_a_name else value
        case {"contains": [text]}:
            return fields | {"contains": text}
    return fields


def _one_of(kinds: Mapping[str, type[F]], fields: Mapping[str, Any], where: str) -> F:
    named = [kind for kind in kinds if kind in fields]
    if len(named) != 1:
        hints = (did_you_mean(key, kinds) for key in fields if not named)
        hint = next(filter(None, hints), "")
        raise BadInput(f"{where} needs exactly one of: {', '.join(kinds)}.{hint}")
    try:
        return parse(fields, kinds[named[0]], where)
    except BadInput as error:
        raise error if where in str(error) else BadInput(f"{where}.{error}") from None
