import os
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "runner"))
sys.path.insert(0, str(Path(__file__).parent.parent / "tournament"))

from course import Course


@pytest.fixture(autouse=True)
def python_with_the_library(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]))
    monkeypatch.delenv("ARENA_PYTHON", raising=False)


@pytest.fixture
def desk(tmp_path, tmp_path_factory):
    """Every test that uses it also fails where a process outlives the arena."""
    desk = Course(tmp_path, tmp_path_factory.mktemp("t"))
    yield desk
    desk.clear()
