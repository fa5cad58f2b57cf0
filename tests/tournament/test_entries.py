"""The tournament file, the roster and `--check`."""

import signal
from xml.etree import ElementTree

import pytest
from course import built_in, built_ins, by_name, left_out, remote
from desk import until

TWO = '[[agents]]\nname = "a"\nbuiltin = "random"\n[[agents]]\nname = "b"\nbuiltin = "random"\n'


@pytest.mark.parametrize(
    ("top", "third", "line", "cause"),
    [
        ("gmaes = 2", "", 1, "gmaes"),
        ('game = "chess"', "", 1, "othello"),
        ('format = "swiss"', "", 1, "round-robin"),
        ("games = 0", "", 1, "games must be from 1"),
        ("options = { size = 5 }", "", 1, "size"),
        ('roster = "C:\\Users\\teams.csv"', "", 1, "single quotes"),
        ("defaults = { sandbx = true }", "", 1, "did you mean sandbox?"),
        ("", 'name = "c"\nformat = "panel"', 10, "it goes above [defaults] and [[agents]]"),
        ("", 'name = "c"\ntop = 8', 10, "it goes above [defaults] and [[agents]]"),
        ("", 'name = "c"\ncomand = "bot"', 10, "did you mean command?"),
        ("", 'builtin = "random"\nname = "A"', 10, "used twice, first in class.toml, line 3"),
        ("", 'name = "c"\ncommand = "bot"\ndir = "gone"', 11, 'no folder "gone"'),
        ("", 'builtin = "random"', 8, "no name"),
        ("", 'name = "c"', 8, "one of command, builtin and remote"),
        ("", 'name = "c"\nbuiltin = "random"\ncommand = "bot"', 8, "one of command, builtin and remote"),
        ("", 'name = "c"\nbuiltin = "minmax"', 8, "minimax"),
        ("", 'name = "c"\ncommand = "bot"\nmemory = 512', 11, "with its unit"),
        ("", 'name = "c"\ncommand = "bot"\nmove_time = "soon"', 11, "move_time"),
        ("", 'name = "c"\ncommand = "bot"\nsetup = "make && make install"', 11, "without a shell"),
        ("", 'name = "c"\ncommand = "bot"\nsandbox = "perhaps"', 11, "true or false"),
        ("", 'name = "c"\ncommand = []', 10, "it is empty"),
    ],
)
def test_a_mistake_is_reported_with_its_line_before_anything_runs(course, top, third, line, cause):
    course.write("class.toml", f"{top}\n{TWO}" + (third and f"[[agents]]\n{third}\n"))
    message = course.refusal()
    assert f"class.toml, line {line}:" in message
    assert cause in message
    assert not (course.folder / "arena.db").exists()


def test_the_mistakes_of_the_file_and_its_roster_come_together(course):
    course.enter(built_in("a", move_tiem="1s"), built_in("b"), roster="teams.csv")
    course.write("teams.csv", "Class of 2027\n\nname,command,dir\n\nb,bot,\nc,bot,gone\nd,bot --at 1,2,3\n")
    message = course.refusal()
    for place in ["4 mistakes", "class.toml, line 8", "teams.csv, line 5", "teams.csv, line 6", "teams.csv, line 7"]:
        assert place in message


@pytest.mark.parametrize(
    ("agents", "settings", "cause"),
    [("a", {}, "from 2 to"), ("ab", {"format": "panel"}, "panel = true"), ("ab", {"roster": "gone.csv"}, "gone.csv")],
)
def test_a_tournament_that_cannot_be_played_is_refused(course, agents, settings, cause):
    course.enter(*built_ins(agents), **settings)
    assert cause in course.refusal()


ROSTER = "name,builtin,move_time\nJoão,random,5s\nZoë & co,greedy,\n"


@pytest.mark.parametrize(
    "saved",
    [
        pytest.param(ROSTER.replace("\n", "\r\n").encode("utf-8-sig"), id="a BOM and CRLF"),
        pytest.param(ROSTER.replace("\n", "\r").encode(), id="CR"),
        pytest.param(ROSTER.replace(",", ";").encode(), id="semicolons"),
        pytest.param(f"sep=;\n{ROSTER.replace(',', ';')}".encode(), id="a line that names the separator"),
        pytest.param(ROSTER.replace(",", "\t").encode("utf-16"), id="Unicode text"),
        pytest.param(ROSTER.replace("name,builtin,move_time", "NAME,Builtin,Move Time").encode(), id="header case"),
        pytest.param(ROSTER.replace(",", "\u00a0 , ").encode(), id="stray spaces"),
        pytest.param(ROSTER.replace(" ", "\u00a0").encode(), id="no-break spaces"),
        pytest.param('builtin, name, move_time\nrandom, "João", 5s\ngreedy, "Zoë & co"'.encode(), id="typed by hand"),
        pytest.param(ROSTER.replace("\n", "\n,,\n\n").encode(), id="empty rows"),
        pytest.param(f'"Teams, 2027",,\n,,\n{ROSTER}'.encode(), id="a title row"),
        pytest.param(ROSTER.replace("\n", ",,\n").encode(), id="empty columns"),
        pytest.param('"name","builtin","move_time"\n"João","random","5s"\n"Zoë & co","greedy"'.encode(), id="quotes"),
    ],
)
def test_a_roster_as_spreadsheets_save_it_is_the_same_roster(course, saved):
    course.enter(built_in("João", move_time="5s"), built_in("Zoë & co", "greedy"))
    clean = course.tournament()
    course.enter(roster="teams.csv")
    (course.folder / "teams.csv").write_bytes(saved)
    # Any other setting would be refused as a change, and any other name would play more games.
    assert course.tournament() == clean


def test_a_roster_in_a_legacy_encoding_is_refused_until_that_is_named(course):
    (course.folder / "teams.csv").write_bytes(ROSTER.encode("cp1252"))
    course.enter(roster="teams.csv")
    assert all(words in course.refusal() for words in ["teams.csv, line 2", "roster_encoding"])
    course.enter(roster="teams.csv", roster_encoding="latin-1")
    assert set(by_name(course.tournament())) == {"João", "Zoë & co"}


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"PK\x03\x04\xff\xfe", "save it as CSV"),
        (b"", "a column called name"),
        (b"team,builtin\na,random\n", "a column called name"),
        (b"name,builtin,move_tme\na,random,1s\n", "did you mean move_time?"),
        (b"name,builtin,Name\na,random,b\n", "two columns called name"),
        (b'name,builtin\n"a,random\nb,random\n', "line 2: a cell runs over several lines"),
    ],
)
def test_a_roster_that_cannot_be_understood_is_refused_with_the_cause(course, saved, cause):
    course.enter(*built_ins("yz"), roster="teams.csv")
    (course.folder / "teams.csv").write_bytes(saved)
    assert cause in course.refusal()


def test_a_rosters_other_columns_are_named_in_a_warning(course):
    course.enter(roster="teams.csv")
    course.write("teams.csv", 'Student no.,name,builtin,Notes\n1,a,random,"late,\nexcused"\n2,b,random,\n')
    run = course.begin("--json").finish()
    assert by_name(run.json()) == {"a": 2, "b": 2}
    assert "Student no." in run.err


def test_a_rosters_folder_may_be_written_with_backslashes(course):
    course.enter(built_in("staff"), roster="teams.csv", defaults={"command": course.team("a")["command"]})
    course.write("teams.csv", "name,dir\nada,teams\\a\n")
    assert by_name(course.tournament()) == {"ada": 2, "staff": 2}


def test_paths_are_relative_to_the_file_and_a_roster_takes_the_defaults(course):
    course.enter(built_in("staff"), roster="teams.csv", defaults={"command": course.team("a b")["command"]})
    course.write("teams.csv", "name,dir\nada,teams/a b\n")
    run = course.shell("cd teams && arena tournament ../class.toml --json")
    assert by_name(run.json()) == {"ada": 2, "staff": 2}


@pytest.mark.parametrize("default", [{"remote": True}, {"builtin": "greedy"}, {"command": "bot"}], ids=str)
def test_an_agents_own_kind_overrides_the_defaults(course, default):
    course.enter(course.team("a"), built_in("b"), defaults=default)
    assert by_name(course.tournament()) == {"a": 2, "b": 2}


def test_check_gives_a_row_for_each_team_and_stores_nothing(course):
    course.enter(
        course.team("sound"),
        course.team("crashes", "choose = lambda state: 1 / 0"),
        course.team("cheats", "choose = lambda state: [7, 7]"),
        course.team("unbuilt", setup="false"),
        course.team("misnamed", command="no-such-program"),
        remote("far"),
    )
    out = course.begin("--check").finish(1).out
    rows = [line.split()[:2] for line in out.splitlines()[-6:]]
    failed = [[name, "FAIL"] for name in ["crashes", "cheats", "unbuilt", "misnamed"]]
    assert rows == [["sound", "ok"], *failed, ["far", "remote"]]
    assert "ZeroDivisionError" in out
    assert not list(course.folder.glob("arena.db*"))


def test_check_passes_a_sound_class(course):
    course.enter(course.team("a"), built_in("b"))
    result = course.tournament("--check")
    assert result["ok"]
    assert len(result["entries"]) == 2


def test_an_agent_that_cannot_start_at_all_is_left_out_and_the_rest_go_on(course):
    course.enter(
        course.team("broken", "import no_such_module"),
        course.team("misnamed", command="no-such-program"),
        course.team("silent", "time.sleep(600)", start_time="300ms"),
        course.team("sound"),
        *built_ins("ab"),
        games=4,
    )
    run = course.begin("--json").finish()
    result = run.json()
    assert by_name(result) == {"sound": 8, "a": 8, "b": 8}
    assert result["games"] == result["scheduled"] == 12
    assert list(left_out(result)) == ["broken", "misnamed", "silent"]
    assert "no-such-program" in left_out(result)["misnamed"]
    assert "start_time" in left_out(result)["silent"]
    assert "No module named 'no_such_module'" in run.err


def test_an_entry_that_was_left_out_plays_once_it_is_mended(course):
    course.enter(course.team("late", "import no_such_module"), *built_ins("ab"))
    assert course.tournament()["games"] == 2
    course.team("late")
    result = course.tournament()
    assert (result["games"], result["left_out"]) == (6, [])


def test_an_entry_that_refuses_to_start_again_is_left_out_with_the_game_that_it_finished(course):
    quitter = course.team("quitter", "on_game_over = lambda message: Path('agent.py').write_text('')", restart=True)
    course.enter(quitter, built_in("a"), built_in("staff", panel=True), format="panel", games=6)
    result = course.tournament("-j", 1)
    assert by_name(result) == {"quitter": 1, "a": 6, "staff": 7}
    assert [(entry["name"], entry["games"]) for entry in result["left_out"]] == [("quitter", 1)]


def test_an_entry_stays_left_out_when_the_next_run_is_cut_short(course):
    quitter = course.team("quitter", "on_game_over = lambda message: Path('agent.py').write_text('')", restart=True)
    quitter["setup"] = ["sh", "-c", 'while [ -e "$0" ]; do sleep 0.1; done', str(course.folder / "hold")]
    course.enter(quitter, *built_ins("ab"), games=4)
    assert list(left_out(course.tournament("-j", 1))) == ["quitter"]
    course.write("hold", "")
    run = course.begin("--json")
    until(lambda: "to play" in run.err)
    result = run.end_with(signal.SIGINT).json()
    assert by_name(result) == {"quitter": 1, "a": 5, "b": 4}
    assert list(left_out(result)) == ["quitter"]


def test_a_command_cannot_steer_the_teachers_terminal(course):
    course.enter(*built_ins("ab"), {"name": "sly", "command": "./\x1b[2Jbot"})
    for run in (course.begin("--check").finish(1), course.begin().finish()):
        assert "[2Jbot" in run.out + run.err
        assert "\x1b" not in run.out + run.err


def test_a_teams_page_tries_a_forfeit_again_under_the_same_limit(course):
    course.enter(built_in("staff"), course.team("wild", "def choose(state): return [9, 9]", move_time="20s"))
    course.tournament()
    course.report()
    assert "--move-time 20s --game tic-tac-toe" in course.read("report/teams/wild.md")


def test_names_in_two_normal_forms_get_a_warning_and_keep_their_spellings(course):
    names = ["Zo\u00eb", "Zoe\u0308"]
    course.enter(roster="teams.csv")
    course.write("teams.csv", "name,builtin\n" + "".join(f"{name},random\n" for name in names))
    run = course.run("tournament", "class.toml", "--json")
    assert set(by_name(run.json())) == set(names)
    assert all(words in run.err for words in ["normal form", "teams.csv, line 2", "teams.csv, line 3"])


def test_a_folder_is_found_in_either_normal_form(course):
    team = course.team("Zoe\u0308")
    course.enter(built_in("a"), {**team, "dir": "teams/Zo\u00eb"})
    assert by_name(course.tournament()) == {"a": 2, team["name"]: 2}


def test_no_name_makes_a_plot_invalid(course):
    names = ["a\ufffe<&", "b\uffff]]>"]
    course.enter(*built_ins(names))
    match = ["match", "random", "random", "-n", 2, "--name-a", names[0], "--name-b", names[1]]
    for folder, command in [("class", ["tournament", "class.toml"]), ("match", match)]:
        course.run(*command)
        course.run("report", "last", "--out", folder)
        texts = [
            "".join(ElementTree.parse(plot).getroot().itertext()) for plot in (course.folder / folder).glob("*.svg")
        ]
        assert any("a\ufffd<&" in text for text in texts)
