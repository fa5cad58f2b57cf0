"""Makes an agent's report valid, because the referee refuses a move that has an invalid `info`."""

import json
import logging
import sys
from collections.abc import Mapping
from typing import Any

from ._actions import plain
from ._text import notation
from ._types import Message

MAX_BYTES = 16 * 1024
MAX_DEPTH = 32

log = logging.getLogger(__package__)


def encode(message: object) -> bytes:
    """Returns the JSON that we send. The referee measures the size of the same bytes."""
    return json.dumps(message, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def sendable(info: Mapping[str, Any], state: Message) -> object:
    """Returns `info` with only JSON values, or a note that says why it cannot be sent."""
    if isinstance(values := info.get("values"), Mapping):
        info = {**info, "values": {notation(state, action): value for action, value in values.items()}}
    try:
        result = _json_value(info, depth=1)
        if (size := len(encode(result))) > MAX_BYTES:
            raise ValueError(f"it has {size} bytes, and the limit is {MAX_BYTES}")
    except ValueError as cause:
        log.warning("The report was not sent: %s", cause)
        return {"note": f"The report was not sent: {cause}"}
    return result


def _json_value(value: object, depth: int) -> object:
    value = plain(value)
    if isinstance(value, Mapping | list | tuple) and depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} levels deep")
    match value:
        case Mapping():
            entries = ((str(key), _json_value(item, depth + 1)) for key, item in value.items())
            return {key: item for key, item in entries if item is not None}
        case list() | tuple():
            return [_json_value(item, depth + 1) for item in value]
        case int() | float():
            return value if abs(value) <= sys.float_info.max else None
        case None:
            return None
        case _:
            return str(value)
