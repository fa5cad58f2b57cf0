"""Converts the return value of `deliberate` to a message."""

import json
import reprlib
from contextlib import suppress
from typing import Any

from ._types import PASS, RESIGN, ArenaError, Message

# The `action_fields` of a game whose actions are names.
NAMED_FIELDS = ["move"]


class ActionList(list[Any]):
    """An action such as `[x, y]`. It also equals `(x, y)`, so `(3, 2) in valid_actions` gives the right answer."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return list.__eq__(self, list(other) if isinstance(other, tuple) else other)

    def __ne__(self, other: object) -> bool:
        return list.__ne__(self, list(other) if isinstance(other, tuple) else other)


def equal_to_tuples(action: object) -> object:
    return ActionList(action) if isinstance(action, list) else action


def plain(value: object) -> object:
    """Converts numbers and arrays of NumPy and similar libraries to Python numbers and lists."""
    return value.tolist() if hasattr(value, "tolist") else value


def numbers_of(action: object) -> list[int] | None:
    """Returns the whole numbers in an action, or None if it contains anything else."""
    action = plain(action)
    numbers = []
    for part in map(plain, action if isinstance(action, list | tuple) else [action]):
        if isinstance(part, bool) or not isinstance(part, int | float) or part % 1 != 0:
            return None
        numbers.append(int(part))
    return numbers


def name_if_written(state: Message, action: object) -> object:
    """Some games write `valid_actions` in their own way, such as `[x, y]`. For one of those, this returns its name."""
    if names := state.get("arena", {}).get("actions"):
        with suppress(TypeError, ValueError):
            # As JSON, a tuple or an array is a list.
            return names[state["valid_actions"].index(json.loads(json.dumps(action, default=plain)))]
    return action


def request(action: object, fields: list[str], state: Message) -> Message:
    """Returns the message for an action. The referee checks whether a move is legal, because it can say why not."""
    if fields == NAMED_FIELDS and isinstance(name := name_if_written(state, action), str | int) and name != RESIGN:
        return {"action": "move", "move": str(name), "turn_id": state["turn_id"]}
    if isinstance(action, str) and action in (PASS, RESIGN):
        return {"action": action, "turn_id": state["turn_id"]}
    numbers = numbers_of(action)
    if fields != NAMED_FIELDS and numbers is not None and len(numbers) == len(fields):
        return {"action": "move", **dict(zip(fields, numbers, strict=True)), "turn_id": state["turn_id"]}

    others = "PASS or RESIGN" if state.get("can_pass") else "RESIGN"
    hint = " Is a `return` missing?" if action is None else ""
    raise ArenaError(
        f"deliberate returned {reprlib.repr(action)}, which is not an action in {state['game']}. Return one of "
        f"valid_actions ({', '.join(fields)}), such as {state['valid_actions'][0]!r}, or {others}.{hint}"
    )
