import json
import os
import re
import signal
from pathlib import Path

import pytest
from desk import TTT, until
from processes import BIN, ROOT

C4 = ["--game", "connect4"]
GUIDE = (ROOT / "docs/solving.md").read_text(encoding="utf-8")

# Only a1 is empty, and only White can play there. That flips b1, and leaves 61 black discs to 3.
LAST_SQUARE = "-XO" + "X" * 61
# Black has wiped White out.
WIPE_OUT = "e6 f4 e3 f6 g5 d6 e7 f5 c5"


def answers(run):
    return [(answer["score"], answer["best"]) for answer in map(json.loads, run.out.splitlines())]


def solve(desk, *arguments):
    return answers(desk.run("solve", *arguments, "--json"))


def reference(name):
    if "ARENA_REFERENCE_DATA" not in os.environ:
        pytest.skip("ARENA_REFERENCE_DATA names no folder")
    return (Path(os.environ["ARENA_REFERENCE_DATA"]) / name).read_text(encoding="utf-8").splitlines()


@pytest.mark.parametrize("threads", [1, 2])
def test_ffo_positions_get_their_scores_and_a_best_move(desk, threads):
    rows = [line.split("\t") for line in reference("othello/ffo-1-44.tsv")[1:13]]
    desk.write(
        "ffo.obf", "".join(f"{board} {side}; {best.upper()}:{score};\n" for _, board, side, _, score, best in rows)
    )
    found = solve(desk, "--file", "ffo.obf", "--threads", threads)
    for (score, best), row in zip(found, rows, strict=True):
        assert score == int(row[4])
        assert best in row[5]


def test_connect_four_positions_get_their_scores(desk):
    lines = [line for name in ("L3_R1", "L2_R1", "L1_R1") for line in reference(f"connect-four/Test_{name}.txt")[:40]]
    desk.write("set.txt", "\n".join(lines))
    assert [score for score, _ in solve(desk, "--file", "set.txt", *C4)] == [int(line.split()[1]) for line in lines]


def test_a_board_is_read_as_people_write_it(desk):
    rows = re.findall("." * 8, LAST_SQUARE)
    forms = [
        [LAST_SQUARE, "O"],
        [f"{LAST_SQUARE} O; A1:-58;"],
        [f"{LAST_SQUARE}O".lower()],
        [*rows, "White", "to", "move"],
        ["/".join(rows).translate(str.maketrans("XO-", "BW.")), "w"],
        [*LAST_SQUARE.replace("X", "*"), "O"],
    ]
    for form in forms:
        assert solve(desk, "--threads", 1, *form) == [(-58, "a1")]
    lines = ["# positions", "", "% more", *(" ".join(form) for form in forms), f'"{LAST_SQUARE}",O,-58', " "]
    for encoding in ["utf-8-sig", "utf-16"]:
        (desk.folder / "saved.obf").write_bytes("\r\n".join(lines).encode(encoding))
        assert solve(desk, "--file", "saved.obf") == [(-58, "a1")] * 7


def test_a_board_that_begins_like_a_flag_is_a_board(desk):
    assert solve(desk, "-" * 24 + "---XX------XX---" + "-" * 24, "O") == [(-64, None)]


def test_the_score_is_that_of_a_mover_who_must_pass(desk):
    assert solve(desk, LAST_SQUARE, "X") == [(58, "pass")]


def test_following_the_best_moves_turns_the_score_round_at_each_move_and_pass(desk):
    desk.match("random", "random", "-n", 40, "--seed", 1)
    lines = [game["moves"].split()[:52] for game in desk.games()]
    passes, last = 0, None
    while lines:
        desk.write("lines.txt", "\n".join(map(" ".join, lines)))
        found = solve(desk, "--file", "lines.txt")
        assert last in (None, [-score for score, _ in found])
        passes += sum(best == "pass" for _, best in found)
        last = [score for score, best in found if best]
        lines = [[*line, best] for line, (_, best) in zip(lines, found, strict=True) if best]
    assert passes > 0


def test_a_finished_game_has_a_score_and_no_move(desk):
    assert solve(desk, WIPE_OUT) == [(-64, None)]
    assert solve(desk, "X" * 64, "X") == [(64, None)]
    assert solve(desk, "1212121", *C4) == [(-18, None)]
    (line,) = desk.run("solve", WIPE_OUT).out.splitlines()
    assert "White loses" in line and "-64" in line


def test_no_moves_are_the_start(desk):
    assert solve(desk, "", *TTT)[0][0] == 0


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["f5", "d6", "a1"], "move 3 (a1) is illegal"),
        (["4453"], "--game"),
        (["44444441", *C4], "move 7 (4) is illegal"),
        (["12121212", *C4], "move 8 (2) is illegal"),
        ([LAST_SQUARE], "but this has 64"),
        ([LAST_SQUARE + "X", "O"], "but this has 66"),
        ([LAST_SQUARE[1:], "black"], "63 squares"),
        ([LAST_SQUARE, "-"], "side to move"),
        ([LAST_SQUARE, "2"], "side to move"),
        (["--Z" + "X" * 61, "X"], "square c1 is 'Z'"),
        (["X" * 10 + "é" + "X" * 53, "X"], "square c2 is 'é'"),
        (["X" * 27 + "-" + "X" * 36, "X"], "d4 is empty"),
        (["D4", "--game", "go"], "Go is too large to solve"),
        (["f5", "--threads", 0], "--threads"),
        (["f5", "--file", "-"], "cannot be used with"),
        ([], "required"),
    ],
)
def test_what_cannot_be_solved_is_refused_with_its_cause(desk, arguments, cause):
    assert cause in desk.run("solve", *arguments, status=2).err


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("f5\n\nf5 f5\n", "bad.txt, line 3: move 2 (f5) is illegal"),
        ("f5\n" + "f5" * 40_000, "line 2: a line may be at most 64 KiB"),
        ("# nothing\n", "holds no position"),
    ],
    ids=["illegal", "long", "empty"],
)
def test_a_bad_file_is_refused_before_its_first_position_is_searched(desk, text, cause):
    desk.write("bad.txt", text)
    assert cause in desk.run("solve", "--file", "bad.txt", status=1).err


def test_standard_input_is_answered_line_by_line_and_ctrl_c_ends_the_wait(start):
    solver = start(BIN / "arena", "solve", "--file", "-", *C4)
    solver.type(b"414141\n")
    solver.expect(r"line 1: \w+ to move wins: score \+18, best 4 ")
    solver.popen.send_signal(signal.SIGINT)
    assert "interrupted" in solver.finish(1)


def test_a_long_solve_shows_progress_and_stops_on_ctrl_c(desk):
    desk.write("two.txt", f"{WIPE_OUT}\nf5")
    run = desk.start("solve", "--file", "two.txt", "--json")
    until(lambda: re.search(r"line 2: [1-9][\d,]* nodes", run.err))
    assert answers(run.end_with(signal.SIGINT)) == [(-64, None)]


def test_the_guide_shows_what_its_commands_print_and_names_every_flag_and_key(desk):
    commands, shown = ("".join(re.findall(rf"```{kind}\n(.*?)```", GUIDE, re.DOTALL)) for kind in ("sh", "text"))
    effort = re.compile(r"\(\d+ nodes?, .*")
    assert effort.sub("", desk.shell(commands).out) == effort.sub("", shown)
    flags = set(re.findall(r"(?<= )--[a-z]+", desk.run("solve", "--help").out)) - {"--help"}
    keys = [f"`{key}`" for key in desk.run("solve", WIPE_OUT, "--json").json()]
    assert [name for name in [*flags, *keys] if name not in GUIDE] == []
