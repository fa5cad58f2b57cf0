"""What `report` writes."""

import csv
import json
import re
from xml.etree import ElementTree

import pytest
from desk import TTT

FILES = {"report.md", "score.svg", "margin.svg", "time.svg", "nodes.svg", "games.csv", "moves.csv"}


def rows(desk, name):
    with (desk.folder / "report" / name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def page(desk):
    return (desk.folder / "report/report.md").read_text(encoding="utf-8")


def texts(desk, name):
    return [text.strip() for text in ElementTree.parse(desk.folder / "report" / name).getroot().itertext()]


def test_a_report_has_the_verdict_the_plots_and_a_row_for_each_game_and_move(desk):
    out = desk.run("match", "minimax:depth=2", "random", "-n", 20, "--seed", 1).out
    result = desk.run("report", "last", "--out", "report", "--json").json()
    assert set(result.pop("files")) == {path.name for path in (desk.folder / "report").iterdir()} == FILES
    assert result == desk.match("--resume", "last")
    assert re.search(r".* is stronger than .*", out)[0] in page(desk)
    assert set(re.findall(r"\]\((.*?)\)", page(desk))) == FILES - {"report.md"}

    games = {game["id"]: game for game in desk.games()}
    assert len(rows(desk, "games.csv")) == 20
    moves = rows(desk, "moves.csv")
    assert len(moves) == sum(len(game["moves"].split()) - game["opening_plies"] for game in games.values())
    for row in moves:
        game = games[row["game_id"]]
        assert row["move"] == game["moves"].split()[int(row["move_number"]) - 1]
        assert row["player"] == game["players"][int(row["seat"]) - 1]
        assert row["player"] != "random" or not row["nodes"]


def test_what_an_earlier_report_left_is_named_and_kept(desk):
    desk.match("random", "random", *TTT, "-n", 2)
    assert not desk.run("report", "last").err
    left = [desk.write(f"report/{name}", "old") for name in ["losses.csv", "teams/team-5.md"]]
    desk.write("report/essay.pdf", "")
    warning = desk.run("report", "last").err
    assert warning.endswith(': "report/losses.csv", "report/teams/team-5.md"\n')
    assert [path.read_text() for path in left] == ["old", "old"]


@pytest.mark.parametrize(
    ("name", "in_markdown", "in_csv"),
    [
        ("=1+1", "=1+1", "'=1+1"),
        ("<b>x</b>", "&lt;b&gt;x&lt;/b&gt;", "<b>x</b>"),
        ("a|b", "a\\|b", "a|b"),
        ("../x", "../x", "../x"),
        ('Zé, "o" 🎲', 'Zé, "o" 🎲', 'Zé, "o" 🎲'),
    ],
)
def test_a_name_stays_text(desk, name, in_markdown, in_csv):
    desk.match("minimax:depth=1", "random", *TTT, "-n", 4, "--name-a", name)
    desk.run("report", "last")
    assert {path.name for path in (desk.folder / "report").iterdir()} == FILES
    assert f"\n| {in_markdown} |" in page(desk)
    assert f"Score of {name} against random" in texts(desk, "score.svg")
    assert name in texts(desk, "time.svg")
    assert {row["player"] for row in rows(desk, "moves.csv")} == {in_csv, "random"}
    assert in_csv in rows(desk, "games.csv")[0].values()


def test_an_agents_output_cannot_close_its_block(desk):
    agent = desk.agent("bad", "choose = lambda state: sys.exit('```\\n<script>')")
    desk.match(agent, "random", *TTT, "-n", 2)
    desk.run("report", "last")
    assert "<script>" in page(desk)
    assert "<script>" not in re.sub(r"(?ms)^(`{4,})text$.*?^\1$", "", page(desk))


@pytest.mark.parametrize("nodes", ["1e308", "-5", "'many'", "0"])
def test_any_number_of_nodes_can_be_plotted(desk, nodes):
    source = f"choose = lambda state: dict(zip('xy', first(state)), action='move', info={{'nodes': {nodes}}})"
    desk.match(desk.agent("boastful", source), "random", *TTT, "-n", 4, "-j", 1)
    for name in desk.run("report", "last", "--json").json()["files"]:
        assert not re.search(r"\b(NaN|inf)\b", (desk.folder / "report" / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    "flags",
    [
        [],
        ["--game", "go", "--option", "size=5", "--option", "komi=0.5", "--clock", "10m+1s", "--restart"],
        ["--openings", "my book.txt", "--name-a", "-it's $HOME", "--sprt", "-5,5", "--dir-b", "my bots"],
    ],
)
def test_the_reports_command_repeats_the_match(desk, flags):
    desk.write("my book.txt", "f5 d6\nf5 f6\n")
    desk.agent("my bots/first")
    event = desk.match("random", desk.agent("first"), "-n", 4, "-j", 1, *flags)["event"]
    desk.run("report", event)
    again = desk.shell(re.search(r"^arena match .*", page(desk), re.MULTILINE)[0] + " --json").json()["event"]
    assert again != event
    assert desk.play(again) == desk.play(event)


def test_an_imported_match_has_the_same_report(desk):
    result = desk.match("greedy", "random", "-n", 12, "-j", 2, "--seed", 1)
    desk.shell("arena export > all.jsonl && arena import all.jsonl all.jsonl --db copy.db")
    assert desk.games(result["event"], "copy.db") == desk.games()
    copy = desk.run("report", result["event"], "--db", "copy.db", "--json").json()
    assert [copy[key] for key in ("a", "games", "pairs", "elo_low")] == [
        result[key] for key in ("a", "games", "pairs", "elo_low")
    ]
    assert "arena match" not in page(desk)


def test_a_folder_that_cannot_be_written_is_named(desk):
    desk.match("random", "random", *TTT, "-n", 2)
    desk.write("taken", "")
    assert "taken" in desk.run("report", "last", "--out", "taken", status=1).err


def test_an_unknown_event_writes_nothing(desk):
    desk.match("random", "random", *TTT, "-n", 2)
    assert "nothing" in desk.run("report", "nothing", status=1).err
    assert not (desk.folder / "report").exists()


def test_an_imported_event_of_three_is_ranked_and_not_compared(desk):
    desk.match("random", "greedy", *TTT, "-n", 2)
    game = {**desk.games()[0], "event": "cup"}
    meetings = [["a", "b"], ["b", "c"], ["c", "a"]]
    desk.write("cup.jsonl", "\n".join(json.dumps({**game, "id": "".join(two), "players": two}) for two in meetings))
    desk.run("import", "cup.jsonl")
    standings = desk.run("report", "cup", "--json").json()["standings"]
    assert {row["name"]: row["games"] for row in standings} == {"a": 2, "b": 2, "c": 2}
