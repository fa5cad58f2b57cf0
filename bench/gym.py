"""Times random Othello games driven from Python: `Position` beside OpenSpiel, and `BatchEnv` beside Pgx.

    pip install ./agents/gym open-spiel pgx
    python bench/gym.py

The contenders take turns, and each is timed by the CPU that it uses on all its threads. Both batched environments
reset by themselves, and hand over an observation and a mask for every game at every step.
"""

import argparse
import os
import random
import statistics
import time
from collections.abc import Callable
from typing import Any

import numpy as np
from harness import at_least, spread

from board_arena_gym import BatchEnv, Position

BATCH = 1024

Play = Callable[[], int]
"""Plays on for a short while, and returns how many games it finished."""


def position() -> Play:
    start = Position("othello")

    def play() -> int:
        position = start
        while not position.is_over:
            position = position.play(random.choice(position.valid_actions()))
        return 1

    return play


def open_spiel() -> Play:
    import pyspiel

    game = pyspiel.load_game("othello")

    def play() -> int:
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(random.choice(state.legal_actions()))
        return 1

    return play


def batch_env(*, draws_in_numpy: bool) -> Play:
    env, rng = BatchEnv("othello", BATCH, seed=0), np.random.default_rng(0)
    step = env.reset()

    def draw_from_masks() -> Any:
        legal = np.flatnonzero(step.action_masks)
        bounds = np.searchsorted(legal, np.arange(BATCH + 1) * env.num_actions)
        return legal[rng.integers(bounds[:-1], bounds[1:])] % env.num_actions

    def play() -> int:
        nonlocal step
        step = env.step(draw_from_masks() if draws_in_numpy else env.random_actions())
        return int(step.done.sum())

    return play


def pgx_env() -> Play:
    """Drawing the actions, stepping and resetting are one compiled call."""
    os.environ["JAX_PLATFORMS"] = "cpu"
    import jax
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("othello")

    def advance(state: Any, key: Any) -> Any:
        key, for_actions, for_resets = jax.random.split(key, 3)
        actions = act_randomly(for_actions, state.legal_action_mask)
        state = jax.vmap(auto_reset(env.step, env.init))(state, actions, jax.random.split(for_resets, BATCH))
        return state, key, state.terminated.sum()

    compiled, key = jax.jit(advance, donate_argnums=0), jax.random.PRNGKey(0)
    state = jax.jit(jax.vmap(env.init))(jax.random.split(key, BATCH))

    def play() -> int:
        nonlocal state, key
        state, key, finished = compiled(state, key)
        return int(finished)

    return play


def games_a_second(play: Play, seconds: float) -> float:
    games, began = 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        games += sum(play() for _ in range(10))
    return games / spent


def compare(peer: str, theirs: Play, ours: dict[str, Play], rounds: int, seconds: float) -> None:
    """Prints a row of the table for each of ours."""
    contenders = {**ours, peer: theirs}
    # This compiles Pgx, and spreads each batch over all stages of the game, so that games end at an even rate.
    for play in contenders.values():
        for _ in range(600):
            play()
    timed = [{name: games_a_second(play, seconds) for name, play in contenders.items()} for _ in range(rounds)]
    for name in ours:
        our_rate, their_rate = (statistics.median(rates[key] for rates in timed) for key in (name, peer))
        ratios = [rates[name] / rates[peer] for rates in timed]
        print(
            f"| {name} | {peer} | {our_rate:,.0f} | {their_rate:,.0f} | {spread(ratios, '.1f')} |",
            flush=True,
        )


def main() -> None:
    """Prints a Markdown table of medians."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rounds", type=at_least(1), default=5, help="for each contender (default: 5)")
    parser.add_argument("--seconds", type=at_least(1), default=2, help="of CPU time in a round (default: 2)")
    parser.add_argument("--only", choices=["position", "batch"], help="run one of the two comparisons")
    args = parser.parse_args()
    print("| ours | peer | our games/s | the peer's | ratio (range) |")
    print("| --- | --- | ---: | ---: | --- |")
    if args.only != "batch":
        compare("OpenSpiel", open_spiel(), {"`Position`": position()}, args.rounds, args.seconds)
    if args.only != "position":
        batches = {
            "`BatchEnv`, with `random_actions()`": batch_env(draws_in_numpy=False),
            "`BatchEnv`, drawing from the masks in NumPy": batch_env(draws_in_numpy=True),
        }
        compare("Pgx", pgx_env(), batches, args.rounds, args.seconds)


if __name__ == "__main__":
    main()
