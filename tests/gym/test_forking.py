import multiprocessing

import pytest

from board_arena_gym import BatchEnv


def draw(_):
    return tuple(BatchEnv("go", 64).random_actions())


@pytest.mark.skipif("fork" not in multiprocessing.get_all_start_methods(), reason="it needs fork")
def test_forked_workers_do_not_share_their_random_numbers():
    draws = [draw(0)]
    for _ in range(2):
        with multiprocessing.get_context("fork").Pool(1) as pool:
            draws += pool.map(draw, [0])
    assert len({*draws, draw(0)}) == 4
