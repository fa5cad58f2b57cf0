"""The rules, the maps and the pictures of the two solo games that come with the arena."""

import itertools
import json
from random import Random

import pytest

from board_arena.games.maze import Maze
from board_arena.games.wumpus import Wumpus

CONTENTS = {"#": "obstacle", "P": "pit", "W": "wumpus", "G": "gold", "A": "arrow"}


def map_of(drawing, **fields):
    """The rows are separated by spaces. S is the start, and T is the target."""
    rows = drawing.split()
    places = {letter: [x, y] for y, row in enumerate(rows) for x, letter in enumerate(row)}
    return {
        "type": "maze" if "T" in places else "wumpus" if "G" in places else "room",
        "width": len(rows[0]),
        "height": len(rows),
        "start": places["S"],
        "target": places.get("T"),
        "grid": [[CONTENTS.get(letter, "floor") for letter in row] for row in rows],
    } | fields


@pytest.fixture
def saved(tmp_path):
    numbers = itertools.count()

    def saved(content):
        path = tmp_path / f"map-{next(numbers)}.json"
        path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        return path

    return saved


def after(game, moves):
    for action in moves.split():
        game = game.play(action)
    return game


def sensed(game):
    return " ".join(sorted(name for name, is_felt in game.view(1)["percepts"].items() if is_felt))


@pytest.mark.parametrize(
    ("drawing", "teleport", "moves", "score", "reason"),
    [
        ("S#T ...", False, "S E E N", 996, "Target"),
        ("S#T ...", False, "E W N S E E N", 993, "Target"),
        ("S#T ...", True, "W", 999, "Target"),
        ("S.#T", False, "E E E E E E E E", -8, "Out of moves"),
        (".S.#.", False, "W E E", 997, "Visited"),
        (".S.#.", True, "E W W W", 996, "Visited"),
    ],
)
@pytest.mark.parametrize("kind", [Maze, Wumpus])
def test_mazes_and_rooms_end_with_their_score(saved, kind, drawing, teleport, moves, score, reason):
    game = after(kind(map=saved(map_of(drawing, teleport=teleport)), max_moves=8), moves)
    assert (game.payoffs(), game.view(1)["objective_reached"]) == ((score,), True)
    assert reason in game.view(1)["termination_reason"]


def test_a_maze_lists_only_the_free_directions(saved):
    lists = [Maze(map=saved(map_of("S#T ...", teleport=teleport))).valid_actions() for teleport in (False, True)]
    assert lists == [["S"], ["N", "S", "W"]]


@pytest.mark.parametrize(
    ("drawing", "moves", "percepts", "arrows", "score", "reason"),
    [
        ("SW PG", "", "breeze stench", 1, 0, None),
        ("SW PG", "S", "", 1, -1001, "GAME OVER: Pit!"),
        ("SW PG", "E", "", 1, -1001, "GAME OVER: Wumpus!"),
        ("SW PG", "shoot-E", "breeze scream", 0, -10, None),
        ("SW PG", "shoot-E shoot-E", "breeze", 0, -10, None),
        ("SW PG", "shoot-E E S", "breeze glitter", 0, 988, "VICTORY: Gold!"),
        ("S#G ...", "E", "bump", 1, -1, None),
        ("S#G ...", "N shoot-E", "", 0, -11, None),
        ("S..#WG", "shoot-E E E", "", 1, -12, None),
        ("S.P G..", "shoot-E E", "breeze", 0, -11, None),
        ("SAG", "E W E", "", 2, -3, None),
        ("SWWG", "shoot-E E", "stench", 0, -11, None),
        ("S.P.", "E", "breeze", 1, 999, "VICTORY: All Tiles Visited!"),
        ("S.W", "E shoot-E E", "", 0, 988, "VICTORY: All Tiles Visited!"),
        ("WS.W", "E", "stench", 1, 999, "VICTORY: All Tiles Visited!"),
    ],
)
def test_the_rules_of_the_cave(saved, drawing, moves, percepts, arrows, score, reason):
    file = saved(map_of(drawing))
    for _ in range(2):  # the first game must leave the map as it was
        game = after(Wumpus(map=file), moves)
        view = game.view(1)
        assert (sensed(game), view["arrows"], view["score"]) == (percepts, arrows, score)
        assert (view["termination_reason"], view["running"], view["map_name"]) == (reason, not reason, file.name)


def test_percepts_and_arrows_teleport_too(saved):
    game = Wumpus(map=saved(map_of("S.W ..G P..", teleport=True)))
    assert (sensed(game), sensed(game.play("shoot-W"))) == ("breeze stench", "breeze scream")
    assert [after(game, moves).arrows for moves in ("shoot-S", "shoot-S S N")] == [0, 1]


@pytest.mark.parametrize(("kind", "drawing"), [(Maze, "S.T"), (Wumpus, "SA. P.G")])
def test_quitting_never_pays(saved, kind, drawing):
    def worst(game):
        if game.is_over:
            return game.score
        found = min(worst(game.play(action)) for action in game.valid_actions())
        assert found >= game.forfeit_score(1)
        return found

    start = kind(map=saved(map_of(drawing)), max_moves=5)
    assert worst(start) - start.forfeit_score(1) < 20


@pytest.mark.parametrize(
    ("kind", "options"),
    [(Maze, {"size": 7}), (Maze, {"size": 15}), (Maze, {"kind": "room"}), (Wumpus, {"size": 4}), (Wumpus, {})],
)
def test_drawn_maps_differ_and_can_be_solved(kind, options):
    kind.random.seed(1)
    maps = [kind(**options).map for _ in range(50)]
    assert len({str(drawn.cells) for drawn in maps}) > 40
    for drawn in maps:
        safe, reached = {cell for cell, content in drawn.cells.items() if content in ("floor", "gold")}, [drawn.start]
        for x, y in reached:
            reached += {(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)} & safe - set(reached)
        assert "gold" in map(drawn.cells.get, reached) if kind is Wumpus else set(reached) == safe
        assert drawn.target is None or drawn.target in reached[1:]


@pytest.mark.parametrize("kind", [Maze, Wumpus])
def test_a_guess_fits_all_that_was_seen_and_looks_the_same_to_spectators(saved, kind):
    rng, letters = Random(1), "......#" if kind is Maze else "........#PWA"
    for number in range(60):
        rows = ["S." + rng.choice(letters) + rng.choice("T." if kind is Maze else "TG.")]
        rows += ["".join(rng.choices(letters, k=4)) for _ in range(3)]
        start = kind(map=saved(map_of(" ".join(rows), teleport=number % 2 == 0)), max_moves=20)
        game, moves = start, []
        while not game.is_over:
            guess = kind.from_view(json.loads(json.dumps(game.view(1))), 1, rng)
            assert (guess.view(1), guess.valid_actions()) == (game.view(1), game.valid_actions())
            assert game.view(None) == {"score": game.score, "steps": len(moves)}
            guess.trail = game.trail
            assert guess.picture(None) == game.picture(None)
            if not any(move.startswith("shoot") for move in moves):
                again = guess.copy()
                again.begin(guess.map, 21)
                again.look() if kind is Maze else again.sense()
                for move in moves:
                    again.apply(move)
                assert (again.position, again.seen) == (game.position, game.seen)
            moves.append(rng.choice(game.valid_actions()[: rng.choice([4, 4, 4, 8])]))
            game = game.play(moves[-1])


def test_the_last_picture_shows_what_was_hidden(saved):
    def pictures(drawing):
        game = Wumpus(map=saved(map_of(drawing)), max_moves=1)
        return str(game.picture(None)), str(game.play("W").picture(None))

    first, last = zip(*map(pictures, ["S..G", "S.#G", "S.PG", "S.WG", "S.AG", "S.G."]), strict=True)
    assert (len(set(first)), len(set(last))) == (1, 6)


@pytest.mark.parametrize("max_moves", [500, 2000])
@pytest.mark.parametrize(("kind", "letters"), [(Maze, "."), (Maze, "..#"), (Wumpus, "....#PPWW"), (Wumpus, ".WG")])
def test_the_fullest_pictures_of_the_largest_map_are_within_the_limits(saved, kind, letters, max_moves):
    rng = Random(1)
    rows = ["S." + "." * 48, *("".join(rng.choices(letters, k=50)) for _ in range(49))]
    game = kind(map=saved(map_of(" ".join(rows), type="room")), max_moves=max_moves)
    floor = [cell for cell, content in game.map.cells.items() if content == "floor"]
    for game.position in floor:
        game.look() if kind is Maze else game.sense()
    steps = [(cell, way) for cell in floor for way, end in game.map.neighbours[cell].items() if end in game.seen]
    game.trail = set(rng.sample(steps, min(len(steps), 2000)))

    def size():
        return len(json.dumps([game.view(None), game.view(1), game.picture(None)], separators=(",", ":")))

    game.position = (25, 25)
    whole_game = size() * max_moves
    game.ending = "over"
    assert (whole_game + size() < 16 << 20, size() < 256 << 10) == (True, True)


def test_a_folder_gives_each_of_its_maps_and_ignores_other_files(tmp_path):
    for name in "a.json", "B.JSON":
        (tmp_path / name).write_text(json.dumps(map_of("SG")))
    for name in ".DS_Store", "._a.json", "README.md", "a.json~":
        (tmp_path / name).write_bytes(b"\0\5\26\7\xff")
    (tmp_path / "old").mkdir()
    Wumpus.random.seed(1)
    assert {Wumpus(map=tmp_path).view(1)["map_name"] for _ in range(20)} == {"a.json", "B.JSON"}
    with pytest.raises(ValueError, match=r"old: .* \.json files"):
        Wumpus(map=tmp_path / "old")
    with pytest.raises(ValueError, match=r"cannot read .*c\.json"):
        Wumpus(map=tmp_path / "c.json")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_map_can_be_saved_on_windows(saved, encoding):
    text = json.dumps(map_of("S.T", author="João"), indent=2, ensure_ascii=False).replace("\n", "\r\n")
    assert after(Maze(map=saved(text.encode(encoding))), "E E").payoffs() == (998,)


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        (Maze, b"", "not JSON"),
        (Maze, b'{\n"width": 3,\n}', "line [23]"),
        pytest.param(Maze, b"[" * 100_000, "not JSON", id="deep"),
        pytest.param(Maze, b" " * 1_100_000, "1 MiB", id="large"),
        (Maze, b'{"author": "Jo\xe3o"}', "UTF-8"),
        (Maze, [], "object"),
        (Maze, map_of("SG"), 'type .*"wumpus"'),
        (Maze, map_of("SPT"), r'grid\[0\]\[1\] .*"pit"'),
        (Maze, map_of("ST", teleport="false"), "teleport"),
        (Maze, map_of("ST", width=3), r"grid\[0\] .*width"),
        (Maze, map_of("ST", width="2"), "width"),
        (Maze, map_of("ST", height=2), "grid .*height"),
        (Maze, map_of("ST" + "." * 49), "width .* 50"),
        (Maze, map_of("ST", start=[0, 1]), "start"),
        (Maze, map_of("ST", target=None), "target .*missing"),
        (Maze, map_of("ST", target=[0, 0]), "target .*start"),
        (Maze, map_of("S#T"), "start"),
        (Wumpus, map_of("SP."), "start"),
        (Wumpus, map_of("SPG", start=[1, 0]), "start .*pit"),
        (Wumpus, map_of("S.", type="wumpus"), "gold"),
    ],
)
def test_one_bad_map_in_a_folder_is_refused_with_its_name_and_the_cause(saved, kind, content, cause):
    saved(map_of("S.T"))
    with pytest.raises(ValueError, match=rf"map-1\.json: .*{cause}"):
        kind(map=saved(content).parent)


@pytest.mark.parametrize("max_moves", [0, 2001])
def test_max_moves_has_limits(max_moves):
    with pytest.raises(ValueError, match=r"max_moves .* 2000"):
        Maze(max_moves=max_moves)


@pytest.mark.parametrize("fields", [{"direction": "n"}, {"direction": ["N"]}, {"direction": None}, {"action": "jump"}])
@pytest.mark.parametrize("kind", [Maze, Wumpus])
def test_a_bad_message_is_told_the_right_form(kind, fields):
    with pytest.raises(ValueError, match='"direction"'):
        kind().read_action({"action": "move", "direction": "N"} | fields)
