"""Loads a game from OpenSpiel, and finds out how the arena must treat it, or why it cannot."""

import difflib
import json
import math
import subprocess
import sys
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import pyspiel

from .._types import ArenaError

Dynamics, ChanceMode = pyspiel.GameType.Dynamics, pyspiel.GameType.ChanceMode
Information, Utility = pyspiel.GameType.Information, pyspiel.GameType.Utility

# The arena gives the rules 10 s for a position.
TRIAL_SECONDS = 7
LONGEST_ERROR = 300

# In a game that draws its own chance, the arena's seed decides this parameter.
SEED = "rng_seed"


class Traits(NamedTuple):
    """What the arena must know of a game before it starts one."""

    seats: int
    private: bool
    """Whether there is more to hide than a move that is made at the same time."""

    simultaneous: bool
    chance: bool
    sampled: bool
    """Whether the game draws its own chance, and does not list the outcomes."""

    scored: bool

    @property
    def hidden(self) -> bool:
        return self.private or (self.simultaneous and self.seats == 2)


class Loaded(NamedTuple):
    short_name: str
    parameters: dict[str, Any]
    """Those that were given, and no defaults."""

    defaults: dict[str, Any]
    game: Any
    """A `pyspiel.Game` in which the players take turns."""

    type: Any
    """The `pyspiel.GameType` of the game as it was before that."""

    traits: Traits

    @property
    def full_name(self) -> str:
        """One spelling for all the ways of writing the same parameters."""
        if not self.parameters:
            return self.short_name
        return str(pyspiel.game_parameters_to_string(self.parameters | {"name": self.short_name}))


@cache
def load(name: str, *options: tuple[str, object]) -> Loaded:
    """`name` may have parameters in brackets, and `options` are more of them."""
    registered = _registered(name.partition("(")[0])
    is_plain = name == registered.short_name and not options
    if not (is_plain and registered.default_loadable) and (cause := _failure_in_another_process(name, dict(options))):
        if is_plain:
            raise ArenaError(
                f'{name} needs parameters in its name, as in "openspiel:misere(game=tic_tac_toe())". '
                f"It has {', '.join(registered.parameter_specification)}"
            )
        given = "".join(f", {option}={value}" for option, value in options)
        raise ArenaError(f"OpenSpiel cannot play {name}{given}: {cause}")
    parameters = pyspiel.game_parameters_from_string(name) | dict(options)
    game = pyspiel.load_game(parameters.pop("name"), parameters)
    if reason := _why_not(game, registered, parameters):
        raise ArenaError(f"{name} {reason}")
    traits = _traits_of(game)
    in_turns = pyspiel.convert_to_turn_based(game) if traits.simultaneous else game
    return Loaded(
        registered.short_name, parameters, registered.parameter_specification, in_turns, game.get_type(), traits
    )


def _registered(name: str) -> Any:
    types = {kind.short_name: kind for kind in pyspiel.registered_games()}
    if name in types:
        return types[name]
    # An agent that has no GAME goes by the arena's name, such as openspiel-chess-chess960-True.
    if (first := name.partition("-")[0]) in types:
        raise ArenaError(
            f"OpenSpiel has no game {name!r}. If this is {first} with parameters, write them in brackets, as in "
            f'"openspiel:{first}(NAME=VALUE)". An agent needs that as its --game, or else GAME'
        )
    near = difflib.get_close_matches(name.lower(), types)
    advice = f"Did you mean {' or '.join(near)}?" if near else f"It has {', '.join(sorted(types))}"
    raise ArenaError(f"OpenSpiel has no game {name!r}. {advice}")


def _failure_in_another_process(name: str, options: Mapping[str, object]) -> str | None:
    command, request = [sys.executable, str(Path(__file__).with_name("_trial.py"))], json.dumps([name, options])
    try:
        trial = subprocess.run(command, input=request.encode(), capture_output=True, timeout=TRIAL_SECONDS)
    except subprocess.TimeoutExpired:
        return f"it takes more than {TRIAL_SECONDS} s to start"
    return (trial.stdout.decode(errors="replace")[:LONGEST_ERROR] or "it crashes") if trial.returncode else None


def _why_not(game: Any, registered: Any, parameters: Mapping[str, object]) -> str | None:
    kind = game.get_type()
    if kind.dynamics == Dynamics.MEAN_FIELD:
        return "is a mean-field game: it is played by a whole population, and not by one or two players"
    if game.num_players() > 2:
        advice = ""
        if kind.min_num_players <= 2 and "players" in registered.parameter_specification:
            advice = f'. Try "openspiel:{registered.short_name}(players=2)"'
        return f"has {game.num_players()} players, but the arena plays games for one or two{advice}"
    if kind.action_structs_only:
        return "does not list its legal actions"
    if not math.isfinite(game.min_utility()):
        return "has no lowest score, so the arena cannot score a forfeit"
    if kind.chance_mode == ChanceMode.SAMPLED_STOCHASTIC:
        if SEED not in registered.parameter_specification:
            return "draws its own chance and takes no seed, so its games could not be repeated"
        if SEED in parameters:
            return f"cannot have a fixed {SEED}, because the arena gives each game its own. Use --seed"
    if _is_private(kind) and not (kind.provides_observation_string or kind.provides_information_state_string):
        return "has no text that shows what a player sees"
    return None


def _is_private(kind: Any) -> bool:
    return bool(kind.information == Information.IMPERFECT_INFORMATION)


def _traits_of(game: Any) -> Traits:
    kind = game.get_type()
    is_contest = game.num_players() == 2 and kind.utility == Utility.ZERO_SUM
    # maedn states the payoffs of four players, but two get 1 and -1.
    is_won_or_lost = (game.min_utility(), game.max_utility()) == (-1, 1) or kind.short_name == "maedn"
    return Traits(
        seats=game.num_players(),
        private=_is_private(kind),
        simultaneous=kind.dynamics == Dynamics.SIMULTANEOUS,
        # Chess says that it has no chance even with `chess960`, which draws the starting position.
        chance=kind.chance_mode != ChanceMode.DETERMINISTIC or game.new_initial_state().is_chance_node(),
        sampled=kind.chance_mode == ChanceMode.SAMPLED_STOCHASTIC,
        scored=not (is_contest and is_won_or_lost),
    )
