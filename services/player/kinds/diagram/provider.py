"""Diagrams as a `KindPlayer`."""

from collections.abc import Callable
from pathlib import Path

from practonaut.base.messages import plain
from practonaut.client.owner import Owner
from practonaut.client.replies import Json
from practonaut.history.parts import parts_of, patch_json
from practonaut.kinds import APPS
from practonaut.kinds.diagram.actions import Parameter, name_and_params, offered
from practonaut.kinds.diagram.apps import app_named, items_of
from practonaut.kinds.diagram.board.items import board_of
from practonaut.kinds.diagram.board.schematic import schematic
from practonaut.kinds.diagram.goals import describe
from practonaut.kinds.diagram.goals.catalogue import catalogue_for
from practonaut.kinds.diagram.tools.replies import board_json
from practonaut.kinds.diagram.traits import app_folder, event_kinds, traits_of
from practonaut.services.player.create.drafts import Drafts
from practonaut.services.player.kinds.contract import Calls
from practonaut.services.player.kinds.diagram.create.calls import DrawingCalls
from practonaut.services.player.kinds.diagram.create.provider import DiagramCreate
from practonaut.services.player.kinds.diagram.failures import TRANSLATIONS
from practonaut.v1.action_pb2 import Param
from practonaut.v1.history_pb2 import MODEL_ONLY, Entry
from practonaut.v1.host_pb2 import Record
from practonaut.v1.traits_pb2 import Traits
from practonaut.v1.world_pb2 import World

_PREVIEW_PIXELS = 700


class DiagramPlayer:
    """Gives the page each document twice: as parts for the editor, and as a board for words."""

    translations = TRANSLATIONS
    create = DiagramCreate()

    def static_folders(self) -> dict[str, Path]:
        return {app: app_folder(app) / "dist" for app in APPS}

    def preview(self, app: str, world: Callable[[], World]) -> str:
        board = board_of(items_of(app, world().document).values())
        return schematic(board, largest=_PREVIEW_PIXELS).svg()

    def start_json(self, record: Record, language: str) -> Json:
        world = record.world
        start = record.history.start
        traits = traits_of(world.app)
        parts = parts_of(start.parts)
        board = app_named(world.app).read(parts)
        return {
            "conditions": [*map(plain, describe(world.goal, board, language))],
            "terms": _terms(traits, language),
            "canUndo": True,
            "board": board_json(board),
            "parts": parts,
            # With no engine, the page has the app load the start itself.
            "document": world.document.decode() if start.mode == MODEL_ONLY else None,
            "actions": {
                name: [_parameter(one, traits) for one in offered(name, traits)]
                for name in traits.actions
            },
        }

    def entry_json(self, entry: Entry) -> Json:
        name, params = name_and_params(entry.action)
        action = {"name": name, "params": params, "created": entry.created, "seed": entry.revision}
        return {
            "action": action if name else None,
            "put": board_json(entry.diff.put),
            "removed": [*entry.diff.removed],
            "patch": patch_json(entry.patch),
        }

    def calls(self, owner: Owner, drafts: Drafts) -> Calls:
        drawings = DrawingCalls(owner, drafts)
        return {
            "begin_from": drawings.begin_from,
            "begin_from_two": drawings.begin_from_two,
            "take_document": drawings.take_document,
        }


def _terms(traits: Traits, language: str) -> dict[str, str]:
    """A board gives its colours by value, so each shade has its colour's word too."""
    catalogue = catalogue_for(language)
    shades = {shade: catalogue.word(one.name) for one in traits.palette for shade in one.shades}
    return {**catalogue.words, **shades}


def _parameter(parameter: Parameter, traits: Traits) -> Json:
    colours = [colour.name for colour in traits.palette]
    by_kind = {
        Param.SHAPE: [shape.name for shape in traits.shapes],
        Param.EVENT: event_kinds(traits),
        Param.STROKE: colours,
        Param.FILL: colours,
    }
    return {
        "name": parameter.name,
        "kind": Param.Kind.Name(parameter.kind).lower(),
        "required": parameter.required,
        "isList": parameter.is_list,
        "choices": by_kind.get(parameter.kind, [*parameter.choices]),
    }
