"""The standings in the terminal, and the report: a grade book, and a page for each team."""

import csv
import re
from xml.etree import ElementTree

from course import built_in, built_ins


def test_the_terminal_and_the_grade_book_have_the_figures_of_the_json(course):
    course.enter(built_in("weak"), built_in("Zoë", "minimax"), built_in("fair", "greedy"), games=10)
    standings, out, rows = course.tournament()["standings"], course.begin().finish().out, course.report()
    assert list(rows) == [standing["name"] for standing in standings]
    for standing in standings:
        figures = {field: value for field, value in standing.items() if field not in ("name", "panel")}
        assert {field: float(rows[standing["name"]][field]) for field in figures} == figures
        assert float(rows[standing["name"]]["score_percent"]) == standing["points"] * 5
        counts = " +".join(str(standing[field]) for field in ("games", "wins", "draws", "losses", "forfeits"))
        assert re.search(rf"{standing['rank']} +{standing['name']} .*% +{counts}\n", out)
    sheet = list(csv.reader(course.read("report/crosstable.csv").splitlines()))
    assert [sum(float(cell or 0) for cell in row[1:]) for row in sheet[1:]] == [row["points"] for row in standings]


def test_the_report_says_what_happened_to_each_team_and_a_page_has_only_its_own_output(course):
    floods = "def choose(state):\n    sys.stderr.buffer.write(b'\\xff' * (1 << 20))\n    return first(state)"
    course.enter(
        course.team("crashes", "choose = lambda state: 1 / 0"),
        course.team("hangs", "choose = lambda state: hang()", move_time="100ms"),
        course.team("floods", floods),
        course.team("unborn", "import no_such_module"),
        course.team("sound", "print('our secret plan', file=sys.stderr)"),
    )
    course.tournament("-j", 4)
    rows = course.report()
    assert [rows[name]["forfeits"] for name in ("sound", "floods")] == ["0", "0"]
    assert (rows["unborn"]["rank"], rows["unborn"]["games"]) == ("", "0")
    assert "exited with status 1" in rows["unborn"]["problem"]

    faults = course.read("report/report.md").partition("## Problems")[2]
    for name, fault, detail in [
        ("crashes", "crash", "ZeroDivisionError"),
        ("hangs", "timeout", "100ms"),
        ("unborn", "left out", "no_such_module"),
    ]:
        assert re.search(rf"\| {name} +\|.*{fault}", faults)
        page = course.read(f"report/teams/{name}.md")
        assert detail in page
        assert "our secret plan" not in page


def test_a_teams_name_stays_text_in_sheets_pages_plots_and_file_names(course):
    names = ["=1+1", "<b>x</b>", "a|b", "../x", "x", "a b", "...", 'say "hi", all', "[x](y)"]
    course.enter(*built_ins(names))
    course.tournament()
    assert set(course.report()) == {"'=1+1", *names[1:]}
    for sheet in (course.folder / "report").glob("*.csv"):
        assert all("=1+1" not in row for row in csv.reader(course.read(sheet).splitlines()))

    main = course.read("report/report.md")
    pages = re.findall(r"\]\((teams/[\w-]+\.md)\)", main)
    assert {course.folder / "report" / page for page in pages} == set(course.folder.rglob("teams/*"))
    assert len(set(pages)) == len(names)
    for page in [main, *(course.read(f"report/{page}") for page in pages)]:
        assert not any(name in page for name in ["<b>", "a|b", "[x](y)"])
    labels = {text.strip() for text in ElementTree.fromstring(course.read("report/ratings.svg")).itertext()}
    assert set(names) <= labels


def test_a_tournament_with_no_games_has_a_report(course):
    course.enter(course.team("a", command="no-such-program"), built_in("b"))
    assert course.tournament()["standings"] == []
    assert [row["games"] for row in course.report().values()] == ["0", "0"]
    assert "NaN" not in course.read("report/report.md")


def test_an_analysis_reaches_each_teams_page_and_its_commands_run(course):
    course.enter(course.team("first"), built_in("strong", "minimax:depth=9"), built_in("weak"), games=4, seed=1)
    course.tournament()
    narrowed = course.run("analyze", "--event", "last", "--player", "first", "--json").json()
    assert (narrowed["games"], [agent["name"] for agent in narrowed["agents"]]) == (8, ["first"])
    course.report()
    assert "Only 8 of the 12 games" in course.read("report/report.md")

    first, strong, weak = course.run("analyze", "--event", "last", "--json").json()["agents"]
    assert (first, strong["loss"]) == (narrowed["agents"][0], 0)
    course.shell(weak["worst"][0]["command"])
    course.report()
    own_command = re.search(r"^arena check .*", course.read("report/teams/first.md"), re.MULTILINE)[0]
    for command in first["worst"][0]["command"], f"cd teams/first && {own_command}":
        assert course.shell(f"{command} --json").json()["checks"][0]["moves"][0] == first["worst"][0]["move"]
    assert "arena check" not in course.read("report/teams/strong.md")


def test_last_words_that_are_cut_end_in_an_ellipsis(course):
    course.enter(*built_ins("ab"), course.team("wordy", "raise SystemExit('x' * 300)"))
    course.tournament()
    assert course.report()["wordy"]["problem"].endswith(f'"{"x" * 200}…"')


def test_a_compile_error_reaches_the_grade_book_as_its_error_line(course):
    course.write("teams/c/agent.c", "int main(void) {\n    return depth;\n}\n")
    team = {"name": "c", "dir": "teams/c", "setup": "cc agent.c -o agent", "command": "stdio:./agent"}
    course.enter(team, *built_ins(["ada", "bo"]))
    course.tournament()
    assert re.search(r"agent\.c:2:\d+: error: .*depth", " ".join(course.report()["c"].values()))
