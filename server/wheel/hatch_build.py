"""Adds the compiled programs to the wheel. scripts/build-wheels says where they are, and for which platform."""

import os
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PROGRAMS = ["arena", "manual-agent", "mcts-agent", "minimax-agent", "random-agent"]


class AddPrograms(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if "WHEEL_PROGRAMS" not in os.environ:
            raise SystemExit("Build this wheel with scripts/build-wheels.")
        folder, platform = Path(os.environ["WHEEL_PROGRAMS"]), os.environ["WHEEL_PLATFORM"]
        files = [name + (".exe" if platform.startswith("win") else "") for name in PROGRAMS]
        build_data["shared_scripts"] = {str(folder / file): file for file in files}
        build_data["tag"] = f"py3-none-{platform}"
        build_data["pure_python"] = False
        # Exact, because the arena runs the library's private host of games.
        build_data["dependencies"] = [f"{name}=={self.metadata.version}" for name in ["board-arena", "board-arena-gym"]]
