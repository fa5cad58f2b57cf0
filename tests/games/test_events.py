"""Matches, ratings, tournaments and analyses of a loaded game."""

import re
import shutil
import sqlite3
from contextlib import closing

import pytest
from course import built_in, built_ins, by_name
from desk import PYTHON
from processes import ROOT
from rulebook import PIG, nim, on_move

NIM = ["--game", "nim.py"]


def test_a_seed_gives_the_same_paired_games_with_any_number_of_jobs(desk):
    nim(desk)
    plays = []
    for flags in ["-j", 1], ["-j", 3], ["-j", 2, "--pace", "1ms"]:
        desk.match("level3", "minimax:depth=2", *NIM, "--option", "stones=30", "-n", 12, "--seed", 5, *flags)
        plays.append(desk.play())
    assert plays[0] == plays[1] == plays[2]
    openings = [tuple(game["moves"].split()[: game["opening_plies"]]) for game in desk.games()]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 6


@pytest.mark.parametrize("agent", ["minimax:depth=7", "mcts:playouts=2000", "level8"])
def test_the_searches_win_a_won_game(desk, agent):
    nim(desk)
    desk.match(agent, "minimax:depth=9", *NIM, "--option", "stones=9", "-n", 2, "--openings", "none", "--name-a", "a")
    own = next(game for game in desk.games() if game["players"][0] == "a")
    assert (own["winner"], own["moves"][0]) == (1, "1")
    assert max(own["info"][0]["values"], key=own["info"][0]["values"].get) == "1"


@pytest.mark.parametrize("agent", ["minimax", "mcts"])
def test_the_searches_know_that_a_player_may_move_twice(desk, agent):
    # Only taking 2, which gives another turn, and then 3 wins at once from five stones.
    nim(desk, on_move("action == '2' and self.stones", "self.current_turn = 3 - self.current_turn"))
    desk.match(agent, "random", *NIM, "--option", "stones=5", "-n", 2, "--openings", "none", "--name-a", "a")
    own = next(game for game in desk.games() if game["players"][0] == "a")
    assert own["winner"] == 1
    assert {scene["current_turn"] for scene in own["scenes"][:-1]} == {1}


def test_a_built_in_agent_never_loses_on_time_to_slow_rules(desk):
    nim(desk, "def evaluate(self, seat):\n    time.sleep(3)\n    return 0")
    desk.match("greedy", "random", *NIM, "--option", "stones=4", "-n", 2, "--move-time", "2s", "--openings", "none")
    assert [game["reason"] for game in desk.games()] == ["finished"] * 2


def test_chance_follows_from_the_seed_and_a_pair_shares_only_its_start(desk):
    desk.write("pig.py", PIG)
    result = desk.match("mcts:playouts=30", "random", "--game", "pig.py", "-n", 20, "--seed", 1)
    games, played = desk.games(), desk.play()
    starts = [game["scenes"][0]["view"]["score"][1] for game in games]
    assert starts[::2] == starts[1::2]
    assert len(set(starts)) > 3
    assert len({tuple(game["scenes"][-1]["view"]["rolls"][:8]) for game in games}) == 20
    assert result["wins"] > 10
    desk.match("mcts:playouts=30", "random", "--game", "pig.py", "-n", 20, "--seed", 1, "-j", 1)
    assert desk.play() == played
    assert "bad luck" in desk.run("analyze", "--event", "last", status=1).err
    assert "chance" in desk.run("perft", 2, "--game", "pig.py", status=1).err


@pytest.mark.parametrize("copy", ["", "def copy(self): return __import__('copy').copy(self)"])
@pytest.mark.parametrize("dice", ["self.random", "self.dice"])
def test_a_search_does_not_know_the_chance_to_come(desk, copy, dice):
    guess = f"""
        def __init__(self):
            super().__init__()
            self.dice = self.random
        def apply(self, action):
            self.stones, self.current_turn = 0, 2 if int(action) == {dice}.randint(1, 3) else 1
        {copy}
    """
    nim(desk, guess)
    assert "secret seed" in desk.run("match", "greedy", "random", *NIM, "-n", 200, "--seed", 1).err
    wins = [game["winner"] == 1 for game in desk.games() if game["players"][0] == "greedy"]
    assert 20 <= sum(wins) <= 48
    assert "secret seed" not in desk.run("match", "random", "random", *NIM, "-n", 2).err


def test_no_drawn_opening_is_already_won(desk):
    # Whoever answers a 3 with a 3 wins. The games are short, so the openings run out, and must be repeated.
    nim(desk, on_move("self.taken[-2:] == ['3', '3']", "self.stones = 0"))
    desk.match("random", "random", *NIM, "--option", "stones=20", "-n", 80, "--seed", 1)
    openings = [tuple(game["moves"].split()[: game["opening_plies"]]) for game in desk.games()]
    assert {opening[-1] for opening in openings} == {"1", "2"}
    assert 5 < len(set(openings)) < 40


def test_a_file_of_openings(desk):
    nim(desk)
    (desk.folder / "openings.txt").write_bytes("\ufeff# two openings\r\n1  2\r\n\r\n3\t3 3\r\n".encode())
    desk.match("random", "random", *NIM, "-n", 4, "--openings", "openings.txt")
    assert [game["moves"].split()[: game["opening_plies"]] for game in desk.games()[::2]] == [["1", "2"], ["3"] * 3]
    desk.write("openings.txt", "1\n1 4\n")
    assert "line 2: move 2" in desk.run("match", "random", "random", *NIM, "--openings", "openings.txt", status=1).err


@pytest.mark.parametrize(
    "agents", [["random", "random"], ["minimax", "random"], ["mcts", "random"], ["stdio", "random"]]
)
def test_an_event_stops_when_its_rules_fail(desk, agents):
    nim(desk, on_move("self.stones < 9", "raise KeyError('lost piece')"))
    agents = [desk.agent("ada") if agent == "stdio" else agent for agent in agents]
    run = desk.run("match", *agents, *NIM, "--openings", "none", "-j", 1, status=1)
    assert run.err.count("Traceback") == 1
    assert "lost piece" in run.err.splitlines()[-1]
    assert "lost piece" in desk.shell(re.search(r"arena check-game nim.py .*", run.err)[0], status=1).out
    assert desk.run("games", "--json").json() == []


def test_a_match_resumes_from_any_folder_but_only_with_the_same_rules(desk):
    nim(desk, name="rules/nim.py")
    desk.match("random", "level1", "--game", "rules/nim.py", "--option", "stones=9", "-n", 2)
    assert desk.shell("cd rules && arena match --resume last -n 4 --json --db ../arena.db").json()["games"] == 4
    assert desk.match("--resume", "last", "-n", 6, "--game", "rules/nim.py", "--option", "stones=9")["games"] == 6
    for flags in ["--option", "stones=8"], ["--game", "hex"]:
        assert "cannot change" in desk.run("match", "--resume", "last", "-n", 8, *flags, status=2).err
    nim(desk, "title = 'Changed'", name="rules/nim.py")
    assert "have changed" in desk.run("match", "--resume", "last", "-n", 8, status=1).err


def test_a_tournament_notices_that_its_rules_have_changed(desk):
    nim(desk)
    desk.enter(*built_ins("ab"), built_in("c", "minimax"), game="nim.py", options={"stones": 11})
    assert (
        desk.shell("mkdir away && cd away && arena tournament ../class.toml --json --db ../arena.db").json()["games"]
        == 6
    )
    nim(desk, "title = 'Changed'")
    assert "nim.py have changed" in desk.run("tournament", "class.toml", status=1).err
    nim(desk)
    assert desk.run("tournament", "class.toml", "--json").json()["games"] == 6
    desk.enter(*built_ins("ab"), game="nim.py", options={"stones": 0})
    assert "class.toml, line 3" in desk.run("tournament", "class.toml", status=1).err


def test_shards_that_played_different_rules_are_not_merged(desk):
    desk.enter(*built_ins("ab"), game="nim.py", games=4)
    for shard, changes in enumerate(["pass", "title = 'Changed'"]):
        nim(desk, changes)
        desk.run("tournament", "class.toml", "--shard", f"{shard}/2", "--db", f"{shard}.db")
        desk.write(f"{shard}.jsonl", desk.run("export", "--db", f"{shard}.db").out)
    report = desk.run("import", "0.jsonl", "1.jsonl", "--json", status=1).json()
    assert (report["imported"], report["refused"]) == (2, 2)


@pytest.mark.parametrize("sandbox", [False, True])
def test_entries_import_the_rules_and_see_nothing_beside_them(desk, sandbox):
    if sandbox and (
        not shutil.which("bwrap") or desk.launch("bwrap", "--unshare-all", "--ro-bind", "/", "/", "true").popen.wait()
    ):
        pytest.skip("bubblewrap is not installed, or cannot make a sandbox here")
    nim(desk, name="rules/nim.py")
    desk.write("rules/solution.py", "")
    source = """
        import nim
        assert [path.name for path in Path(nim.__file__).parent.glob("*.py")] == ["nim.py"]
        def choose(state):
            return str(nim.Nim.from_state(state).stones % 4 or 1)
    """
    entry = desk.team("ada", source, "socket", sandbox=sandbox, expose=[str(ROOT / "agents/python")])
    desk.enter(entry, built_in("bo"), game="rules/nim.py", games=4, openings="none")
    assert desk.run("tournament", "class.toml", "--check", "--json").json()["ok"]
    result = desk.run("tournament", "class.toml", "--json").json()
    assert by_name(result, "forfeits") == {"ada": 0, "bo": 0}
    assert by_name(result, "wins")["ada"] >= 2
    assert list(desk.scratch.iterdir()) == []
    nim(desk, "title = 'Old'", name="teams/ada/nim.py")
    assert "nim.py that differs" in desk.run("tournament", "class.toml", status=1).err


def test_a_forfeit_comes_with_the_position_and_a_command_that_repeats_it(desk):
    nim(desk, name="my rules/nim.py")
    agent = desk.agent("ada", "def choose(state): return 'all' if state['stones'] < 6 else '1'")
    out = desk.run("match", agent, "random", "--game", "my rules/nim.py", "--option", "stones=12", "-n", 6).out
    assert re.search(r"stones: [1-5]\n", out)
    assert '"all" is not' in desk.shell(re.search(r"arena check .*", out)[0], status=1).out


def test_check_tries_two_moves_in_a_row(desk):
    agent = f"{PYTHON} -m board_arena.samples.random_agent"
    found = desk.run("check", agent, "--game", "kalah", "--json").json()
    assert found["ok"]
    assert "two moves in a row" in [trial["title"] for trial in found["checks"]]


def test_rate_names_levels_and_guesses_no_elo(desk):
    found = desk.run("rate", "level4", "--game", "breakthrough", "--option", "size=6", "-n", 2, "--json").json()
    assert (found["verdict"], found["stronger_than"], found["weaker_than"]) == (None, None, None)
    nim(desk, "def evaluate(self, seat):\n    return (self.stones % 4 == 0) == (self.current_turn != seat)")
    found = desk.run("rate", "random", *NIM, "--option", "stones=40", "-n", 200, "--seed", 1, "--json").json()
    assert 1 <= found["weaker_than"] <= 3
    assert [found[key] for key in ("stronger_than", "level", "elo", "elo_low", "elo_high")] == [None] * 5
    assert {level["elo"] for level in found["levels"]} == {None}
    desk.run("report", "last", "--out", "report")
    assert f"weaker than level {found['weaker_than']}" in desk.read("report/report.md")


def test_analyze_finds_the_losing_move_and_calls_it_an_estimate(desk):
    nim(desk)
    agents = desk.agent("one", "def choose(state): return '1'"), "minimax:depth=9"
    desk.match(*agents, *NIM, "--option", "stones=7", "-n", 2, "--openings", "none")
    one = next(
        agent for agent in desk.run("analyze", "--event", "last", "--json").json()["agents"] if agent["name"] == "one"
    )
    assert (one["blunders"], one["likely_blunders"]) == (0, 1)
    worst = one["worst"][0]
    assert (worst["number"], worst["best"], worst["before"]["exact"]) == (1, "3", False)
    assert desk.shell(worst["command"] + " --json").json()["checks"][0]["moves"] == ["1"]

    # An imported record never says which code to run.
    desk.write("games.jsonl", desk.run("export").out)
    desk.run("import", "games.jsonl", "--db", "other.db")
    assert "--game" in desk.run("analyze", "--event", "last", "--db", "other.db", status=1).err
    again = desk.run("analyze", "--event", "last", "--db", "other.db", *NIM, "--option", "stones=7", "--json").json()
    assert [agent["likely_blunders"] for agent in again["agents"]] == [0, 1]


def test_a_game_of_sixty_moves_on_a_board_takes_under_4_kb(desk):
    def size():
        with closing(sqlite3.connect(desk.folder / "arena.db")) as database:
            database.execute("VACUUM")
            return database.execute(
                "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
            ).fetchone()[0]

    desk.match("random", "random", "--game", "breakthrough", "-n", 2)
    before = size()
    desk.match("random", "random", "--game", "breakthrough", "-n", 60, "--seed", 1)
    assert sum(len(game["times_ms"]) for game in desk.games()) >= 60 * 60
    assert (size() - before) / 60 <= 4000
