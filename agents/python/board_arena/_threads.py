"""Connects the caller's event loop to the thread that runs the session."""

import asyncio
import inspect
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from ._children import undoing_in_children


async def in_thread(work: Callable[[], None]) -> None:
    """Like `asyncio.to_thread`, but the program can exit without waiting for the work to end."""
    loop, done = asyncio.get_running_loop(), asyncio.Event()
    errors: list[BaseException] = []

    def run() -> None:
        try:
            with undoing_in_children(_stop_being_a_daemon):
                work()
        except BaseException as error:
            errors.append(error)
        with suppress(RuntimeError):  # the loop has closed, so nobody waits
            loop.call_soon_threadsafe(done.set)

    threading.Thread(target=run, name="board-arena", daemon=True).start()
    await done.wait()
    if errors:
        raise errors[0]


def _stop_being_a_daemon() -> None:
    """The thread that forks becomes the child's main thread. If it is a daemon, its new threads are daemons too."""
    vars(threading.current_thread())["_daemonic"] = False


def resolve(result: object, loop: asyncio.AbstractEventLoop) -> object:
    """Returns the result of a call. If the function was an `async def`, first awaits the result on `loop`."""

    async def wait(awaitable: Awaitable[object]) -> object:
        return await awaitable

    return asyncio.run_coroutine_threadsafe(wait(result), loop).result() if inspect.isawaitable(result) else result


@contextmanager
def interruptible() -> Iterator[None]:
    """Makes Ctrl-C and SIGTERM raise even while the event loop is blocked. Keeps a program's own handlers."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    # The handler of `asyncio.run` only cancels a task. Code that never awaits does not notice that.
    if on_main_thread and inspect.getmodule(getattr(signal.getsignal(signal.SIGINT), "func", None)) is asyncio.runners:
        signal.signal(signal.SIGINT, signal.default_int_handler)
    if not on_main_thread or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return
    signal.signal(signal.SIGTERM, _exit)
    try:
        with undoing_in_children(_restore_sigterm):
            yield
    finally:
        _restore_sigterm()


def _exit(number: int, _frame: object) -> None:
    sys.exit(128 + number)


def _restore_sigterm() -> None:
    if signal.getsignal(signal.SIGTERM) is _exit:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
