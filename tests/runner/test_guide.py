"""The commands of docs/comparing-agents.md and its reference pages run as they are printed, and say what they show."""

import re
import shutil

import pytest
from processes import ROOT

GUIDE, COMMANDS, REFERENCE = (
    (ROOT / f"docs/{name}.md").read_text(encoding="utf-8") for name in ("comparing-agents", "agent-commands", "matches")
)

# What an agent's commands need beyond Python and the arena. Other tests play GTP engines.
NEEDS = {"cc ": "cc", "./bot": "cc", "java ": "javac"}

# Of the guide's agents, v1 plays its first legal move, v2 takes a corner where it can, and v3 needs two moves.
V2 = "choose = lambda state: max(state['valid_actions'], key=lambda move: set(move) <= {0, 7})"
V3 = "choose = lambda state: state['valid_actions'][1]"


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE + COMMANDS + REFERENCE, re.DOTALL)


def without_ids_and_times(text):
    text = re.sub(r"\b(game|report|--resume|--event) (?:[0-9a-z]{16}|[0-9a-z]{8})\b", r"\1 ID", text)
    return re.sub(r" +", " ", re.sub(r"[\d.]+ ms", "ms", text))


@pytest.mark.timeout(900)  # It plays some 250 games, in a dozen runs.
def test_the_commands_print_what_the_guide_shows(desk):
    for name, source in [("v1", ""), ("v2", V2), ("v3", V3)]:
        desk.agent(name, source, "socket")
    (desk.folder / "agents").symlink_to(ROOT / "agents")
    printed = ""
    for line in "".join(blocks("sh")).splitlines():
        if "gtp:" not in line and all(shutil.which(tool) for word, tool in NEEDS.items() if word in line):
            printed += desk.shell(line).out
    for line in "".join(blocks("text")).splitlines():
        assert without_ids_and_times(line) in without_ids_and_times(printed)


def test_the_reference_names_every_flag_and_json_key(desk):
    helps = "".join(
        desk.run(command, "--help").out for command in ("match", "check", "report", "rate", "tune", "events")
    )
    check = desk.run("check", "random", "--json").json()
    rating = desk.run("rate", "random", "--game", "ttt", "-n", 2, "--json").json()
    keys = [*desk.match("random", "random", "-n", 2), *check, *check["checks"][0], *rating, *rating["levels"][0]]
    tuning = desk.run("tune", "mcts:playouts={n}", "--param", "n=1..9", "--game", "ttt", "-n", 2, "--json").json()
    keys += [*tuning, *desk.run("events", "--json").json()[0]]
    names = {*re.findall(r"(?m)^  (?:-\w, |    )(--[a-z-]+)", helps), *(f"`{key}`" for key in keys)} - {"--help"}
    assert {name for name in names if name not in REFERENCE} == set()
