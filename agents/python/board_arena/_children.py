"""Makes sure that an agent's child processes do not inherit this library's process-wide settings."""

import os
import signal
import threading
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_undoings: list[Callable[[], None]] = []
_forking = threading.local()


def undo_in_children(undo: Callable[[], None]) -> None:
    """Each forked child calls `undo` before anything else."""
    _undoings.append(undo)


@contextmanager
def undoing_in_children(undo: Callable[[], None]) -> Iterator[None]:
    """The same, for children that are forked inside the `with` block."""
    undo_in_children(undo)
    try:
        yield
    finally:
        if undo in _undoings:
            _undoings.remove(undo)


def is_worker_importing_main() -> bool:
    """If a `multiprocessing` worker is not forked, it first runs the main script, with the name `__mp_main__`."""
    frames = (frame for frame, _ in traceback.walk_stack(None) if frame.f_code.co_name == "<module>")
    return any(frame.f_globals.get("__name__") == "__mp_main__" for frame in frames)


def _before_fork() -> None:
    # If a signal handler is set, Python loses a signal that arrives while a child starts. A pool then waits forever.
    _forking.mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])


def _after_fork() -> None:
    signal.pthread_sigmask(signal.SIG_SETMASK, _forking.mask)


def _after_fork_in_child() -> None:
    try:
        while _undoings:
            _undoings.pop()()
    finally:
        _after_fork()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_before_fork, after_in_parent=_after_fork, after_in_child=_after_fork_in_child)
