"""The JSON lines to and from the arena, which the rules cannot disturb."""

import json
import os
import sys
import threading
import time
from collections.abc import Iterator
from typing import Any

from .._types import ArenaError, Message
from .failures import own_frames

# The arena gives up after 10 s of silence.
STUCK_SECONDS = 8
HEARTBEAT_SECONDS = 1

JSON_ADVICE = "Use only lists, dicts, strings, finite numbers, IntEnum and None"
BOARD = "view['board']"
BOARD_ADVICE = ". The view has your attribute board; if that is not a list of rows, give it another name"


class Lines:
    def __init__(self, keeps_prints: bool) -> None:
        """Takes over the standard input and output. A `print` then goes to the standard error, or nowhere."""
        self._input, self._output = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
        nowhere = os.open(os.devnull, os.O_RDWR)
        os.dup2(nowhere, 0)
        os.dup2(2 if keeps_prints else nowhere, 1)
        if keeps_prints:
            sys.stdout = sys.stderr
        self._silent_since: float | None = None
        threading.Thread(target=self._watch, daemon=True).start()

    def __iter__(self) -> Iterator[Message]:
        for line in self._input:
            self._silent_since = time.monotonic()
            yield _DECODER.raw_decode(line.decode())[0]
            self._silent_since = None

    def send(self, reply: Message) -> None:
        self._output.write(encode(reply).encode(errors="replace") + b"\n")
        self._output.flush()

    def show_life(self) -> None:
        """Call this often during long work, so that the arena can tell it from rules that are stuck."""
        if time.monotonic() > (self._silent_since or 0) + HEARTBEAT_SECONDS:
            self._silent_since = time.monotonic()
            self.send({"working": True})

    def _watch(self) -> None:
        """Prints where the rules are stuck, shortly before the arena kills this process."""
        reported = None
        while True:
            time.sleep(0.5)
            if (since := self._silent_since) and since != reported and time.monotonic() > since + STUCK_SECONDS:
                reported, frame = since, sys._current_frames()[threading.main_thread().ident or 0]
                print(f"The rules are stuck here:\n{own_frames(frame)}", end="", file=sys.stderr, flush=True)


def _plain(value: Any) -> object:
    if hasattr(value, "tolist"):  # an array or a number of NumPy
        return value.tolist()
    raise TypeError(f"it is of the type {type(value).__name__}")


_DECODER = json.JSONDecoder()
_ENCODER = json.JSONEncoder(
    ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":"), default=_plain
)


def encode(reply: Message) -> str:
    try:
        return _ENCODER.encode(reply)
    except (TypeError, ValueError, RecursionError):
        raise ArenaError(_why_not_json(reply, "", depth=0)) from None


def _why_not_json(value: object, path: str, depth: int) -> str | None:
    """Names the innermost part that cannot be written."""
    try:
        _ENCODER.encode(value)
        return None
    except (TypeError, ValueError, RecursionError) as error:
        parts = (
            value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list | tuple) else ()
        )
        causes = (_why_not_json(part, f"{path}[{key!r}]" if path else str(key), depth + 1) for key, part in parts)
        inner = next(filter(None, causes), None) if depth < 4 else None
        return inner or f"{path} is not JSON: {error}. {JSON_ADVICE}{BOARD_ADVICE if path.startswith(BOARD) else ''}"
