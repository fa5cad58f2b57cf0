"""Times random playouts of each game beside OpenSpiel's C++ RandomRolloutEvaluator.

    cargo build --release -p arena-bench --bin playouts
    python bench/playouts.py target/release/playouts

It needs `pip install open-spiel`. The two take turns, and each is timed by the CPU that it
uses, so that other work on the machine weighs on both alike.
"""

import argparse
import json
import random
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

import pyspiel  # type: ignore[import-not-found, unused-ignore]
from harness import at_least, children_cpu, existing_file, spread


@dataclass(frozen=True)
class Case:
    """One game, as each side names it."""

    title: str
    ours: list[str]
    theirs: str
    playouts: int
    """In each of OpenSpiel's rounds: some tenths of a second."""


def go(size: int, playouts: int) -> Case:
    """Go with our komi and move limit."""
    theirs = f"go(board_size={size},komi=6.5,max_game_length={4 * size * size})"
    return Case(f"go {size}x{size}", ["go", f'--options={{"size":{size}}}'], theirs, playouts)


CASES = [
    Case("othello", ["othello"], "othello", 1_000),
    Case("connect-four", ["connect-four"], "connect_four", 20_000),
    Case("tic-tac-toe", ["tic-tac-toe"], "tic_tac_toe", 200_000),
    Case("ultimate-tic-tac-toe", ["uttt"], "ultimate_tic_tac_toe", 20_000),
    go(9, 3_000),
    go(19, 200),
]

# Ours plays this many times as many games, so that starting the process counts for little.
OUR_MULTIPLE = 10
GAMES_FOR_THEIR_LENGTH = 500


def our_round(binary: Path, case: Case, seed: int) -> tuple[float, float]:
    """Playouts for each CPU second, and moves for each playout."""
    playouts = OUR_MULTIPLE * case.playouts
    command = [str(binary.absolute()), *case.ours, str(playouts), f"--seed={seed}"]
    before = children_cpu()
    totals = json.loads(subprocess.check_output(command))
    return playouts / (children_cpu() - before), totals["moves"] / playouts


def their_round(case: Case, seed: int) -> float:
    """Playouts for each CPU second. One call runs them all, so no Python is timed."""
    game = pyspiel.load_game(case.theirs)
    evaluator = pyspiel.RandomRolloutEvaluator(case.playouts, seed)
    # Python reaches the evaluator only through a search, whose first step evaluates the start.
    bot = pyspiel.MCTSBot(
        game,
        evaluator,
        uct_c=1.0,
        max_simulations=1,
        max_memory_mb=10,
        solve=False,
        seed=seed,
        verbose=False,
    )
    before = time.process_time()
    bot.mcts_search(game.new_initial_state())
    return case.playouts / (time.process_time() - before)


def their_length(case: Case) -> float:
    """Moves for each playout, which the evaluator does not tell."""
    game, rng = pyspiel.load_game(case.theirs), random.Random(0)
    moves = 0
    for _ in range(GAMES_FOR_THEIR_LENGTH):
        state = game.new_initial_state()
        while not state.is_terminal():
            mover = state.current_player()
            state.apply_action(rng.choice(state.legal_actions()))
            # Choosing a sub-board is an action there, but keeps the turn and is no move.
            moves += state.current_player() != mover
    return moves / GAMES_FOR_THEIR_LENGTH


def compare(binary: Path, case: Case, rounds: int) -> str:
    """One row of the table."""
    ours, theirs, lengths = [], [], []
    for seed in range(rounds):
        rate, length = our_round(binary, case, seed)
        ours.append(rate)
        lengths.append(length)
        theirs.append(their_round(case, seed))
    ratios = [our / their for our, their in zip(ours, theirs, strict=True)]
    return (
        f"| {case.title} | {statistics.median(ours):,.0f} | {statistics.median(theirs):,.0f} "
        f"| {spread(ratios, '.1f')} "
        f"| {statistics.mean(lengths):.1f} | {their_length(case):.1f} |"
    )


def main() -> None:
    """Prints a Markdown table of medians."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("binary", type=existing_file, help="the release build of `playouts`")
    parser.add_argument("--rounds", type=at_least(1), default=5, help="for each game (default: 5)")
    args = parser.parse_args()
    print("| game | our playouts/s | OpenSpiel's | ratio (range) | our moves/game | OpenSpiel's |")
    print("| --- | --- | --- | --- | --- | --- |")
    for case in CASES:
        print(compare(args.binary, case, args.rounds), flush=True)


if __name__ == "__main__":
    main()
