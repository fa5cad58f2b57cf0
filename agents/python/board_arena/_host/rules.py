"""A game's class as the arena has loaded it, and the games that are being played with it."""

import base64
import hashlib
import inspect
import re
from collections import OrderedDict
from pathlib import Path
from typing import Any

from .._game import CHANCE, Game, UncopiedRandom
from .._inspection import digest_of, has_chance, is_scored, name_of, own_classes
from .._loading import game_in_file, openspiel_game, shipped_game
from .._options import BadOptions, as_arguments, options_of
from .._types import ArenaError, Message
from .failures import describe_refusal
from .other_language import game_behind
from .traits import check_class, check_instance

# A game that is no longer kept is replayed from its moves, so this limits only the memory.
MOST_KEPT = 4096

# Systems and editors leave such files in a folder that somebody only looks at.
LITTER = re.compile(r"\..*|.*~|__pycache__|__MACOSX|Thumbs\.db|desktop\.ini", re.IGNORECASE)


class Playing:
    """One game. Its chance follows from its seed, and what `__init__` draws follows from the part before a hyphen."""

    def __init__(self, kind: type[Game], arguments: dict[str, Any], seed: str) -> None:
        self.game, self.moves = kind.__new__(kind), ""
        self.notes: dict[str, Any] = {}
        self.random = UncopiedRandom(seed.partition("-")[0])
        self.take_chance()
        try:
            kind.__init__(self.game, **arguments)
        except ValueError as error:
            raise BadOptions(describe_refusal(error)) from None
        check_instance(self.game)
        self.random.seed(f"moves of {seed}")

    def take_chance(self) -> None:
        CHANCE.refereed, CHANCE.for_refereed = self.game, self.random

    def advance(self, moves: str) -> None:
        """Plays on to these moves, which begin with those that it has."""
        for action in moves[len(self.moves) :].split():
            returned = self.game.apply(action)  # type: ignore[func-returns-value]
            if returned is not self.game and isinstance(returned, Game):
                raise ArenaError("apply returns a new position, but it must change self")
        self.moves = moves


class Rules:
    def __init__(self, kind: type[Game], paths: dict[str, Path], about: Message) -> None:
        self.kind, self.about = kind, about
        self._paths = paths
        self._kept: OrderedDict[int, Playing] = OrderedDict()

    @classmethod
    def load(cls, request: Message) -> "Rules":
        if "command" in request:
            return cls(game_behind(request["command"], request["options"]), {}, {"chance": False})
        if "code" in request:
            kind = game_in_file(request["file"], base64.b64decode(request["code"]))
        elif "openspiel" in request:
            kind = openspiel_game(request["openspiel"])
        elif shipped := shipped_game(request["shipped"]):
            kind = shipped
        else:
            raise ArenaError("the Python library board-arena is older than the arena. Install it again")
        check_class(kind)
        arguments = as_arguments(kind, request["options"])
        paths = {name: value for name, value in arguments.items() if isinstance(value, Path)}
        return cls(kind, paths, _describe(kind, arguments, paths))

    def start(self, options: Message, seed: str) -> Playing:
        return Playing(self.kind, options | self._paths, seed)

    def take(self, request: Message, moves: str) -> Playing:
        """Returns the request's game after these moves. `keep` it afterwards, unless the rules have failed."""
        playing = self._kept.pop(request["game"], None)
        if playing is None or (playing.moves and not f"{moves} ".startswith(f"{playing.moves} ")):
            playing = self.start(request["options"], request["seed"])
        playing.take_chance()
        playing.advance(moves)
        return playing

    def keep(self, request: Message, playing: Playing) -> None:
        self._kept[request["game"]] = playing
        if len(self._kept) > MOST_KEPT:
            self._kept.popitem(last=False)


def _describe(kind: type[Game], arguments: dict[str, Any], paths: dict[str, Path]) -> Message:
    choices = {name: option.choices for name, option in options_of(kind).items() if option.choices}
    return {
        "name": name_of(kind),
        "title": getattr(kind, "title", None) or re.sub(r"(?<=[a-z0-9])(?=[A-Z])", " ", kind.__name__),
        "sides": getattr(kind, "sides", None),
        "rules": inspect.cleandoc(next((base.__doc__ for base in own_classes(kind) if base.__doc__), "")),
        "options": arguments | {name: path.name for name, path in paths.items()},
        "choices": choices if getattr(kind, "_visitors_choose", True) else {},
        "digest": "-".join([digest_of(kind), *(_digest_of_files(name, path) for name, path in paths.items())]),
        "seats": kind.seats,
        "hidden": kind.hidden,
        "ranked_by": "score" if is_scored(kind) else "wins",
        "chance": has_chance(kind),
        "from_view": hasattr(kind, "from_view"),
        "reads_actions": hasattr(kind, "read_action"),
        "allows": kind.allows is not Game.allows,
        "evaluates": callable(getattr(kind, "evaluate", None)),
        "warnings": _warnings(kind, paths),
    }


def _warnings(kind: type[Game], paths: dict[str, Path]) -> list[str]:
    """What is no fault of the rules, but gets in the way of students' agents."""
    warnings = []
    if not kind.hidden and not has_chance(kind):
        warnings += [
            f"Agents get only the name of the file {name}, so `self.position` needs their own copy of it."
            for name in paths
        ]
    elif not hasattr(kind, "from_view"):
        warnings.append(
            "The game is hidden and has no `from_view`, so the only built-in agent is `random`, and agents cannot use "
            "`self.position`."
            if kind.hidden
            else "The game has chance and no `from_view`, so agents cannot use `self.position`."
        )
    if not all(part.isidentifier() for part in kind.__module__.split(".")):
        warnings.append(
            "Agents cannot import a file of this name. Use only letters, digits and `_`, with a letter first."
        )
    return warnings


def _digest_of_files(option: str, path: Path) -> str:
    files = sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
    digest = hashlib.sha256()
    try:
        for file in files:
            name = file.relative_to(path)
            if not any(map(LITTER.fullmatch, name.parts)):
                digest.update(name.as_posix().encode() + hashlib.sha256(file.read_bytes()).digest())
    except OSError as error:
        raise BadOptions(f"{option}: cannot read {error.filename}: {error.strerror}") from None
    return digest.hexdigest()[:8]
