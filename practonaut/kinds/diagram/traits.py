"""The apps that there are, and their traits: data that even the checker may read."""

from functools import cache
from pathlib import Path

from google.protobuf import json_format

from practonaut.base.errors import BadInput
from practonaut.kinds.diagram.kind import APPS
from practonaut.v1.traits_pb2 import Traits

# What actions and goals call the kind of a plain event, which boards leave empty.
NO_EVENT = "none"


def app_folder(name: str) -> Path:
    if name not in APPS:
        raise BadInput(f'There is no app "{name}". The apps are: {", ".join(APPS)}.')
    return Path(__file__).parent / "apps" / name


@cache
def traits_of(app: str) -> Traits:
    return json_format.Parse((app_folder(app) / "traits.json").read_bytes(), Traits())


def is_text(traits: Traits, shape: str) -> bool:
    return any(one.is_text and one.name == shape for one in traits.shapes)


def event_kinds(traits: Traits) -> list[str]:
    return list(dict.fromkeys(kind for shape in traits.shapes for kind in shape.events))


def lacks(traits: Traits, action: str, parameter: str) -> bool:
    return parameter in traits.lacks or f"{action}.{parameter}" in traits.lacks
