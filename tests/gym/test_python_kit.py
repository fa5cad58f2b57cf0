"""Python's starter kit in the native games, where it searches with the gym's rules."""

import runpy

import pytest
from kits import blocks, follow, new_kit, run

from board_arena_gym import GAMES, play_match


@pytest.fixture
def agent_of(tmp_path, monkeypatch):
    def agent_of(game, **settings):
        kit = new_kit(tmp_path, "--game", game)
        monkeypatch.syspath_prepend(kit)
        return runpy.run_path(str(kit / "agent.py"))["MyAgent"](seconds=600, **settings)

    return agent_of


def test_the_commands_of_the_default_readme_work(tmp_path):
    kit = new_kit(tmp_path)
    follow(kit, blocks(kit)[0])


@pytest.mark.parametrize("flags", ["--game connect4", "--game go --option size=5 --option komi=0"])
def test_its_unit_tests_pass_and_it_answers_a_position(tmp_path, flags):
    kit = new_kit(tmp_path, *flags.split())
    for words in blocks(kit)[0][1:3]:
        run(kit, *words)


@pytest.mark.parametrize("game", GAMES)
def test_it_beats_random_play(agent_of, game):
    depth, options = (3, {"size": 5}) if game == "go" else (2, {})
    agent = agent_of(game, depth=depth)

    def choose(position):
        agent.state = position.to_state()
        return agent.deliberate(position.board, position.valid_actions())

    assert play_match(choose, "random", game, games=4, seed=1, **options).score >= 0.7
