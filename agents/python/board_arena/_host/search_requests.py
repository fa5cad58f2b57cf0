"""Answers the requests of the built-in agents, of `arena analyze` and of `arena perft`."""

import math
from random import Random

from .._game import CHANCE, Game
from .._types import Message
from .failures import describe_failure
from .lines import Lines
from .mcts import Mcts
from .minimax import MOST_VALUED, SHOWN_WIN, Minimax
from .rules import Rules
from .searching import Finding, Timer
from .tracing import moves_to_failure

# What an analysis spends on a position at an effort of 1.
ANALYSIS_NODES = 1500
ANALYSIS_PLAYOUTS = 500
ANALYSIS_WORK = 500_000

# An estimate counts this many draws beside its playouts, so that a few lucky ones do not look like a won game.
PRIOR_DRAWS = 20


def search(rules: Rules, request: Message, lines: Lines) -> Message:
    def run(game: Game) -> Finding:
        timer, random = Timer(request["seconds"], lines.show_life), _seeded(request["search_seed"])
        if request["algorithm"] == "mcts":
            return Mcts(game, rules.about["chance"], random, timer).search(request["playouts"])
        return Minimax(game, random, timer).search(request["depth"], request["nodes"] or math.inf)

    game = _position(rules, request)
    try:
        finding = run(game)
    except (Exception, SystemExit) as error:
        # With chance, the same moves do not repeat what the search has drawn.
        moves = None if rules.about["chance"] else moves_to_failure(game, run)
        return describe_failure(error) | {"later_moves": None if moves is None else " ".join(moves)}
    values = {action: round(value, 2) for action, value in finding.values.items()}
    shown = sorted(values, key=lambda action: (action != finding.best, -values[action]))[:MOST_VALUED]
    return {
        "action": finding.best,
        "eval": values.get(finding.best),
        "depth": finding.depth,
        "nodes": finding.nodes,
        # With chance, the search has seen only one of the ways in which the game can go.
        "outcome": 0 if rules.about["chance"] else finding.outcome,
        "values": {action: values[action] for action in shown},
    }


def appraise(rules: Rules, request: Message, lines: Lines) -> Message:
    """Returns the best action and the mover's result, from -1 to 1. It counts work, so it is alike on every machine."""
    timer, effort = Timer(None, lines.show_life), request["effort"]
    game, random = _position(rules, request), _seeded(0)
    tactics = Minimax(game, random, timer).search(64, effort * ANALYSIS_NODES)
    if tactics.outcome:
        return {"action": tactics.best, "result": tactics.outcome}
    mcts = Mcts(game, False, random, timer)
    best = mcts.search(math.ceil(effort * ANALYSIS_PLAYOUTS), effort * ANALYSIS_WORK).best
    edge = next(edge for edge in mcts.root.edges if edge.action == best)
    # Playouts overlook a trap that a short search finds.
    is_trap = tactics.values.get(best) == -SHOWN_WIN
    is_sampled = edge.visits >= PRIOR_DRAWS
    result = (2 * edge.mean - 1) * edge.visits / (edge.visits + PRIOR_DRAWS)
    return {"action": best if is_sampled and not is_trap else tactics.best, "result": round(result, 2)}


def perft(rules: Rules, request: Message, lines: Lines) -> Message:
    def count(game: Game, depth: int) -> int:
        if game.payoffs() is not None:
            return 0
        if depth == 1:
            return len(game.valid_actions())
        lines.show_life()
        total = 0
        for action in game.valid_actions():
            after = game.copy()
            after.apply(action)
            total += count(after, depth - 1)
        return total

    return {"count": count(_position(rules, request), request["depth"]) if request["depth"] else 1}


def _position(rules: Rules, request: Message) -> Game:
    """Returns a copy, which cannot draw the chance that is to come."""
    playing = rules.take(request, request["moves"])
    game = playing.game.copy()
    if rules.about["chance"]:
        playing.random.seed(request.get("search_seed"))  # in case the game's own `copy` has taken it along
    else:
        rules.keep(request, playing)
    return game


def _seeded(seed: int) -> Random:
    CHANCE.for_searches.seed(seed)
    return CHANCE.for_searches
