"""Asks the checker's code for a verdict, with no service running."""

import re

from practonaut.services.checker.kinds import judge_of


def verdict_on_file(world, document, *, every_error=False):
    return judge_of(world).verdict_on_file(document, every_error=every_error)


def with_last_route(model, points):
    """The BPMN model as a file, with its last flow led through these points."""
    route = re.findall(r"(?:\s*<di:waypoint[^>]*>)+", model)[-1]
    drawn = "".join(f'<di:waypoint x="{x}" y="{y}"/>' for x, y in points)
    return model.replace(route, drawn).encode()
