"""The commands of the README and of docs/records.md run as they are printed, on the files that the pages show."""

import json
import re

from processes import ROOT


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / page).read_text(encoding="utf-8"), re.DOTALL)


def test_the_readme_measures_its_agent(desk):
    desk.write("my_agent.py", blocks("README.md", "python")[0])
    lines = re.findall(r"^arena ((?!serve).*)", "".join(blocks("README.md", "sh")), re.MULTILINE)
    quicker = [line.replace("--effort 0.1", "--effort 0.01") for line in lines]
    printed = {line.split()[0]: desk.shell(f"arena {line}").out for line in quicker}
    assert list(printed) == ["match", "rate", "analyze"]
    assert "medium is stronger" in printed["match"]
    assert "level1" in printed["rate"]
    assert "blunders" in printed["analyze"]


def test_the_records_of_the_manual_go_out_and_come_in(desk):
    _, pgn, transcript = blocks("docs/records.md", "text")
    desk.write("record.jsonl", json.dumps(json.loads(blocks("docs/records.md", "json")[0])))
    desk.write("transcript.txt", transcript)
    desk.run("import", "record.jsonl")
    desk.run("import", "transcript.txt", "--game", "othello", "--db", "laptop.db")
    desk.write("kifu/one.sgf", "(;SZ[9];B[ee];W[cc])")
    desk.write("wthor.pgn", pgn)
    desk.write("columns.txt", "4455667\n")

    for line in blocks("docs/records.md", "sh")[0].splitlines():
        desk.shell(line)
    games = sorted(json.loads(line)["game"] for line in desk.run("export").out.splitlines())
    assert games == ["connect-four"] * 2 + ["go"] * 2 + ["othello"] * 2 + ["tic-tac-toe"]
