"""Answers the requests of the built-in agents, of `arena analyze` and of `arena perft`."""

import math
from random import Random

from .._game import CHANCE, Game
from .._types import ArenaError, Message
from .failures import describe_failure
from .hidden_mcts import HiddenMcts
from .lines import Lines
from .mcts import Mcts
from .minimax import MOST_VALUED, SHOWN_WIN, Minimax
from .rules import Rules
from .scenes import state_of_mover
from .searching import Finding, Goal, Timer
from .tracing import moves_to_failure

# What an analysis spends on a position at an effort of 1.
ANALYSIS_NODES = 1500
ANALYSIS_PLAYOUTS = 500
ANALYSIS_WORK = 500_000

# An estimate counts this many draws beside its playouts, so that a few lucky ones do not look like a won game.
PRIOR_DRAWS = 20


def search(rules: Rules, request: Message, lines: Lines) -> Message:
    if rules.kind.hidden:
        return _search_hidden(rules, request, lines)

    def run(game: Game) -> Finding:
        timer, random = Timer(request["seconds"], lines.show_life), _seeded(request["search_seed"])
        if request["algorithm"] == "mcts":
            return Mcts(game, has_chance, Goal(rules.kind), random, timer).search(request["playouts"])
        return Minimax(game, Goal(rules.kind), random, timer).search(request["depth"], request["nodes"] or math.inf)

    game, has_chance = _position(rules, request), rules.about["chance"]
    try:
        finding = run(game)
    except (Exception, SystemExit) as error:
        # With chance, the same moves do not repeat what the search has drawn.
        moves = None if has_chance else moves_to_failure(game, run)
        return describe_failure(error) | {"later_moves": None if moves is None else " ".join(moves)}
    # With chance, the search has seen only one of the ways in which the game can go.
    return _answer(finding) | {"outcome": 0 if has_chance else finding.outcome}


def _search_hidden(rules: Rules, request: Message, lines: Lines) -> Message:
    if request["algorithm"] != "mcts" or not rules.about.get("from_view"):
        raise ArenaError("only mcts can search a hidden game, and it needs from_view")
    timer, playing = Timer(request["seconds"], lines.show_life), rules.take(request, request["moves"])
    state = state_of_mover(playing.game, request["options"], request["moves"])
    rules.keep(request, playing)
    try:
        finding = HiddenMcts(rules.kind, state, _seeded(request["search_seed"]), timer).search(request["playouts"])
    except (Exception, SystemExit) as error:
        return describe_failure(error) | {"later_moves": None}  # no moves lead to a guess
    return _answer(finding) | {"outcome": 0}


def _answer(finding: Finding) -> Message:
    values = {action: round(value, 2) for action, value in finding.values.items()}
    shown = sorted(values, key=lambda action: (action != finding.best, -values[action]))[:MOST_VALUED]
    return {
        "action": finding.best,
        "eval": values.get(finding.best),
        "depth": finding.depth,
        "nodes": finding.nodes,
        "values": {action: values[action] for action in shown},
    }


def appraise(rules: Rules, request: Message, lines: Lines) -> Message:
    """Returns the best action and the mover's result, from -1 to 1. It counts work, so it is alike on every machine."""
    timer, effort = Timer(None, lines.show_life), request["effort"]
    game, goal, random = _position(rules, request), Goal(rules.kind), _seeded(0)
    tactics = Minimax(game, goal, random, timer).search(64, effort * ANALYSIS_NODES)
    if tactics.outcome:
        return {"action": tactics.best, "result": tactics.outcome}
    mcts = Mcts(game, False, goal, random, timer)
    best = mcts.search(math.ceil(effort * ANALYSIS_PLAYOUTS), effort * ANALYSIS_WORK).best
    edge = next(edge for edge in mcts.root.edges if edge.action == best)
    # Playouts overlook a trap that a short search finds.
    is_trap = tactics.values.get(best) == -SHOWN_WIN
    is_sampled = edge.visits >= PRIOR_DRAWS
    result = edge.mean * edge.visits / (edge.visits + PRIOR_DRAWS)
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
