"""Describes an exception to the author of a game, without the frames of the host."""

import traceback
from pathlib import Path
from types import FrameType

from .._types import ArenaError, Message

PACKAGE = Path(__file__).parents[1]

ONE_FILE = ". Install it, or if it is your own module, put its code into the game's file: the rules must be one file"


def describe_failure(error: BaseException) -> Message:
    """An `ArenaError` is our own message, which needs no traceback but that of its cause."""
    if isinstance(error, ArenaError):
        return (describe_failure(error.__cause__) if error.__cause__ else {}) | {"error": str(error)}
    details = traceback.TracebackException.from_exception(error)
    details.stack = _without_ours(details.stack)
    message = list(details.format_exception_only())[-1].strip()
    if isinstance(error, SyntaxError) and error.filename:
        message += f" ({Path(error.filename).name}, line {error.lineno})"
    elif details.stack:
        message += f" ({Path(details.stack[-1].filename).name}, line {details.stack[-1].lineno})"
    if isinstance(error, ModuleNotFoundError):
        message += ONE_FILE
    return {"error": message, "traceback": "".join(details.format())}


def describe_refusal(error: ValueError) -> str:
    """`__init__` refuses options with a `ValueError`. One that is not raised on purpose gets its line."""
    last = traceback.extract_tb(error.__traceback__)[-1]
    return str(error) if (last.line or "").startswith("raise") else str(describe_failure(error)["error"])


def own_frames(frame: FrameType) -> str:
    return "".join(_without_ours(traceback.extract_stack(frame)).format())


def _without_ours(stack: traceback.StackSummary) -> traceback.StackSummary:
    def is_ours(file: str) -> bool:
        return file == "<string>" or Path(file).parent in (PACKAGE, PACKAGE / "_host")

    return traceback.StackSummary.from_list([frame for frame in stack if not is_ours(frame.filename)])
