"""Makes the class of each game."""

import copyreg
import hashlib
import inspect
import re
from functools import cache

import pyspiel

from ._chess import Chess
from ._loading import SEED, Loaded, load
from ._position import Position, Replayable
from ._special import MorpionSolitaire, StonesAndGems, UncontestedBidding

OWN_CLASSES: dict[str, type[Position]] = {
    "bridge_uncontested_bidding": UncontestedBidding,
    "chess": Chess,
    "morpion_solitaire": MorpionSolitaire,
    "stones_and_gems": StonesAndGems,
}

# Of a game's name and of its title.
LONGEST_NAME = 64


class Generated(type):
    """The type of the classes that are made here. No module has them, so `pickle` needs another way to find them."""


def _reduce(kind: Generated) -> str | tuple[object, ...]:
    name = vars(kind).get("_spiel_name")
    return (class_for, (name,)) if name else kind.__qualname__


copyreg.pickle(Generated, _reduce)  # type: ignore[arg-type]


@cache
def class_for(name: str) -> type[Position]:
    loaded = load(name)
    short_name, full_name, traits = loaded.short_name, loaded.full_name, loaded.traits
    if name != full_name:
        return class_for(full_name)

    own = OWN_CLASSES.get(short_name)
    is_replayable = (traits.chance or traits.hidden) and not (traits.private or traits.sampled)
    bases = tuple(base for base in (own, is_replayable and Replayable) if base) or (Position,)
    attributes = {
        "__module__": __package__,
        "__doc__": Chess.__doc__ if own is Chess else _rules(loaded),
        "__signature__": _signature(loaded),
        "name": "-".join(["openspiel", *re.findall(r"\w+", full_name, re.ASCII)])[:LONGEST_NAME],
        "title": (loaded.type.long_name or short_name)[:LONGEST_NAME],
        # OpenSpiel's texts count the players from 0.
        "sides": getattr(own, "sides", ("Player 0", "Player 1")[: traits.seats]),
        "seats": traits.seats,
        "hidden": traits.hidden,
        "ranked_by": "score" if traits.scored else "wins",
        "_spiel_name": full_name,
        "_traits": traits,
        "_chance": traits.chance,
        "_digest": hashlib.sha256(f"OpenSpiel {pyspiel.__version__} {full_name}".encode()).hexdigest()[:16],
    }
    return Generated(short_name, bases, attributes)  # type: ignore[return-value]


def _rules(loaded: Loaded) -> str:
    return f"This is OpenSpiel's game {loaded.full_name}. OpenSpiel's documentation describes its rules."


def _signature(loaded: Loaded) -> inspect.Signature:
    """Each option is None unless it is given, because one parameter's default may depend on another parameter."""
    return inspect.Signature(
        [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=type(default) | None)
            for name, default in loaded.defaults.items()
            if name.isidentifier() and name not in (SEED, *loaded.parameters) and not isinstance(default, dict)
        ]
    )
