"""Students' agents and the samples play a loaded game, and the guides work as they are printed."""

import re
import sys

import pytest
from desk import PYTHON
from processes import ROOT, python, rust
from rulebook import PIG, nim, on_move

import board_arena.shapes
from board_arena import Game

PERFECT = """
    from board_arena import BaseAgent
    from nim import Nim

    class Perfect(BaseAgent):
        GAME = Nim

        def deliberate(self, board, valid_actions):
            assert board is None and self.position is self.position
            assert (self.position.stones, self.position.current_turn) == (self.state["stones"], self.player_id)
            self.report(values={"1": 0.5})
            action = self.position.stones % 4 or 1
            self.position = self.position.play(str(action))
            return action

    Perfect().main()
"""


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_an_agent_gets_the_position_and_is_warned_of_other_rules(desk, serve, script):
    arena = serve("--game", nim(desk), "--option", "stones=13")
    flags = ["--url", arena.url, "--opponent", "random", "--games", 2]
    assert "differ" not in script(PERFECT, *flags).finish()
    first, second = arena.games()
    assert (first["winner"], first["info"][0], second["reason"]) == (1, {"values": {"1": 0.5}}, "finished")
    nim(desk, "title = 'Changed'")
    assert script(PERFECT, *flags).finish().count("differ from your copy") == 1


def test_with_chance_the_position_comes_from_the_view(desk):
    agent = f"{PYTHON} -m board_arena.samples.minimax_agent --depth 2"
    desk.write("pig.py", PIG)
    assert "from_view" in desk.run("check", agent, "--game", "pig.py", status=1).out
    from_view = """
    @classmethod
    def from_view(cls, view, seat, random):
        game = cls()
        game.totals, game.turn_total, game.current_turn = view["score"], view["turn_total"], seat
        return game
    """
    desk.write("pig.py", PIG + from_view)
    desk.run("check", agent, "--game", "pig.py")


def test_an_agent_says_when_its_crash_is_in_the_rules(desk):
    nim(desk, on_move("self.stones == 12", "1 / 0"))
    desk.write("perfect.py", PERFECT)
    assert (
        "error is in the rules"
        in desk.run("check", f"{PYTHON} perfect.py", "--game", "nim.py", "--position", "", status=1).out
    )


def test_an_agent_may_keep_a_position_of_its_own(arena, script):
    source = """
        from board_arena import BaseAgent

        class Counter(BaseAgent):
            def deliberate(self, board, valid_actions):
                self.position = getattr(self, "position", 0) + 1
                print("turn", self.position)
                return valid_actions[0]

        Counter().main()
    """
    assert "turn 3" in script(source, "--url", arena.url, "--opponent", "random", "--games", 1).finish()


@pytest.mark.parametrize("game", ["kalah", "breakthrough"])
@pytest.mark.parametrize(
    "command", [python("random"), rust("random"), [*python("minimax"), "--depth", 2]], ids=range(3)
)
def test_a_sample_plays(serve, start, game, command):
    arena = serve("--game", game)
    output = start(*command, "--url", arena.url, "--opponent", "random", "--games", 2).finish()
    assert [game["reason"] for game in arena.games()] == ["finished"] * 2
    assert "referee says" not in output


def test_the_minimax_sample_takes_a_file_and_knows_that_a_player_may_move_twice(desk, serve, start):
    twice = on_move("action == '2' and self.stones", "self.current_turn = 3 - self.current_turn")
    arena = serve("--game", nim(desk, twice), "--option", "stones=5")
    command = [*python("minimax"), "--url", arena.url, "--opponent", "random", "--games", 1, "--depth", 3]
    start(*command, "--game", desk.folder / "nim.py").finish()
    assert arena.games()[0]["moves"] == "2 3"
    assert "--game FILE.py" in start(*command).finish(1)


@pytest.mark.parametrize("command", [python("manual"), rust("manual")], ids=["python", "rust"])
def test_a_person_plays_in_the_terminal(serve, start, command):
    arena = serve("--game", "amazons")
    person = start(*command, "--url", arena.url, "--opponent", "random", "--games", 1)
    person.expect(r" 10 \. \. \. B \. \. B \. \. \.\n")
    person.type(b"d1-d9\nD1-D7/G7\n")
    person.expect("not a legal move")
    person.expect(r"  7 [B.] [.#B] [.#B] W [.#B] [.#B] #")
    person.type(b"resign\n")
    person.finish()
    assert arena.games()[0]["moves"].startswith("d1-d7/g7 ")


def test_the_other_rust_samples_say_that_they_cannot_play_it(serve, start):
    agent = start(*rust("mcts"), "--url", serve("--game", "hex").url, "--opponent", "random")
    assert "only the native games" in agent.finish(1)


def test_the_guide_works_as_it_is_printed(desk):
    game, agent = blocks("writing-a-game.md", "python")
    assert game == (ROOT / "examples/games/noughts.py").read_text(encoding="utf-8")
    assert len(game.splitlines()) <= 30
    desk.write("noughts.py", game)
    desk.write("my_agent.py", agent)
    for line in "".join(blocks("writing-a-game.md", "sh")).splitlines():
        if "serve" not in line:
            desk.shell(line.replace("check-game", "check-game -n 5").replace("-n 20", "-n 4"))
    assert desk.run("perft", 6, "--game", "noughts.py").out == desk.run("perft", 6, "--game", "ttt").out


def test_the_rules_in_javascript_work_as_they_are_printed(desk):
    assert blocks("rules-in-other-languages.md", "js") == [
        (ROOT / "agents/javascript/nim-rules.mjs").read_text("utf-8")
    ]
    (desk.folder / "agents").symlink_to(ROOT / "agents")
    for line in blocks("rules-in-other-languages.md", "sh")[0].splitlines():
        desk.shell(line + " --seed 1")
    games = desk.games()
    assert sum(game["players"][game["winner"] - 1] != "random" for game in games) >= 7
    assert {sum(map(int, game["moves"].split())) for game in games} == {10}

    rules = ["--game", "stdio:node agents/javascript/nim-rules.mjs"]
    assert desk.run("perft", 3, *rules).out == "27\n"
    for option in "stones=0", "size=3":
        assert option.partition("=")[0] in desk.run("perft", 1, *rules, "--option", option, status=2).err
    desk.env["ARENA_PYTHON"] = "no-such-python"
    assert desk.match("random", "random", *rules, "-n", 2)["games"] == 2
    assert "no-such-python" in desk.run("match", "mcts", "random", *rules, status=1).err


def test_rules_start_without_websockets(desk):
    code = "import sys, board_arena._host, board_arena.games.kalah; print('websockets' in sys.modules)"
    assert desk.launch(sys.executable, "-c", code).finish().out == "False\n"


def test_the_reference_names_all_that_is_public():
    pages = "".join((ROOT / "docs" / page).read_text("utf-8") for page in ("game-reference.md", "writing-a-game.md"))
    names = [name for name in vars(Game) if not name.startswith("_")] + board_arena.shapes.__all__
    assert [name for name in names if not re.search(rf"[`.]{name}\b", pages)] == []
