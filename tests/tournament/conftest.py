import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "runner"))

from course import Course


@pytest.fixture
def course(tmp_path, tmp_path_factory):
    """Every test that uses it also fails where a process outlives the arena."""
    course = Course(tmp_path, tmp_path_factory.mktemp("t"))
    yield course
    course.clear()
