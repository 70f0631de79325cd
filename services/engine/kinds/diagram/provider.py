"""Diagram editors as an `EngineKind`."""

from pathlib import Path
from typing import Any

from practonaut.base.messages import plain
from practonaut.kinds.diagram.actions import name_and_params
from practonaut.kinds.diagram.traits import app_folder
from practonaut.v1.engine_pb2 import Job, Perform


class DiagramEngine:
    """`page/workbench.ts` runs the commands that are made here."""

    def page_folder(self, app: str) -> Path:
        return app_folder(app) / "dist"

    def command_for(self, job: Job) -> dict[str, Any]:
        match job.WhichOneof("kind"):
            case "perform":
                return {"perform": _action_json(job.perform)}
            case "load":
                return {"load": job.load.decode(errors="replace")}
            case "export":
                return {"export": job.export}
        return {"drop": True}


def _action_json(perform: Perform) -> dict[str, Any]:
    name, params = name_and_params(perform.action)
    if perform.action.HasField("arrangement"):
        params["arrangement"] = plain(perform.action.arrangement)
    return {"name": name, "params": params, "created": perform.created, "seed": perform.seed}
