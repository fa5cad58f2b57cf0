"""`--shard`, and merging by `import`."""

import pytest
from course import built_in, built_ins, remote


def play_shards(course, count):
    """Gives each shard's number of games, and leaves its export in `K.jsonl`."""
    runs = [course.begin("--json", "--shard", f"{index}/{count}", "--db", f"{index}.db") for index in range(count)]
    sizes = [run.finish().json()["games"] for run in runs]
    for index in range(count):
        course.write(f"{index}.jsonl", course.run("export", "--db", f"{index}.db").out)
    return sizes


@pytest.mark.parametrize(("names", "games", "count"), [("abcde", 2, 3), ("abcd", 8, 4), ("abc", 14, 5), ("ab", 4, 3)])
def test_shares_are_even_and_merge_in_any_order_and_any_number_of_times_into_an_unbroken_run(
    course, names, games, count
):
    course.enter(*built_ins(names), games=games)
    unbroken, sizes = course.tournament("--db", "unbroken.db"), play_shards(course, count)
    assert sum(sizes) == unbroken["games"]
    assert max(sizes) - min(sizes) <= 2

    course.run("import", *[f"{index}.jsonl" for index in [1, *reversed(range(count)), 0]])
    course.run("import", "1.jsonl")
    assert course.play() == course.play(db="unbroken.db")
    assert course.run("report", "last", "--json").json()["standings"] == unbroken["standings"]
    merged = course.begin("--json").finish()
    assert merged.json() == unbroken
    assert "with 0 games to play" in merged.err


def test_a_lost_shard_is_all_that_the_merged_store_still_plays(course):
    course.enter(course.team("a"), built_in("b"), built_in("staff", panel=True), format="panel", games=6)
    play_shards(course, 3)
    course.run("import", "0.jsonl", "2.jsonl")
    assert "arena tournament" in course.run("report", "last").err
    run = course.begin("--json").finish()
    assert "with 4 games to play" in run.err
    assert run.json() == course.tournament("--db", "unbroken.db")


def test_a_shard_goes_on_with_its_own_share_after_a_late_entry(course):
    course.enter(*built_ins("abc"), games=6)
    play_shards(course, 2)
    course.enter(*built_ins("abcd"), games=6)
    assert play_shards(course, 2) == [18, 18]


@pytest.mark.parametrize(("shard", "cause"), [("4/4", "from 0"), ("0/0", "below N"), ("2", "K/N"), ("0/2", "remote")])
def test_a_shard_that_cannot_be_played_is_refused(course, shard, cause):
    course.enter(built_in("a"), remote("b"))
    assert cause in course.refusal("--shard", shard, status=2)
