"""The two files of a task that people edit: `world.json` and `oracle.json`."""

from hashlib import sha256
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, JsonValue, NonNegativeInt, PositiveInt, model_validator
from pydantic_core import to_json

from practonaut.base.jsonfiles import Format

Language = Literal["en", "de"]
_Variants = Annotated[list[Annotated[str, Field(min_length=1)]], Field(min_length=1)]


# The names and docstrings of these classes are published in `docs/schemas`.
class Wording(Format):
    title: str
    prompt: str


class Allowance(Format):
    """What `bench` allows. What is left out, or null, is unlimited."""

    actions: PositiveInt | None = Field(default=None, lt=2**31)
    checks: NonNegativeInt | None = Field(default=None, lt=2**31)
    seconds: PositiveInt | None = Field(default=None, lt=2**31)


class WorldFile(Format):
    """All that is public about a task. Its kind reads the goal, and the start beside it."""

    newest_format: ClassVar[int] = 2

    format: Literal[1, 2] = Field(description="1 for a diagram, 2 for a web app.")
    id: str = Field(default="", description="Default: the name of the task's folder.")
    app: str
    title: str
    level: int = Field(default=1, ge=1, le=5)
    language: Language = "en"
    prompt: str = Field(min_length=1, description="{Label} stands for that row of `labels`.")
    translations: dict[Language, Wording] = {}
    conditions: list[dict[str, Any]]
    guard: dict[str, Any] = {}
    budget: Allowance = Allowance(actions=50, seconds=300)
    blind_checks: bool = Field(default=False, description="Checks say what fails, but not where.")
    hide_conditions: bool = Field(
        default=False,
        description="Agents never see the conditions, and get only the checks in `budget`.",
    )
    setup: list[dict[str, Any]] = Field(
        default=[], description="On a web app: rows to write into its seed first."
    )
    labels: dict[str, Annotated[dict[Language, _Variants], Field(min_length=1)]] = Field(
        default={},
        description="For a label as these files spell it: its variants in each language.",
    )


class Move(Format):
    """An action, as an agent would send it."""

    name: str
    params: dict[str, Any]


class NearMiss(Format):
    """The reference with some actions replaced, and others added at its end."""

    name: str
    instead: dict[PositiveInt, list[Move]] = Field(default={}, description="By number, from 1.")
    then: list[Move] = []
    answer: JsonValue = Field(default=None, description="Default: the reference's.")
    fails: list[str] = Field(min_length=1, description="The conditions that it must break.")

    def actions(self, reference: list[Move]) -> list[Move]:
        changed = (self.instead.get(number, [one]) for number, one in enumerate(reference, 1))
        return [move for moves in changed for move in moves] + self.then


class Oracle(Format):
    """A task's secrets: a right answer, and wrong ones that come close."""

    newest_format: ClassVar[int] = 2

    format: Literal[1, 2] = 1
    reference: list[Move] = []
    answer: JsonValue = Field(default=None, description="What to give `finish`, if the task asks.")
    near_misses: list[NearMiss] = []

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.reference and self.answer is None:
            raise ValueError('give at least one action in "reference", or an "answer"')
        return self


def oracle_digest(oracle: Oracle | None) -> str | None:
    """The SHA-256 that reports hold of an oracle.

    Format 1's fields always count. A later field counts only where it is set, so that adding one
    leaves the digests of stored oracles as they are.
    """
    if oracle is None:
        return None
    fields = {"format": 1, "reference": [], "near_misses": []}
    fields |= oracle.model_dump(mode="json", exclude_defaults=True)
    fields["near_misses"] = [
        {"name": "", "instead": {}, "then": []}
        | miss.model_dump(mode="json", exclude_defaults=True)
        for miss in oracle.near_misses
    ]
    return sha256(to_json(fields)).hexdigest()
