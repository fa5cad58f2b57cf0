"""Keeps what this library sets up for the whole process out of the processes that an agent starts."""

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
    """A worker of `multiprocessing` that is not forked begins by running the main script, under this name."""
    frames = (frame for frame, _ in traceback.walk_stack(None) if frame.f_code.co_name == "<module>")
    return any(frame.f_globals.get("__name__") == "__mp_main__" for frame in frames)


def _before_fork() -> None:
    # Python drops a signal that its handler catches while a child starts, and a pool then waits for ever.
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
