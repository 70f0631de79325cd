"""Keeps what a task hides out of `report.json`, which people share."""

from practonaut.client.replies import Json, verdict_json
from practonaut.v1.verdict_pb2 import Verdict
from practonaut.v1.world_pb2 import World


def reported_verdict(verdict: Verdict, world: World) -> Json:
    """The sentences of hidden conditions, and of their errors, would give the answer away."""
    if not world.hide_conditions:
        return verdict_json(verdict)
    shown = Verdict()
    shown.CopyFrom(verdict)
    for finding in shown.conditions:
        finding.text = finding.formal = finding.id
    for error in shown.errors:
        error.text = f"{error.kind} in {error.condition}"
    return verdict_json(shown)
