"""Generated families. Each builder is made from its solution, and its goal states only rules."""

from importlib import import_module

from practonaut.kinds.diagram.families.builder import TaskBuilder
from practonaut.v1.world_pb2 import World
from practonaut.worlds.formats import Oracle


def generate(task: str, seed: int, language: str) -> tuple[World, Oracle]:
    family, _, size = task.partition("/")[2].rpartition("-")
    builder = TaskBuilder(task, family, int(size), seed, language)
    import_module(f"{__name__}.{family}").make(builder)
    return builder.world(), builder.oracle()
