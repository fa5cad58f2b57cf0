"""The commands and the code of docs/improving-an-agent.md run in their order, with fewer games."""

import json
import re
import shlex

from kits import run
from processes import ROOT

GUIDE = (ROOT / "docs/improving-an-agent.md").read_text(encoding="utf-8")


def test_a_student_follows_the_guide(tmp_path):
    folder, printed = tmp_path, {}
    for language, block in re.findall(r"```(\w+)\n(.*?)```", GUIDE, re.DOTALL):
        for words in [["python", "-c", block]] if language == "python" else map(shlex.split, block.splitlines()):
            if words[0] == "cd":
                folder /= words[1]
                continue
            command = words[1] if words[0] == "arena" else words[0]
            less = {"-n": 4 if "--resume" in words else 2, "--effort": 0.01}
            quick = [less.get(before, word) for before, word in zip(["", *words], words, strict=False)]
            quick += ["--test-games", 10] * (command == "tune") + ["--seed", 1] * ("-n" in words)
            if "FIRST_ID" in words:
                quick[2] = json.loads(run(folder, "arena", "events", "--json").stdout)[-1]["id"]
            printed[command] = printed.get(command, "") + run(folder, *quick, status=int("--positions" in words)).stdout

    assert "evaluate" in printed["python"]  # the profile
    assert "Its report:" in printed["check"]
    assert re.search(r"gets \d+ of \d+ positions right", printed["check"])
    assert "bot:depth=2" in printed["match"]
    assert "After 4 games" in printed["tune"]
    assert (folder / "tuning/parameter-corner.svg").exists()
    assert re.findall(r"## \d\. (\w+)", (folder / "report/report.md").read_text(encoding="utf-8")) == [
        "first",
        "second",
    ]
