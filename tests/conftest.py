import itertools
import signal
import sys
import textwrap
from contextlib import ExitStack, closing

import pytest
from processes import BIN, Arena, Process
from sockets import Client, Relay
from websockets.sync.client import connect


def pytest_sessionstart():
    if not (BIN / "arena").exists():
        raise pytest.UsageError(f"there is no arena in {BIN}: run `cargo build`, or set ARENA_BIN_DIR")
    # A shell's background job ignores Ctrl-C, and would pass that on to the programs under test.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def cleanup():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(cleanup):
    """Starts a program, which ends with the test."""

    def start(*command, **settings):
        process = Process(command, **settings)
        cleanup.callback(process.kill)
        return process

    return start


@pytest.fixture
def serve(start, tmp_path):
    numbers = itertools.count()
    return lambda *flags: Arena(start, tmp_path / f"{next(numbers)}.db", flags)


@pytest.fixture
def arena(serve):
    return serve()


@pytest.fixture
def join(cleanup):
    """Connects a bare client."""

    def join(url, client="agent", **hello):
        websocket = cleanup.enter_context(connect(url, proxy=None, max_queue=None, ping_interval=None))
        return Client(websocket, {"client": client, **hello})

    return join


@pytest.fixture
def relay(cleanup):
    return cleanup.enter_context(closing(Relay()))


@pytest.fixture
def script(start, tmp_path):
    """Runs Python source as `my_agent.py`."""

    def script(source, *flags, **settings):
        path = tmp_path / "my_agent.py"
        path.write_text(textwrap.dedent(source), encoding="utf-8")
        return start(sys.executable, path, *flags, **settings)

    return script
