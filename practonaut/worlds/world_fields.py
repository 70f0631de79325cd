"""Copies into a world those fields of `world.json` that every kind of app has."""

from collections.abc import Mapping
from typing import Any

from practonaut.v1.world_pb2 import Budget, World
from practonaut.worlds.formats import WorldFile
from practonaut.worlds.variants import filled_in


def add_wording_and_terms(
    world: World, file: WorldFile, id: str, language: Any, labels: Mapping[str, str]
) -> None:
    """`world` holds only its start and its goal so far."""
    wording = file.translations.get(language, file)
    world.MergeFrom(
        World(
            task=id,
            title=wording.title,
            app=file.app,
            level=file.level,
            language=language,
            prompt=filled_in(wording.prompt, labels),
            budget=Budget(**file.budget.model_dump()),
            blind_checks=file.blind_checks,
            hide_conditions=file.hide_conditions,
        )
    )
    # With checks to spare, an agent could try one guess after another.
    if world.hide_conditions and "checks" not in file.budget.model_fields_set:
        world.budget.checks = 0
