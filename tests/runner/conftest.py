import pytest
from desk import Desk


@pytest.fixture
def desk(tmp_path):
    """Every test that uses it also fails where a process outlives the arena."""
    desk = Desk(tmp_path)
    yield desk
    desk.clear()
