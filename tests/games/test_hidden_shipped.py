"""Battleship and Leduc poker, and what holds for all four hidden games that come with the arena."""

import json
from collections import Counter
from random import Random

import pyspiel
import pytest

from board_arena.games.battleship import FLEET, Battleship
from board_arena.games.leduc_poker import LeducPoker
from board_arena.games.maze import Maze
from board_arena.games.wumpus import Wumpus


def positions(kind, games, **options):
    """Each position of random games, with the last."""
    rng = Random(1)
    kind.random.seed(1)
    for _ in range(games):
        yield (game := kind(**options))
        while not game.is_over:
            yield (game := game.play(rng.choice(game.valid_actions())))


def guess(game, seat, rng):
    view = json.loads(json.dumps(game.view(seat))) | {"current_turn": game.current_turn}
    return type(game).from_view(view, seat, rng)


def test_every_hand_of_leduc_poker_agrees_with_open_spiel():
    """There, the cards are 0 to 5 from the jacks up, and a check is a call."""
    codes, ends = {"fold": 0, "check": 1, "call": 1, "raise": 2}, Counter()

    def follow(ours, theirs):
        if theirs.is_chance_node():
            for card in theirs.legal_actions():
                ours.public_card = "JQK"[card // 2]
                follow(ours, theirs.child(card))
        elif theirs.is_terminal():
            assert list(ours.payoffs()) == theirs.returns()
            ends[ours.payoffs()[0]] += 1
        else:
            assert (ours.is_over, ours.current_turn) == (False, theirs.current_player() + 1)
            assert [codes[action] for action in ours.valid_actions()] == theirs.legal_actions()
            for action in ours.valid_actions():
                follow(ours.play(action), theirs.child(codes[action]))

    start = pyspiel.load_game("leduc_poker").new_initial_state()
    for first in start.legal_actions():
        for second in start.child(first).legal_actions():
            ours = LeducPoker()
            ours.cards = ["JQK"[first // 2], "JQK"[second // 2]]
            follow(ours, start.child(first).child(second))
    assert (ends.total(), min(ends)) == (5520, LeducPoker().forfeit_score(1))


def test_leduc_poker_deals_from_one_deck_and_shows_cards_only_at_a_showdown():
    deals = set()
    for game in positions(LeducPoker, 500):
        assert game.view(None)["cards"] == (game.cards if game.showdown else [None, None])
        deals |= {(*game.cards, game.public_card)} if game.public_card else set()
    assert (len(deals), [deal for deal in deals if len(set(deal)) == 1]) == (27 - 3, [])


def test_a_fleet_has_five_straight_ships_and_a_hit_fires_again():
    game = Battleship()
    cells = {(x, y): ship for y, row in enumerate(game.view(2)["my_ships"]) for x, ship in enumerate(row)}
    for name, length in FLEET.items():
        xs, ys = zip(*(cell for cell, ship in cells.items() if ship == name), strict=True)
        assert (len(xs), sorted([max(xs) - min(xs), max(ys) - min(ys)])) == (length, [0, length - 1])

    def fire(x, y):
        game.apply(game.read_action({"action": "fire", "x": x, "y": y}))
        return game.view(1)["my_shots"][y][x], game.current_turn, game.winner

    assert fire(*next(cell for cell, ship in cells.items() if not ship)) == (1, 2, None)
    game.current_turn = 1
    assert [fire(*cell) for cell, ship in cells.items() if ship] == [(2, 1, None)] * 16 + [(2, 1, 1)]


@pytest.mark.parametrize(
    "fields", [{"x": 10}, {"y": -1}, {"x": True}, {"x": "3"}, {"y": 1.5}, {"y": None}, {"action": "move"}]
)
def test_a_bad_shot_is_told_the_right_form(fields):
    with pytest.raises(ValueError, match='"fire"'):
        Battleship().read_action({"action": "fire", "x": 3, "y": 4} | fields)


def test_a_guessed_fleet_fits_every_shot():
    rng = Random(1)
    for game in positions(Battleship, 3):
        seat = game.current_turn
        ships = [ship for row in guess(game, seat, rng).view(3 - seat)["my_ships"] for ship in row]
        assert Counter(filter(None, ships)) == FLEET
        assert all(shot in (0, 2 if ship else 1) for ship, shot in zip(ships, game.shots[seat - 1], strict=True))


@pytest.mark.parametrize(("kind", "games"), [(Battleship, 1), (LeducPoker, 50)])
def test_views_and_pictures_do_not_depend_on_the_secrets_of_the_other_seat(kind, games):
    rng, changed = Random(1), 0
    for game in list(positions(kind, games))[::3]:
        for seat in () if game.is_over else (1, 2):
            other = guess(game, seat, rng)
            changed += other.view(3 - seat) != game.view(3 - seat)
            for viewer in seat, None:
                assert (other.view(viewer), other.picture(viewer)) == (game.view(viewer), game.picture(viewer))
    assert changed > 50


@pytest.mark.parametrize(
    ("kind", "options"), [(Battleship, {}), (LeducPoker, {}), (Maze, {"max_moves": 50}), (Wumpus, {"max_moves": 50})]
)
def test_a_person_can_click_each_valid_action_and_no_other(kind, options):
    for game in positions(kind, 1, **options):
        for seat in range(1, kind.seats + 1):
            valid = game.valid_actions() if seat == game.current_turn and not game.is_over else []
            assert sorted(shape["action"] for shape in game.picture(seat) if "action" in shape) == sorted(valid)


@pytest.mark.parametrize(
    "words", ["battleship", "leduc-poker", "maze --option max_moves=15", "wumpus --option max_moves=15"]
)
def test_the_arena_finds_no_fault(desk, words):
    assert desk.run("check-game", *words.split(), "-n", 1, "--json").json()["ok"]


# Like SI2's agents, these say only hello, have a fixed address, and use none of the arena's own fields.
AGENT = """
import json
from websockets.sync.client import connect

with connect("ws://localhost:8765") as socket:
    def send(**message):
        socket.send(json.dumps(message))

    send(client="agent")
    for message in map(json.loads, socket):
"""
GUNNER = """
        if message["type"] == "setup":
            me, last = message["player_id"], message["size"] - 1
        if message["type"] == "state" and message["current_turn"] == me:
            x, y = message["valid_actions"][-1]
            assert message["my_shots"][y][x] == 0 and len(message["my_ships"]) == last + 1
            send(action="fire", x=x, y=y)
"""
WALKER = """
        if message["type"] == "reset":
            plan = PLAN[:]
            send(action="telemetry", data={})
        if message["type"] == "state":
            send(action="telemetry", data={"at": message["position"]})
            assert "percepts" in message or message["valid_actions"], "SI2's Maze lists them in its last state too"
            if not message["objective_reached"]:
                action, direction = plan.pop(0).split()
                send(action=action, direction=direction)
"""


def test_an_agent_in_the_style_of_si2_plays_battleship_and_loses_to_mcts(desk):
    desk.write("gunner.py", AGENT + GUNNER)
    result = desk.match("mcts:playouts=150", "python gunner.py", "--game", "battleship", "-n", 2, "--seed", 1)
    assert result["wins"] == 2
    for game in desk.games():
        assert (game["reason"], "j10" in game["moves"].split()) == ("finished", True)


@pytest.mark.parametrize(
    ("game", "last", "plan", "score"),
    [
        ("maze", "floor", ["move N", "move E", "move E"], 997),
        ("wumpus", "gold", ["shoot N", "shoot N", "move E", "move E"], 988),
        ("wumpus", "gold", ["move W"] * 4, -4),
    ],
)
def test_an_agent_in_the_style_of_si2_plays_alone(desk, game, last, plan, score):
    fields = {"type": game, "width": 3, "height": 1, "start": [0, 0], "target": [2, 0]}
    desk.write("map.json", json.dumps(fields | {"grid": [["floor", "floor", last]]}))
    desk.write("walker.py", f"PLAN = {plan}{AGENT}{WALKER}")
    options = ["--option", "map=map.json", "--option", "max_moves=4"]
    desk.match("python walker.py", "random", "--game", game, *options, "-n", 4)
    own = [record for record in desk.games() if record["players"] == ["walker"]]
    assert [(record["reason"], record["payoffs"]) for record in own] == [("finished", [score])] * 2
    assert own[0]["info"][0] == {"at": [0, 0]}
