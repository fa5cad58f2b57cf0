"""Connects an event loop and the signals to the thread that runs the session."""

import asyncio
import inspect
import signal
import sys
import threading
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from typing import Any

from ._children import undoing_in_children

USUAL_HANDLERS: dict[int, Any] = {signal.SIGINT: signal.default_int_handler, signal.SIGTERM: signal.SIG_DFL}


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


@contextmanager
def as_daemon() -> Iterator[None]:
    """Threads that this thread starts become daemons, as under `in_thread`. So they do not keep the program running."""
    thread = vars(threading.current_thread())
    was_daemon, thread["_daemonic"] = thread["_daemonic"], True
    try:
        with undoing_in_children(_stop_being_a_daemon):
            yield
    finally:
        thread["_daemonic"] = was_daemon


@contextmanager
def loop_in_thread() -> Iterator[asyncio.AbstractEventLoop]:
    """Runs an event loop on another thread, so that this thread can block, or call `asyncio.run`."""
    started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Event]] = Future()

    async def run() -> None:
        _stop_being_a_daemon()  # the program waits for threads that an `async def` starts, as on the main thread
        started.set_result((asyncio.get_running_loop(), done := asyncio.Event()))
        await done.wait()

    threading.Thread(target=asyncio.run, args=[run()], name="board-arena", daemon=True).start()
    loop, done = started.result()
    try:
        yield loop
    finally:
        with suppress(RuntimeError):  # `sys.exit` in a task has closed the loop
            loop.call_soon_threadsafe(done.set)


def resolve(result: object, loop: asyncio.AbstractEventLoop | None) -> object:
    """Returns the result of a call. If the function was an `async def`, first awaits it, on `loop` or on a new one."""

    async def wait(awaitable: Awaitable[object]) -> object:
        return await awaitable

    if not inspect.isawaitable(result):
        return result
    if loop:
        return asyncio.run_coroutine_threadsafe(wait(result), loop).result()
    if not _has_running_loop():
        return asyncio.run(wait(result))
    with loop_in_thread() as other:  # in a notebook, for example
        return resolve(result, other)


def _has_running_loop() -> bool:
    with suppress(RuntimeError):
        return asyncio.get_running_loop().is_running()
    return False


@contextmanager
def stopping_on_signals() -> Iterator[Callable[[], None]]:
    """Makes Ctrl-C and SIGTERM raise. Gives a function that raises again, since an agent's `except:` may catch that."""
    stops: list[BaseException] = []

    def stop(number: int, _frame: object) -> None:
        stops.append(KeyboardInterrupt() if number == signal.SIGINT else SystemExit(128 + number))
        check()

    def check() -> None:
        if stops:
            raise stops[0]

    def restore() -> None:
        for number, handler in USUAL_HANDLERS.items():
            if signal.getsignal(number) is stop:
                signal.signal(number, handler)

    for number, handler in USUAL_HANDLERS.items():
        if signal.getsignal(number) == handler and threading.current_thread() is threading.main_thread():
            signal.signal(number, stop)
    try:
        with undoing_in_children(restore):
            yield check
    finally:
        restore()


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
