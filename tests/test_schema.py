"""Real traffic of every kind, held against docs/protocol.schema.json."""

import json
import re

import pytest
from jsonschema import Draft202012Validator
from processes import GAMES, ROOT

SCHEMA = json.loads((ROOT / "docs/protocol.schema.json").read_text(encoding="utf-8"))


def validator(name):
    return Draft202012Validator({"$defs": SCHEMA["$defs"], "$ref": f"#/$defs/{name}"})


def kinds(name, tag):
    return {variant["properties"][tag]["const"] for variant in SCHEMA["$defs"][name]["oneOf"]}


def check(clients):
    """Validates all that these clients sent and received, and returns the actions and types that were seen."""
    hello, request, message = map(validator, ["Hello", "Request", "Message"])
    for client in clients:
        hello.validate(client.sent[0])
        for sent in client.sent[1:]:
            request.validate(sent)
        for received in client.received:
            message.validate(received)
    actions = {sent["action"] for client in clients for sent in client.sent[1:]}
    return actions, {received["type"] for client in clients for received in client.received}


def test_the_schema_is_well_formed():
    Draft202012Validator.check_schema(SCHEMA)


@pytest.mark.parametrize("game", GAMES)
def test_a_whole_game_and_its_updates(serve, join, game):
    arena = serve("--move-time", "5m", "--clock", "10m+1s")
    watcher = join(arena.url, "frontend", room="r")
    watcher.receive("update")
    player = join(
        arena.url, game=game, options={"size": 5} if game == "go" else {}, room="r", opponent="random", games=1
    )
    player.play_out()
    while watcher.receive("update")["status"] != "over" and watcher.received[-1]["open"]:
        pass
    assert check([player, watcher]) == ({"move"}, {"setup", "state", "game_over", "update"})


def test_every_type_in_both_directions(arena, serve, join, relay):
    relay.point_at(arena.port)
    ada = join(relay.url, name="ada", game="go", room="r", opening="E5 D4", seat=1, protocol=1, unlisted=True)
    ada.receive("setup")
    bo = join(arena.url, name="bo", room="r", human=True)
    ada.play([0, 0], turn_id=ada.turn()["turn_id"], info={"eval": 0.5, "values": {"A9": 0.5}})
    bo.turn()
    bo.send(action="chat", text="hello")
    ada.receive("chat")
    bo.send(action="telemetry", data={"depth": 3})
    bo.send(action="ping")
    bo.receive("pong")
    bo.send(action="take_back")
    bo.receive("error")
    bo.play([0, 0])
    bo.receive("error")
    relay.cut()
    bo.receive("opponent_left")
    watcher = join(arena.url, "frontend", room="r")
    watcher.receive("update")
    ada_again = join(arena.url, protocol=1, resume_key=ada.setup["resume_key"])
    bo.receive("opponent_back")
    bo.play("pass")
    ada_again.turn()
    ada_again.send(action="resign")
    bo.receive("game_over")
    bo.send(action="ready")
    bo.receive("state")
    bo.send(action="restart")
    assert bo.receive("game_over")["reason"] == "aborted"
    show = join(arena.url, "frontend", agents=["random", "greedy"])
    show.receive("update")
    alone = join(serve("--game", "maze").url)
    alone.receive("reset")

    assert check([ada, bo, ada_again, watcher, show, alone]) == (kinds("Request", "action"), kinds("Message", "type"))


def test_the_examples_in_the_protocols_page_are_valid():
    page = (ROOT / "docs/protocol.md").read_text(encoding="utf-8")
    examples = re.findall(r'`(\{"(?:type|action|client)":.*?\})`', page)
    assert len(examples) > 10
    for example in examples:
        Draft202012Validator(SCHEMA).validate(json.loads(example))


def test_wrong_messages_are_rejected(arena, join):
    player = join(arena.url, opponent="random")
    state, setup = player.turn(), player.setup
    player.send(action="resign")
    result = player.receive("game_over")
    wrong = [
        [],
        {},
        {"client": "referee"},
        {"client": "agent", "seat": 3},
        {"client": "agent", "games": 0},
        {"action": "dance"},
        {"action": "chat"},
        {"action": "pass", "info": "text"},
        {"action": "move", "x": 1, "y": 2, "turn_id": -1},
        {"type": "error", "code": "novel", "message": ""},
        setup | {"player_id": 0},
        state | {"board": [[4]]},
        state | {"valid_actions": [["f", 5]]},
        state | {"moves": ["f5"]},
        {key: value for key, value in state.items() if key != "turn_id"},
        result | {"reason": "boredom"},
        result | {"scores": [1, 0]},
    ]
    schema = Draft202012Validator(SCHEMA)
    assert [message for message in [setup, state, result, *wrong] if schema.is_valid(message)] == [setup, state, result]
