"""A loaded game on a server: its messages, its visitors, and what happens when its rules fail."""

import json
import re
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from desk import until
from jsonschema import Draft202012Validator
from processes import ROOT
from rulebook import PIG, nim, on_move


def pair(join, arena, room="r", **hello):
    first = join(arena.url, room=room, **hello)
    first.receive("setup")
    return first, join(arena.url, room=room)


def play(players, *moves):
    for ply, move in enumerate(moves):
        players[ply % 2].turn()
        players[ply % 2].play(move)


def test_the_messages_of_a_game(desk, serve, join):
    own_views = """
        def view(self, seat):
            return {"stones": self.stones, "you": seat}
        def picture(self, seat):
            return [circle(0, 0, 1, fill=seat, action="1")]
    """
    arena = serve("--game", nim(desk, own_views), "--option", "stones=5")
    watcher = join(arena.url, "frontend", room="r")
    ada, bo = pair(join, arena, games=2)
    state = ada.turn()
    assert (ada.setup["action_fields"], ada.setup["game"], ada.setup["player_id"]) == (["move"], "nim", 1)
    assert (state["valid_actions"], state["stones"], state["you"]) == (["1", "2", "3"], 5, 1)
    assert state["arena"] == {"plies": 0}
    assert "board" not in state
    for wrong, code in ({"move": "4"}, "illegal_move"), ({"x": 1, "y": 2}, "bad_message"):
        ada.send(action="move", **wrong)
        assert ada.receive("error")["code"] == code
    ada.send(action="move", move=2)
    assert bo.turn()["you"] == 2
    bo.play("3")
    result = ada.receive("game_over")
    assert (result["winner"], result["stones"], result["valid_actions"]) == (2, 0, [])
    assert ada.receive("setup")["player_id"] == 2

    while (update := watcher.receive("update"))["status"] == "waiting":
        pass
    assert update["you"] is None
    assert [picture[0]["fill"] for picture in update["arena"]["seat_pictures"]] == [1, 2]
    schema = json.loads((ROOT / "docs/protocol.schema.json").read_text(encoding="utf-8"))
    for message in ada.received + watcher.received:
        Draft202012Validator({"$defs": schema["$defs"], "$ref": "#/$defs/Message2"}).validate(message)
    replay = arena.games()[0]
    assert (replay["format"], replay["movers"], replay["payoffs"]) == (2, [1, 2], [0, 1])
    assert [position["stones"] for position in replay["positions"]] == [5, 3, 0]


def test_visitors_choose_only_what_the_rules_list(desk, serve, join):
    arena = serve("--game", nim(desk))
    game = arena.get("/api/server")["games"][-1]
    assert (game["name"], game["title"], game["choices"]) == ("nim", "Nim", {"most": [2, 3], "misere": [False, True]})
    assert game["rules"].startswith("Take one")

    ada, bo = pair(join, arena, game="NIM", options={"most": 2, "stones": 15}, opening="2 1")
    state = ada.turn()
    assert (state["valid_actions"], state["stones"], state["moves"]) == (["1", "2"], 12, "2 1")
    assert bo.receive("state")["options"]["most"] == 2
    assert join(arena.url + "/?misere=true").receive("setup")["options"]["misere"] is True
    assert join(arena.url, game="othello", opponent="random").receive("setup")["game"] == "othello"

    join(arena.url, room="waiting").receive("setup")
    for hello, code in [
        ({"options": {"stones": 9}}, "bad_options"),
        ({"options": {"most": 4}}, "bad_options"),
        ({"options": {"most": 2, "misere": True}}, "bad_options"),
        ({"options": {"size": 4}}, "bad_options"),
        ({"opening": "1 9"}, "bad_opening"),
        ({"opening": "3 3 3 3 3"}, "bad_opening"),
        ({"opening": "1 " * 1001}, "bad_opening"),
        ({"opponent": "max"}, "unknown_opponent"),
        ({"game": "hex"}, "unknown_game"),
        ({"game": str(nim(desk, name="other.py"))}, "unknown_game"),
        ({"game": "stdio:true"}, "unknown_game"),
        ({"room": "waiting", "options": {"most": 2}}, "room_mismatch"),
        ({"room": "waiting", "game": "go"}, "room_mismatch"),
    ]:
        assert join(arena.url, **hello).receive("error")["code"] == code, hello


def test_a_person_takes_a_move_back(desk, serve, join):
    person = join(serve("--game", nim(desk)).url, human=True, opponent="minimax")
    person.turn()
    person.play("1")
    assert person.turn()["stones"] < 14
    person.send(action="take_back")
    assert person.turn()["stones"] == 15
    person.play("3")
    assert person.turn()["moves"].startswith("3 ")


def test_rules_may_allow_what_they_do_not_list(desk, serve, join):
    ada, bo = pair(join, serve("--game", nim(desk, "def allows(self, action):\n    return action in '1234'")))
    play([ada], "5")
    assert ada.receive("error")["code"] == "illegal_move"
    ada.play("4")
    assert bo.turn()["stones"] == 11


def test_a_game_with_chance_keeps_its_seed_until_it_is_over(desk, serve, join):
    arena = serve("--game", desk.write("pig.py", PIG))
    person = join(arena.url, human=True, opponent="random", room="r")
    person.turn()
    person.play("roll")
    person.turn()
    person.send(action="take_back")
    assert person.receive("error")["code"] == "not_allowed"
    assert "seed" not in arena.get("/api/rooms/r/game")
    person.send(action="resign")
    person.receive("game_over")
    assert arena.games()[0]["seed"] not in json.dumps(person.received)
    assert join(arena.url, opening="roll").receive("error")["code"] == "bad_opening"


@pytest.mark.parametrize("statement", ["1 / 0", "os._exit(1)", "self.current_turn = 'me'"])
def test_rules_that_fail_abort_their_game_and_no_other(desk, serve, join, statement):
    arena = serve("--game", nim(desk, on_move("self.taken == ['1', '1']", statement)))
    spoilt, sound = pair(join, arena, "a", games=1), pair(join, arena, "b", games=1)
    play(sound, "3", "3")
    sound[0].turn()
    play(spoilt, "1", "1")
    result = spoilt[1].receive("game_over")
    assert (result["reason"], result["winner"]) == ("aborted", None)
    command = arena.process.expect(r"arena check-game .* --seed \S+ --position '1 1'")[0]
    desk.shell(command, status=1)

    sound[0].play("3")
    play(sound[::-1], "3", "3")
    assert sound[0].receive("game_over")["winner"] == 1
    assert [(game["reason"], game.get("cause")) for game in arena.games()] == [
        ("aborted", "rules_failed"),
        ("finished", None),
    ]


def test_stuck_rules_delay_no_native_game_and_are_on_nobodys_clock(desk, serve, join):
    stuck = desk.folder / "stuck"
    changes = on_move("self.taken == ['1']", f"Path({str(stuck)!r}).touch(); time.sleep(600)")
    arena = serve("--game", nim(desk, changes), "--move-time", "5s")
    first, second = pair(join, arena, "a", games=1), pair(join, arena, "b", games=1)
    play(first, "1")
    until(stuck.exists)
    play(second, "2")
    assert join(arena.url, game="ttt", opponent="easy", games=1).play_out()["reason"] == "finished"
    assert [game["game"] for game in arena.games()] == ["tic-tac-toe"]
    assert first[0].receive("game_over")["reason"] == "aborted"
    assert second[1].turn()["stones"] == 13


def test_a_search_delays_no_other_game(desk, serve, join):
    searching, released = desk.folder / "searching", desk.folder / "released"
    slow = f"""
        def evaluate(self, seat):
            Path({str(searching)!r}).touch()
            while not Path({str(released)!r}).exists():
                time.sleep(0.01)
            return 0
    """
    arena = serve("--game", nim(desk, slow))
    waiting = join(arena.url, opponent="greedy", seat=2)
    until(searching.exists)
    assert join(arena.url, opponent="random", games=1).play_out()["reason"] == "finished"
    released.touch()
    assert waiting.turn()["stones"] < 15


def test_what_the_rules_print_is_logged_as_text(desk, serve, join):
    arena = serve("--game", nim(desk, on_move(True, "print('took', action, '\\x1b[2J' + 'x' * 200_000)")))
    assert join(arena.url, opponent="mcts:playouts=20", games=1).play_out()["reason"] == "finished"
    arena.process.expect("took 1")
    assert "\x1b" not in arena.process.output


def test_the_server_analyses_only_games_of_its_own_rules(desk, serve, join):
    def analysis(arena):
        request = Request(f"http://127.0.0.1:{arena.port}/api/games/{arena.games()[0]['id']}/analysis", method="POST")
        with build_opener(ProxyHandler({})).open(request) as response:
            return json.loads(re.findall(r"data: (.*)", response.read().decode())[-1])["analysis"]

    arena = serve("--game", nim(desk), "--option", "stones=5")
    ada, bo = pair(join, arena, games=1, options={"misere": False})
    play([ada, bo], "2", "3")
    ada.receive("game_over")
    desk.write("games.jsonl", desk.run("export", "--db", "0.db").out)
    assert [(move["best"], move["mark"]) for move in analysis(arena)["moves"]] == [("1", "likely_blunder"), ("3", None)]

    desk.run("import", "games.jsonl", "--db", "1.db")
    other = serve("--game", nim(desk, "title = 'Changed'"))
    assert other.games()[0]["analysis_depths"] == []
    with pytest.raises(HTTPError, match="400"):
        analysis(other)
