"""Asks the checker's code for a verdict, with no service running."""

from practonaut.services.checker.kinds import judge_of


def verdict_on_file(world, document, *, every_error=False):
    return judge_of(world).verdict_on_file(document, every_error=every_error)
