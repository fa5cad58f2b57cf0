"""Between the caller's event loop, and the thread in which the session runs."""

import asyncio
import inspect
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress

from ._children import undoing_in_children


async def in_thread(work: Callable[[], None]) -> None:
    """As `asyncio.to_thread`, but a program that is stopped does not wait for the work to end."""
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
    """A child's main thread is the one that forked. As a daemon, it would make daemons of all the child's threads."""
    vars(threading.current_thread())["_daemonic"] = False


def resolve(result: object, loop: asyncio.AbstractEventLoop) -> object:
    """What a call gave, which is first awaited on `loop` if it was an `async def`."""

    async def wait(awaitable: Awaitable[object]) -> object:
        return await awaitable

    return asyncio.run_coroutine_threadsafe(wait(result), loop).result() if inspect.isawaitable(result) else result


@contextmanager
def interruptible() -> Iterator[None]:
    """Makes Ctrl-C and SIGTERM raise even while the event loop is blocked. A program's own handlers stay."""
    on_main_thread = threading.current_thread() is threading.main_thread()
    # The handler of `asyncio.run` only cancels a task, which code that never awaits does not notice.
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
