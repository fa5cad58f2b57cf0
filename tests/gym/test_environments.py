import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, seed_test
from playing import IDS, STARTS, decoded

from board_arena_gym import BatchEnv, Position
from board_arena_gym.gymnasium import OpponentEnv
from board_arena_gym.pettingzoo import SelfPlayEnv

every_start = pytest.mark.parametrize(("game", "options"), STARTS, ids=IDS)


def reward(position, player):
    return {None: 0, player: 1, 3 - player: -1}[position.winner]


@every_start
@pytest.mark.filterwarnings("error", "ignore:.*is all zeros")  # as an empty board and a finished game's mask are
def test_pettingzoos_own_tests_pass(game, options):
    api_test(SelfPlayEnv(game, **options))
    seed_test(lambda: SelfPlayEnv(game, **options))


@every_start
def test_each_agent_sees_the_board_and_gets_its_reward(game, options):
    env, rewards = SelfPlayEnv(game, render_mode="ansi", **options), {}
    env.reset()
    for agent in env.agent_iter():
        observation, rewards[agent], terminated, _, _ = env.last()
        if not terminated:
            for player, name in enumerate(env.possible_agents, 1):
                assert decoded(env.observe(name)["observation"], player) == env.position.board
                assert env.observe(name)["action_mask"].any() == (name == agent)
        env.action_space(agent).seed(len(env.position.moves))
        env.step(None if terminated else env.action_space(agent).sample(observation["action_mask"]))
    assert rewards == {f"player_{player}": reward(env.position, player) for player in (1, 2)}
    assert env.position.is_over
    assert env.render() == str(env.position)


@every_start
@pytest.mark.filterwarnings("error")
def test_gymnasiums_own_check_passes(game, options):
    check_env(gymnasium.make("BoardArena-v0", game=game, opponent="greedy", **options).unwrapped)


@every_start
def test_the_learner_plays_either_seat_to_the_end(game, options):
    env = OpponentEnv(game, "random", **options)

    def episode(seed):
        observation, _ = env.reset(seed=seed)
        env.action_space.seed(seed)
        terminated = False
        while not terminated:
            assert (env.action_masks() == observation["action_mask"]).all()
            observation, earned, terminated, _, _ = env.step(env.action_space.sample(observation["action_mask"]))
            assert decoded(observation["observation"], env.player) == env.position.board
            assert (earned, terminated) == (reward(env.position, env.player), env.position.is_over)
        return env.player, env.position.moves

    episodes = [episode(seed) for seed in range(3)]
    assert {player for player, _ in episodes} == {1, 2}
    assert episode(0) == episodes[0]


def test_an_illegal_action_is_refused_or_loses():
    with pytest.raises(ValueError, match="flips no disc"):
        SelfPlayEnv("othello").step(0)
    env = OpponentEnv("othello", seat=1)
    env.reset()
    with pytest.raises(ValueError, match="from 0 to 63, not 64"):
        env.step(64)
    _, reward, terminated, truncated, info = env.step(0)
    assert (reward, terminated, truncated, list(info)) == (-1, True, False, ["illegal_move"])
    assert "[0, 0]" in info["illegal_move"] and "no disc" in info["illegal_move"]
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(19)


@every_start
def test_a_batch_plays_as_positions_do(game, options):
    start, env = Position(game, **options), BatchEnv(game, 8, seed=1, **options)
    positions, step, finished = [start] * 8, env.reset(), 0
    assert (step.observations.shape, step.action_masks.shape) == ((8, *env.observation_shape), (8, env.num_actions))
    while finished < 16:
        assert (step.observations == [position.observation() for position in positions]).all()
        assert (step.action_masks == [position.action_mask() for position in positions]).all()
        assert list(map(decoded, step.observations, step.current_turn)) == [position.board for position in positions]
        movers, indices = step.current_turn.tolist(), env.random_actions()
        step = env.step(indices)
        positions = [position.play(start.action_at(index)) for position, index in zip(positions, indices, strict=True)]
        assert step.rewards.tolist() == list(map(reward, positions, movers))
        assert step.done.tolist() == [position.is_over for position in positions]
        positions = [start if position.is_over else position for position in positions]
        finished += step.done.sum()
    assert (env.reset().observations == start.observation()).all()


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([19, 0], r"actions\[1\] \(0\) is illegal: it flips no disc"),
        ([19, 64], r"actions\[1\] must be from 0 to 63, not 64"),
        ([-1, 19], r"actions\[0\] must be from 0 to 63, not -1"),
        ([19], "there are 2 games, but 1 actions"),
        ([19.0, 19.0], "must be 2 integers, not float64"),
        ([[3, 2], [3, 2]], r"of shape \(2, 2\)"),
    ],
)
def test_one_bad_action_plays_none(actions, cause):
    env = BatchEnv("othello", 2)
    with pytest.raises(ValueError, match=cause):
        env.step(actions)
    assert env.step(np.array([19, 0, 19, 0], np.uint8)[::2]).current_turn.tolist() == [2, 2]


def test_a_batch_follows_its_seed_and_has_a_limit():
    first, again, other = (BatchEnv("go", 9, seed=seed).random_actions().tolist() for seed in (1, 1, 2))
    assert first == again != other
    for count in (0, -1, 2.0, 10**9):
        with pytest.raises(ValueError, match="num_envs must be a whole number from 1 to 262144"):
            BatchEnv("othello", count)
