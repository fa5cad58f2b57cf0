"""Random games for the gym's tests."""

import random

from board_arena_gym import GAMES, PASS

# Every game, and Go where its options reach forced passes, draws and a first move by White.
STARTS = [(game, {}) for game in GAMES] + [("go", {"size": 5, "komi": 0}), ("go", {"size": 7, "handicap": 2})]
IDS = [f"{game}{list(options.values()) or ''}" for game, options in STARTS]


def actions(position):
    return position.valid_actions() + [PASS] * position.can_pass


def stages(position, seed=1):
    """Each position of a random game, the last one too."""
    rng = random.Random(seed)
    yield position
    while not position.is_over:
        position = position.play(rng.choice(actions(position)))
        yield position


def decoded(observation, player):
    """The board that `player` was shown."""
    return (observation[..., 0] * player + observation[..., 1] * (3 - player)).tolist()
