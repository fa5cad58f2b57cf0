import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parent.parent / "runner"))
sys.path.insert(0, str(Path(__file__).parent.parent / "tournament"))
sys.path.insert(0, str(Path(__file__).parent.parent / "games"))

from leagues import League, OrdinaryLeague
from processes import BIN
from sandboxes import needs_sandbox


@pytest.fixture(scope="session")
def new_league(tmp_path_factory):
    """Makes a league's folder, for a `with` block that fails where a process outlives the league."""
    if needs_sandbox.args[0]:
        pytest.skip(needs_sandbox.kwargs["reason"])
    return lambda: League(tmp_path_factory.mktemp("league"), tmp_path_factory.mktemp("t"))


@pytest.fixture
def league(new_league):
    with new_league() as league:
        yield league


@pytest.fixture
def ordinary_league(new_league):
    """One that is not run by root, who can read any file."""
    if os.getuid() != 0:
        with new_league() as league:
            yield league
        return
    if not (shutil.which("setpriv") and shutil.which("python3", path="/usr/bin")):
        pytest.skip("as root, it needs setpriv and the system's Python")
    with tempfile.TemporaryDirectory() as name:
        top = Path(name)
        top.chmod(0o755)
        shutil.copy(BIN / "arena", top)
        for folder in ("home/league", "t"):
            (top / folder).mkdir(parents=True)
        with OrdinaryLeague(top) as league:
            yield league
