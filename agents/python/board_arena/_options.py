"""A game's options, which are the keyword arguments of its `__init__`."""

import inspect
import json
import math
import typing
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ._types import ArenaError

KINDS = {bool: "true or false", int: "a whole number", float: "a number", str: "a text", Path: "a path"}


class BadOptions(ValueError):
    """The user has chosen options that the game does not accept."""


class Option(NamedTuple):
    name: str
    kind: type
    default: Any
    choices: tuple[Any, ...]
    """The values of a `bool` or a `Literal`, which are the options that visitors may set."""

    def read(self, value: Any) -> Any:
        """Returns a value from JSON, from TOML or from the command line as `__init__` takes it."""
        if value is None and self.default is None:
            return None
        if self.choices:
            for choice in self.choices:
                if _same(choice, value):
                    return choice
            allowed = ", ".join(json.dumps(choice) for choice in self.choices)
            raise BadOptions(f"{self.name} must be one of {allowed}, not {json.dumps(value)}")
        is_number = type(value) in (int, float) and math.isfinite(value)
        if self.kind in (str, Path) and (is_number or isinstance(value, str)):
            return self.kind(str(value))
        if is_number and (self.kind is float or value % 1 == 0):
            return self.kind(value)
        raise BadOptions(f"{self.name} must be {KINDS[self.kind]}, not {json.dumps(value)}")


def options_of(kind: type) -> dict[str, Option]:
    parameters = inspect.signature(kind, eval_str=True).parameters.values()
    return {one.name: _option(one) for one in parameters if one.kind in (one.POSITIONAL_OR_KEYWORD, one.KEYWORD_ONLY)}


def as_arguments(kind: type, given: Mapping[str, Any]) -> dict[str, Any]:
    """Returns a value for every option: the given one, or else the default."""
    options = options_of(kind)
    for name in given:
        if name not in options:
            raise BadOptions(f"there is no option {name!r}; the game has {', '.join(options) or 'none'}")
    for name, option in options.items():
        if name not in given and option.default is inspect.Parameter.empty:
            raise BadOptions(f"the option {name} has no default, so it needs a value")
    return {name: option.read(given[name]) if name in given else option.default for name, option in options.items()}


def _option(parameter: inspect.Parameter) -> Option:
    name, default = parameter.name, parameter.default
    kind = parameter.annotation
    if kind is parameter.empty:
        kind = Path if isinstance(default, Path) else type(default)
    if typing.get_origin(kind) is not Literal and type(None) in typing.get_args(kind):
        kind = next(part for part in typing.get_args(kind) if part is not type(None))
    if typing.get_origin(kind) is Literal:
        return Option(name, object, default, typing.get_args(kind))
    if name in ("board", "current_turn"):
        raise ArenaError(
            f"each argument of __init__ is an option, and {name} cannot be one. In a dataclass, use field(init=False)"
        )
    if kind not in KINDS:
        raise ArenaError(
            f"the argument {name} of __init__ is an option of the game, so it must be a bool, int, float, str, Literal "
            f"or Path. Give it a type and a default, as in `{name}: int = 8`"
        )
    if kind is Path and isinstance(default, str):
        default = Path(default)
    return Option(name, kind, default, (False, True) if kind is bool else ())


def _same(choice: object, value: object) -> bool:
    """The command line gives the text `True` for a truth value, and the number 7 for the text "7"."""
    if isinstance(choice, bool) or isinstance(value, bool):
        return str(choice).lower() == str(value).lower()
    return choice == value or str(choice) == str(value)
