"""Generated families of tasks. Each is built from its solution, and its goal states only rules."""

from practonaut.kinds.diagram.families import pack, repair, untangle
from practonaut.kinds.diagram.families.builder import TaskBuilder
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Oracle

GENERATORS = {"untangle": untangle.make, "pack": pack.make, "repair": repair.make}


def generate(task: str, family: str, size: int, seed: int, language: str) -> tuple[World, Oracle]:
    builder = TaskBuilder(task, family, size, seed, language)
    GENERATORS[family](builder)
    return builder.world(), builder.oracle()
