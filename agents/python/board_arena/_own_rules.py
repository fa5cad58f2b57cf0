"""Finds an agent's own copy of the rules of a game that is not native."""

import logging
import os
import re
import traceback
from functools import cache
from pathlib import Path

from ._game import Game
from ._inspection import digest_of, name_of
from ._loading import game_in_file, openspiel_game, shipped_game
from ._types import ArenaError

log = logging.getLogger(__package__)


def chosen_game(game: str | type[Game] | None) -> tuple[str | None, type[Game] | None]:
    """Returns the name for the hello, and the class if `game` is one, a game's file or `openspiel:NAME`."""
    if isinstance(game, str) and game.lower().startswith("openspiel:"):
        game = openspiel_game(game.partition(":")[2])
    elif isinstance(game, str) and game.lower().endswith(".py"):
        game = _read(game)
    return (name_of(game), game) if isinstance(game, type) else (game, None)


def rules_for(game: str, chosen: type[Game] | None) -> type[Game]:
    """Without a chosen class, it takes the file that the arena gives to agents that it starts, or goes by the name."""
    given = os.environ.get("ARENA_RULES")
    if kind := chosen or (_read(given) if given else shipped_game(game)):
        return kind
    # Further hyphens stand for parameters, which the name does not give exactly.
    if plain := re.fullmatch(r"openspiel-(\w+)", game):
        return openspiel_game(plain[1])
    source = "openspiel:NAME" if game.startswith("openspiel-") else "FILE.py"
    raise ArenaError(f"this agent needs the rules of {game}: run it with --game {source}, or set GAME")


def warn_of_other_rules(kind: type[Game], digest: str) -> None:
    """The rest of the server's digest covers the files that options name, which agents do not have."""
    if not digest.startswith(digest_of(kind)):
        log.warning("warning: the server's rules of %s differ from your copy. Get the server's file.", name_of(kind))


def file_of_rules_that_raised(error: Exception) -> str | None:
    """Returns the name of the game's file, if the exception was raised in it."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    classes = (value for value in frame.f_globals.values() if isinstance(value, type) and issubclass(value, Game))
    is_in_rules = any(kind is not Game and kind.__module__ == frame.f_globals.get("__name__") for kind in classes)
    return Path(frame.f_code.co_filename).name if is_in_rules else None


@cache
def _read(path: str) -> type[Game]:
    try:
        code = Path(path).read_bytes()
    except OSError as error:
        raise ArenaError(f"cannot read {path}: {error.strerror}") from None
    return game_in_file(path, code)
