"""A knockout: its seeds, byes and tie-breaks, and what a second run does with them."""

import os
import re
import signal
import subprocess

import pytest
from course import built_in, built_ins, by_name, fetch, left_out, remote
from desk import until
from processes import BIN, PATIENCE, ROOT

RESIGNS = "choose = lambda state: {'action': 'resign'}"


def perfect(names):
    return [built_in(name, "max") for name in names]


def enter(course, *agents, **settings):
    course.enter(*agents, **{"format": "knockout", "openings": "none", **settings})


def ties(result, *keys):
    return [[tuple(tie[key] for key in keys) for tie in each] for each in result["bracket"]]


def test_the_best_seeds_get_byes_and_a_level_tie_goes_to_the_higher_seed(course):
    enter(course, *perfect("abcdef"), top=5, tie_break=2, title="The *Cup*")
    result = course.tournament()
    assert ties(result, "players", "points", "winner", "decided_by") == [
        [
            (["a"], [0], "a", "bye"),
            (["d", "e"], [3, 3], "d", "seed"),
            (["b"], [0], "b", "bye"),
            (["c"], [0], "c", "bye"),
        ],
        [(["a", "d"], [3, 3], "a", "seed"), (["b", "c"], [3, 3], "b", "seed")],
        [(["a", "b"], [3, 3], "a", "seed")],
    ]
    assert by_name(result, "rank") == {"a": 1, "b": 2, "c": 3, "d": 3, "e": 5}
    assert (result["title"], result["games"], result["scheduled"], result["yet_to_play"]) == ("The *Cup*", 24, 24, [])
    assert course.tournament() == result
    assert re.search(r"Final +a \(1\) +3 : 3 +b \(2\) +a, as the higher seed", course.begin().finish().out)
    assert course.report()["e"]["rank"] == "5"
    assert "| Final | a (1) | 3 : 3 | b (2) |" in course.read("report/report.md")

    enter(course, *perfect("abcdef"), top=5, tie_break=0)
    shorter = course.tournament()
    assert (shorter["event"], shorter["games"]) == (result["event"], 8)
    for change in ({"top": 2}, {"top": 5, "games": 4}):
        enter(course, *perfect("abcdef"), tie_break=0, **change)
        assert course.tournament()["event"] != result["event"]


def test_a_tie_break_stops_at_the_first_pair_that_is_not_level(course):
    enter(course, *built_ins("abcdefghijklmnop"), tie_break=20)
    bracket, games = course.tournament()["bracket"], course.games()
    played = [tie for each in bracket for tie in each]
    assert any(tie["is_tie_break"] for tie in played)
    for tie in played:
        leads = [0] * (tie["games"] // 2)
        for game in (game for game in games if set(game["players"]) == set(tie["players"])):
            if game["winner"]:
                leads[game["pair"]] += 1 if game["players"][game["winner"] - 1] == tie["winner"] else -1
        assert not any(leads[:-1])
        assert leads[-1] > 0


def test_the_guides_final_is_seeded_from_an_earlier_event_once(course):
    weak, strong = built_in("weak"), built_in("strong", "max")
    course.enter(weak, strong, built_in("staff"), id="grading", games=20)
    course.tournament()
    course.write("teams.csv", "name,builtin\nlate,random\nweak,random\nstrong,max\n")
    guide = (ROOT / "docs/final.md").read_text(encoding="utf-8")
    course.write("class.toml", re.search(r"```toml\n(.*?)```", guide, re.DOTALL)[1].replace("othello", "ttt"))
    course.write("class.toml", course.read("class.toml").replace("sandbox = true", ""))
    first = course.begin("--json").finish()
    assert ties(first.json(), "players")[0] == [(["strong"],), (["weak", "late"],)]
    assert re.search(r"no rank.*: late", first.err)

    final = course.read("class.toml")
    course.enter(built_in("late", "max"), weak, id="grading", seed=1)
    course.tournament()
    course.write("class.toml", final)
    assert course.tournament() == first.json()


def test_a_changed_winner_sets_the_later_rounds_aside_and_the_same_winner_does_not(course):
    enter(course, built_in("a", "max"), built_in("b", "max"), course.team("c", RESIGNS), tie_break=0)
    first = course.tournament()
    voided = next(game["id"] for game in course.games() if "c" in game["players"])
    course.begin("--void", voided).finish()
    assert course.run("report", "last", "--json").json()["bracket"][1][0]["players"] == ["a", None]
    assert course.tournament()["bracket"] == first["bracket"]
    assert len(course.games()) == 5

    enter(course, built_in("a", "max"), course.team("b", RESIGNS), built_in("c", "max"), tie_break=0)
    result = course.tournament("--replay-changed")
    assert ties(result, "players", "winner")[1] == [(["a", "c"], "a")]
    assert (result["games"], len(course.games())) == (4, 9)


def test_a_broken_entry_loses_by_walkover_until_it_can_start(course):
    needs_file = course.team("c", setup=["test", "-e", str(course.folder / "ready")])
    enter(course, built_in("a", "max"), course.team("b", RESIGNS), needs_file, tie_break=0)
    result = course.tournament()
    assert ties(result, "winner", "decided_by")[0][1] == ("b", "walkover")
    assert (list(left_out(result)), result["games"], result["scheduled"]) == (["c"], 2, 2)
    assert course.tournament() == result

    course.write("ready", "")
    result = course.tournament()
    assert (ties(result, "players")[1], left_out(result)) == ([(["a", "c"],)], {})
    assert (result["games"], len(course.games())) == (4, 6)


def test_a_remote_entry_is_awaited_and_one_that_is_withdrawn_loses_by_walkover(course, join):
    enter(course, built_in("a"), remote("b"), remote("c"), built_in("d"), tie_break=0)
    run = course.host()
    until(lambda: "Waiting for b, c" in run.err)
    event = fetch(run.port, "/api/events/last")
    assert (event["state"], event["games"], event["scheduled"]) == ("unfinished", 2, 6)
    run.end_with(signal.SIGKILL)

    enter(course, built_in("a"), remote("b"), built_in("d"), tie_break=0)
    run = course.host()
    client = join(run.urls["b"])
    client.play_out(), client.play_out()
    assert "b, by walkover" in run.finish().out
    assert len(course.games()) == 4


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_each_watched_round_waits_for_enter_in_a_terminal(course):
    enter(course, *perfect("abcd"), tie_break=0)
    keyboard, terminal = os.openpty()
    command = [BIN / "arena", "tournament", "class.toml", "--watch", "--viewer-port", "0"]
    run = subprocess.Popen(command, cwd=course.folder, env=course.env, stdin=terminal, stdout=terminal, stderr=terminal)
    os.close(terminal)
    try:
        shown = b""
        for rounds, games in [(1, 0), (2, 4)]:
            while shown.count(b"Press Enter") < rounds:
                shown += os.read(keyboard, 4096)
            assert fetch(int(re.search(rb"localhost:(\d+)", shown)[1]), "/api/events/last")["games"] == games
            os.write(keyboard, b"\n")
        while b"The winner is a" not in shown:
            shown += os.read(keyboard, 4096)
    finally:
        run.kill()
        run.wait(PATIENCE)
        os.close(keyboard)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"top": 1}, "top must be"),
        ({"games": 1001}, "games must be"),
        ({"tie_break": 101}, "tie_break must be"),
        ({"format": "round-robin", "top": 2}, 'top needs format = "knockout"'),
        ({"seeding": "nothing"}, 'no event "nothing"'),
        ({"title": "two\nlines"}, "title must be"),
    ],
)
def test_a_mistake_is_named(course, settings, cause):
    enter(course, *built_ins("ab"), **settings)
    assert cause in course.refusal()


def test_shards_are_refused(course):
    enter(course, *built_ins("ab"))
    assert "--shard" in course.refusal("--shard", "0/2", status=2)
