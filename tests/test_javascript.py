"""The JavaScript example."""

import pytest
from processes import GAMES, ROOT

NODE = ["node", "--experimental-websocket", ROOT / "agents/javascript/random-agent.mjs"]


@pytest.mark.parametrize("game", GAMES)
def test_it_plays_from_both_seats(arena, start, game):
    size = "&size=5" if game == "go" else ""
    output = start(*NODE, env={"SERVER_URI": f"{arena.url}/?game={game}{size}&opponent=random&games=2"}).finish()
    assert [stored["reason"] for stored in arena.games()] == ["finished"] * 2
    assert output.count("Wins") + output.count("Draw") == 2


def test_it_fails_with_the_cause(arena, start, relay):
    assert "chess" in start(*NODE, f"{arena.url}/?game=chess").finish(1)
    assert "No connection to the arena" in start(*NODE, relay.url).finish(1)
