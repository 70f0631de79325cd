"""Has every install run `build.py`, so that no generated file is committed."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build = runpy.run_path(str(Path(self.root) / "scripts" / "build.py"))
        build["generate_protos"]()
        build["stamp_build"]()
        build["bundle_pages"]()
