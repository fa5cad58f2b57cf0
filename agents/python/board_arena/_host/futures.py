"""Compares positions by how they go on, since the views of a hidden game do not show all of a position."""

from random import Random

from .._game import CHANCE, Game
from .scenes import seen_undrawn
from .searching import no_actions


def future_of(game: Game, seed: str, length: int) -> list[str]:
    """Plays up to `length` random moves on a position that is not the referee's. Returns them, and where they lead."""
    choices, moves = Random(seed), list[str]()
    CHANCE.for_searches.seed(f"chance of {seed}")
    while len(moves) < length and game.payoffs() is None:
        if not (actions := game.valid_actions()):
            raise no_actions()
        moves.append(choices.choice(sorted(actions)))
        game.apply(moves[-1])
    return [*moves, seen_undrawn(game)]
