"""What `analyze` says of a game and of an event, and what `report` makes of it."""

import csv
import re
import signal
import sqlite3
from contextlib import closing
from functools import cache

import pytest
from desk import TTT, until
from processes import ROOT

QUICK = ["--effort", 0.01]
ROWS = [[column + row for column in "abc"] for row in "123"]
LINES = [*ROWS, *zip(*ROWS, strict=True), ["a1", "b2", "c3"], ["c1", "b2", "a3"]]
CELLS = {cell for line in LINES for cell in line}


@cache
def solved(own, other):
    """The mover's result in tic-tac-toe."""
    if any(other >= set(line) for line in LINES):
        return -1
    return max((-solved(other, own | {cell}) for cell in CELLS - own - other), default=0)


def value(moves):
    return solved(frozenset(moves[-2::-2] if len(moves) > 1 else []), frozenset(moves[::-2]))


def losses(game):
    """Each chosen move's number, player and loss."""
    moves = game["moves"].split()
    for ply in range(game["opening_plies"], len(moves)):
        yield ply + 1, game["players"][ply % 2], (value(moves[:ply]) + value(moves[: ply + 1])) / 2


def imported(desk, name, text, *flags):
    desk.run("import", desk.write(name, text), *flags)
    return desk.run("games", "--json").json()[0]["id"]


def rows(desk, name):
    with (desk.folder / "report" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def commands(text):
    return re.findall(r"^ *(arena check .*)", text, re.MULTILINE)


def test_a_game_is_shown_move_by_move(desk):
    game = imported(desk, "game.txt", "b2 b1 b3 a1 a3 a2 c3", *TTT)
    out = desk.run("analyze", game).out
    assert re.search(r"^6 .* a2 +loss.* c1 +win.* blunder$", out, re.MULTILINE)
    assert "(X): 2 blunders (3, 5)\n" in out
    assert "arena check AGENT --game tic-tac-toe --position 'b2 b1 b3 a1 a3'" in out


def test_an_event_has_the_losses_that_a_plain_search_finds_after_odd_openings(desk):
    desk.write("book.txt", "b2\nb2 b1 a1\na1 b1\n")
    desk.match("random", "greedy", *TTT, "-n", 24, "--openings", "book.txt", "--seed", 1)
    games = {game["id"]: game for game in desk.games()}
    result = desk.run("analyze", "--event", "last", "--json").json()
    assert [result["games"], *(agent["name"] for agent in result["agents"])] == [24, "greedy", "random"]
    for agent in result["agents"]:
        own = [(number, loss) for game in games.values() for number, who, loss in losses(game) if who == agent["name"]]
        by_phase = {
            name: sum(loss for number, loss in own if (number - 1) // 3 == index)
            for index, name in enumerate(["opening", "middle game", "endgame"])
        }
        assert {phase["phase"]: phase["loss"] for phase in agent["phases"]} == by_phase
        assert agent["worst_phase"] == max(by_phase, key=by_phase.get)
        assert (agent["moves"], agent["blunders"]) == (len(own), sum(loss > 0 for _, loss in own))
        assert 1 <= len({worst["position"] for worst in agent["worst"]}) == len(agent["worst"]) <= 3
        for worst in agent["worst"]:
            assert (worst["number"], agent["name"], worst["loss"]) in losses(games[worst["game_id"]])
            moves = worst["position"].split()
            assert -value([*moves, worst["best"]]) == value(moves) > -value([*moves, worst["move"]])

    desk.run("report", "last")
    assert [float(row["loss"]) for row in rows(desk, "moves.csv")] == [
        loss
        for id in dict.fromkeys(row["game_id"] for row in rows(desk, "moves.csv"))
        for *_, loss in losses(games[id])
    ]
    assert [float(row["loss"]) for row in rows(desk, "losses.csv")] == [
        phase["loss"] for agent in result["agents"] for phase in agent["phases"]
    ]


@pytest.mark.parametrize("game", [TTT, ["--game", "go", "--option", "size=5", "--option", "black=B2 D4"]])
def test_the_printed_command_brings_the_same_move_again(desk, game):
    desk.agent("my bots/it's")
    flags = ["--dir-a", "my bots", "--name-a", "=a|b", "--seed", 1, "--openings", "none"]
    desk.match(desk.agent("it's"), "mcts:playouts=100", *game, "-n", 2, *flags)
    (desk.folder / "it's.py").unlink()
    arguments = ["analyze", "--event", "last", "--player", "=a|b", "--effort", 0.03]
    [agent] = desk.run(*arguments, "--json").json()["agents"]
    worst = agent["worst"][0]
    assert commands(desk.run(*arguments).out)[0] == worst["command"]
    check = desk.shell(worst["command"] + " --json").json()["checks"][0]
    assert (check["position"], check["moves"][0]) == (worst["position"], worst["move"])

    desk.run("report", "last")
    page = (desk.folder / "report/report.md").read_text(encoding="utf-8")
    assert worst["command"] in commands(page)
    assert any(line.startswith("=a\\|b ") and agent["worst_phase"] in line for line in page.splitlines())
    assert rows(desk, "losses.csv")[0]["name"] == "'=a|b"


def test_the_result_is_the_same_whatever_the_jobs_and_after_an_interruption(desk):
    desk.match("random", "random", "--game", "connect4", "-n", 16, "--seed", 1)
    desk.shell("cp arena.db other.db")
    arguments = ["analyze", "--event", "last", "--json", "--effort", 0.03]

    def stored():
        with closing(sqlite3.connect(desk.folder / "arena.db")) as store:
            return store.execute("SELECT count(*) FROM analyses").fetchone()[0]

    run = desk.start(*arguments, "-j", 1)
    until(stored)
    assert "the same command" in run.end_with(signal.SIGINT).err
    kept = stored()
    desk.run("report", "last")
    assert f"Only {kept} of the 16 games" in (desk.folder / "report/report.md").read_text(encoding="utf-8")
    resumed = desk.run(*arguments, "-j", 1)
    assert f"{16 - kept}/{16 - kept} games" in resumed.err
    assert resumed.json() == desk.run(*arguments, "-j", 3, "--db", "other.db").json()
    assert desk.run(*arguments).err == ""


def test_a_report_with_no_analysis_says_how_to_get_one(desk):
    desk.match("random", "random", *TTT, "-n", 2, "--db", "my games.db")
    report = ["report", "last", "--db", "my games.db", "--json"]
    assert "losses.csv" not in desk.run(*report).json()["files"]
    desk.shell(re.search(r"arena analyze .*", (desk.folder / "report/report.md").read_text(encoding="utf-8"))[0])
    assert {"losses.csv", "loss.svg"} < set(desk.run(*report).json()["files"])


def test_forfeited_games_are_analysed_as_far_as_they_went(desk):
    quitter = desk.agent("quitter", "choose = lambda state: sys.exit(1)")
    desk.match(quitter, "random", *TTT, "-n", 2, "--openings", "none")
    quitter, random = desk.run("analyze", "--event", "last", "--json").json()["agents"]
    assert (quitter["moves"], quitter["worst_phase"], quitter["worst"], random["moves"]) == (0, None, [], 1)
    assert all("(crash)" in desk.run("analyze", game["id"]).out for game in desk.games())


def test_the_passes_of_an_imported_game_of_go_are_not_judged(desk):
    game = imported(desk, "game.sgf", "(;GM[1]SZ[5]KM[0.5];B[cc];B[bb];W[];B[];W[dd];B[dc];W[];B[])")
    moves = desk.run("analyze", game, "--json", *QUICK).json()["moves"]
    assert [move["loss"] is None for move in moves] == [move["move"] == "pass" for move in moves]
    for command in commands(desk.run("analyze", game, *QUICK).out):
        desk.shell(command.replace("AGENT", "random"))


def test_the_best_move_is_never_marked(desk):
    desk.match("greedy", "random", "--game", "uttt", "-n", 2, "--seed", 1)
    moves = desk.run("analyze", desk.games()[0]["id"], "--json", *QUICK).json()["moves"]
    assert any(move["mark"] for move in moves)
    assert {(move["loss"] or 0, move["mark"]) for move in moves if move["move"] == move["best"]} == {(0, None)}


def test_a_mistake_in_the_command_is_named(desk):
    desk.match("greedy", "random", *TTT, "-n", 2)
    for arguments, status, cause in [
        ([], 2, "GAME_ID"),
        (["last"], 1, "use --event"),
        (["--event", "nothing"], 1, "nothing"),
        (["--event", "last", "--player", "gredy"], 1, "greedy, random"),
        *((["--event", "last", "--effort", effort], 2, "0.01 to 1000") for effort in ("0", "nan", "1e9")),
    ]:
        assert cause in desk.run("analyze", *arguments, status=status).err


def test_the_manual_names_every_flag_and_json_key(desk):
    desk.match("random", "random", *TTT, "-n", 4, "--seed", 1)
    outputs = [desk.run("analyze", *which, "--json").out for which in (["--event", "last"], [desk.games()[0]["id"]])]
    keys = {f"`{key}`" for key in re.findall(r'"(\w+)":', "".join(outputs))}
    flags = set(re.findall(r"--[a-z-]+", desk.run("analyze", "--help").out)) - {"--help"}
    manual = (ROOT / "docs/analysis.md").read_text(encoding="utf-8")
    assert {name for name in keys | flags if name not in manual} == set()
