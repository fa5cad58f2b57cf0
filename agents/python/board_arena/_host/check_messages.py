"""Checks the methods with which a game speaks its own protocol: `setup_fields`, `write_actions` and `read_action`."""

import json
from typing import Any

from .._types import ArenaError, Message
from .lines import encode
from .rules import Playing, Rules
from .scenes import seen, setup_of


def check_setup_fields(rules: Rules, playing: Playing, request: Message) -> None:
    chance_before, own = playing.random.getstate(), encode(setup_of(playing.game))
    other = encode(setup_of(rules.start(request["options"], "0").game))
    playing.take_chance()
    if own != other or playing.random.getstate() != chance_before:
        raise ArenaError("setup_fields depends on chance, but all games get the same. Put such fields into the view")


def check_written_actions(scene: str) -> None:
    written = json.loads(scene).get("written_actions", [])
    if len({json.dumps(action, sort_keys=True) for action in written}) < len(written):
        raise ArenaError("write_actions writes two actions in the same way, so agents cannot tell them apart")


def check_read_action(game: Any, scene: str, actions: list[str]) -> None:
    """Only the game knows what its messages look like, so this gives it ones that any agent may send."""
    chance_before = game.random.getstate()
    for message in {"action": "?"}, {"action": "move"}, {"action": "move", "move": actions[0]}:
        try:
            name = game.read_action(message)
        except NameError:  # no message can be the cause of that
            raise
        except Exception:
            continue
        if name is not None and not isinstance(name, str):
            raise ArenaError(f"read_action must return the name of an action, or raise, but it returns {name!r:.100}")
    if seen(game) != scene or game.random.getstate() != chance_before:
        raise ArenaError("read_action changes the game or uses chance, but it must only return the name of an action")
