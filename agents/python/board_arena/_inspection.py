"""What a game's class and its source code say about it."""

import ast
import hashlib
import linecache
import re
import sys
import unicodedata
from functools import cache
from pathlib import Path

from ._game import Game

SHIPPED_PACKAGE = "board_arena.games"


def name_of(kind: type[Game]) -> str:
    """Returns the class's `name`, or else a name made from that of its file."""
    if isinstance(own := getattr(kind, "name", None), str):
        return own
    letters = unicodedata.normalize("NFKD", Path(_file_of(kind) or kind.__name__).stem).encode("ascii", "ignore")
    return "-".join(re.findall(r"[a-z0-9]+", letters.decode().lower()))


def digest_of(kind: type[Game]) -> str:
    """Tells different rules apart. Line endings and the encoding do not matter, and our own games keep their rules."""
    if isinstance(stated := vars(kind).get("_digest"), str):  # a generated class has no source
        return stated
    is_shipped = kind.__module__.startswith(SHIPPED_PACKAGE)
    return hashlib.sha256((kind.__module__ if is_shipped else _source_of(kind)).encode()).hexdigest()[:16]


def has_chance(kind: type[Game]) -> bool:
    """Whether the source uses a game's `random`. Playing games to find out would miss a rare event."""
    for base in own_classes(kind):
        if isinstance(stated := vars(base).get("_chance"), bool):  # a generated class has no source
            return stated
        if _uses_random(_source_of(base)):
            return True
    return False


def seats_of(kind: type[Game]) -> range:
    return range(1, kind.seats + 1)


def is_scored(kind: type[Game]) -> bool:
    """Whether the size of a payoff matters, and not only who has more."""
    return kind.seats == 1 or kind.ranked_by == "score"


def own_classes(kind: type[Game]) -> list[type[Game]]:
    """Returns the class, and those of its base classes that are games too."""
    return [base for base in kind.__mro__ if issubclass(base, Game) and base is not Game]


@cache
def _uses_random(source: str) -> bool:
    """`rng.random()` and `np.random` do not count, since a game's `random` is never called, and a game is no module."""
    nodes = list(ast.walk(ast.parse(source)))
    called = {node.func for node in nodes if isinstance(node, ast.Call)}
    modules = {node.asname or node.name for node in nodes if isinstance(node, ast.alias)}
    uses = (node for node in nodes if isinstance(node, ast.Attribute) and node.attr == "random" and node not in called)
    return any(ast.unparse(use.value) not in modules for use in uses)


def _file_of(kind: type[Game]) -> str:
    return getattr(sys.modules.get(kind.__module__), "__file__", None) or ""


def _source_of(kind: type[Game]) -> str:
    return "".join(linecache.getlines(_file_of(kind))).strip()
