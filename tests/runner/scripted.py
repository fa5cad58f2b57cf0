"""The body of the scripted agents. Each test gives one its own `choose` and `on_setup`, which misbehave."""

import json
import os
import sys
import time
from pathlib import Path


def first(state):
    return state["valid_actions"][0]


def note(name, text=""):
    """Adds a line to a file that the test reads."""
    with Path(name).open("a") as file:
        file.write(f"{text}\n")


def lines(name):
    return len(Path(name).read_text().splitlines()) if Path(name).exists() else 0


def wait_for(name, count=1):
    while lines(name) < count:
        time.sleep(0.01)


def hang():
    note("hanging", os.getpid())
    time.sleep(600)


def converse(messages, send, hooks):
    """`choose` gives an action, a whole message, or None for no answer."""
    for text in messages:
        message = json.loads(text)
        if message["type"] == "setup":
            setup = message
            hooks.get("on_setup", id)(message)
        elif message["type"] == "game_over":
            hooks.get("on_game_over", id)(message)
        elif message["type"] == "state" and message["current_turn"] == setup["player_id"]:
            action = hooks.get("choose", first)(message)
            if isinstance(action, list | int) or (isinstance(action, str) and setup["action_fields"] == ["move"]):
                values = action if isinstance(action, list) else [action]
                action = {"action": "move", **dict(zip(setup["action_fields"], values, strict=True))}
            if action is not None:
                send(json.dumps(action))


def over_stdio(hooks):
    converse(sys.stdin, lambda text: print(text, flush=True), hooks)


def over_socket(hooks):
    """Like an SI2 agent, it logs any exception and exits with 0."""
    from websockets.sync.client import connect

    try:
        with connect(
            hooks.get("URI") or os.environ["SERVER_URI"], open_timeout=None, **hooks.get("DIAL", {})
        ) as socket:
            socket.send(json.dumps({"client": "agent", **hooks.get("HELLO", {})}))
            converse(socket, socket.send, hooks)
    except Exception as error:
        print(f"Connection lost: {error}", file=sys.stderr)
