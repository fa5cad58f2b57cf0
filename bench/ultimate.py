"""Plays `max` against OpenSpiel's C++ MCTS bot at Ultimate tic-tac-toe, with equal CPU time.

    cargo build --release
    python bench/ultimate.py target/release/arena

It needs the packages of requirements-dev.txt, and Linux, whose /proc tells a process's own CPU time. Each side is
limited by nodes, so that other work on the machine takes nothing from it, and short trial matches find the limits
that use the time. The arena's time includes all that it does as the referee; OpenSpiel's is only its search.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyspiel
from harness import argument_parser, at_least, own_cpu_at_exit

import board_arena
from board_arena import Action, BaseAgent, Board

TRIALS = 2
TRIAL_GAMES = 6


class OpenSpielAgent(BaseAgent):
    """UCT with one random playout a simulation, which also proves wins and losses."""

    def __init__(self, simulations: int) -> None:
        super().__init__()
        self.game = pyspiel.load_game("ultimate_tic_tac_toe")
        self.evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
        self.bot = pyspiel.MCTSBot(
            self.game,
            self.evaluator,
            uct_c=1.4,
            max_simulations=simulations,
            max_memory_mb=1000,
            solve=True,
            seed=0,
            verbose=False,
        )

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Action:
        state, sub_board = self.game.new_initial_state(), 0
        for move in self.state["moves"].split():
            x, y = ord(move[0]) - ord("a"), int(move[1]) - 1
            if is_free_choice(state):
                state.apply_action(y // 3 * 3 + x // 3)
            sub_board = y % 3 * 3 + x % 3
            state.apply_action(sub_board)

        before = time.process_time()
        best = self.bot.mcts_search(state).best_child()
        cell = best.action
        # A free choice takes two actions there, the sub-board and then the cell. One tree mostly tells both.
        if is_free_choice(state):
            sub_board = best.action
            cell = best.best_child().action if best.children else self.bot.step(state.child(sub_board))
        self.report(cpu_seconds=time.process_time() - before)
        return sub_board % 3 * 3 + cell % 3, sub_board // 3 * 3 + cell // 3


def is_free_choice(state: Any) -> bool:
    return bool(state.child(state.legal_actions()[0]).current_player() == state.current_player())


@dataclass(frozen=True)
class Result:
    summary: dict[str, Any]
    """What `arena match --json` prints."""
    our_ms: float
    their_ms: float
    """The mean CPU time of a move."""


def play(arena: Path, nodes: int, simulations: int, games: int, seed: int) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        db = f"--db={Path(folder, 'arena.db')}"
        theirs = shlex.join([sys.executable, __file__, str(arena), f"--be-open-spiel={simulations}"])
        flags = ["--game=uttt", f"--games={games}", "--jobs=1", f"--seed={seed}", "--json", db]
        with subprocess.Popen([arena, "match", f"max:nodes={nodes}", theirs, *flags], stdout=subprocess.PIPE) as match:
            our_seconds = own_cpu_at_exit(match.pid)
            output, _ = match.communicate()
        if match.returncode != 0 or any(json.loads(output)["forfeits"].values()):
            raise SystemExit(f"a match failed, or had a forfeit: {output.decode()}")
        records = subprocess.check_output([arena, "export", db], stderr=subprocess.DEVNULL).splitlines()
    infos = [info for record in records for info in json.loads(record)["info"] if info]
    their_seconds = [info["cpu_seconds"] for info in infos if "cpu_seconds" in info]
    our_moves = len(infos) - len(their_seconds)
    return Result(json.loads(output), 1000 * our_seconds / our_moves, 1000 * sum(their_seconds) / len(their_seconds))


def main() -> None:
    """Prints a Markdown table."""
    parser = argument_parser(__doc__)
    parser.add_argument("--games", type=at_least(2), default=100, help="(default: 100)")
    parser.add_argument("--move-ms", type=at_least(1), default=20, help="mean CPU time for a move (default: 20)")
    parser.add_argument("--seed", type=int, default=1, help="(default: 1)")
    parser.add_argument("--be-open-spiel", type=int, help=argparse.SUPPRESS)
    args = parser.parse_args()
    if args.be_open_spiel:
        OpenSpielAgent(args.be_open_spiel).main(board_arena.argument_parser().parse_args([]))
        return

    arena, nodes, simulations = args.arena, 500 * args.move_ms, 50 * args.move_ms
    for trial in range(TRIALS):
        result = play(arena, nodes, simulations, TRIAL_GAMES, args.seed + 1 + trial)
        nodes = round(nodes * args.move_ms / result.our_ms)
        simulations = round(simulations * args.move_ms / result.their_ms)
    result = play(arena, nodes, simulations, args.games, args.seed)
    games, wins, draws, losses = (result.summary[key] for key in ("games", "wins", "draws", "losses"))
    print("| `max` | OpenSpiel | wins, draws, losses | score |")
    print("| --- | --- | --- | ---: |")
    print(
        f"| {nodes:,} nodes, {result.our_ms:.1f} ms | {simulations:,} simulations, {result.their_ms:.1f} ms "
        f"| {wins}, {draws}, {losses} | {(wins + draws / 2) / games:.1%} |"
    )


if __name__ == "__main__":
    main()
