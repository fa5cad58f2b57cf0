"""Nobody can read another team's code, output or link, or act as that team."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from urllib.parse import quote

import pytest
from desk import until
from leagues import Visitor
from processes import ROOT
from secret_games import MARKED
from uploads import agent, shell
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

MARKER = "only-ada-may-read-this"
ADA, BO = "Ada-Lovelace", "Bo-Diddley"

API = (ROOT / "docs/league-api.md").read_text(encoding="utf-8")


def routes(heading):
    section = API.partition(f"## {heading}\n")[2].partition("\n## ")[0]
    found = re.findall(r"`(?:(GET|POST) )?/api/([^`?]+)", section)
    return sorted({(method or "GET", path) for method, path in found})


PUBLIC, TEAMS, STAFFS = map(routes, ["For everybody", "For a team", "For the staff"])

# It puts the marker wherever it can. Once an opponent has spoken, which none does in the check, it commits its fault.
TALKER = """
print(MARKER, file=sys.stderr)
assert not (GATES / "no-start").exists(), MARKER

def heard(lines):
    global has_opponent
    for line in lines:
        has_opponent |= json.loads(line)["type"] == "chat"
        yield line

def on_setup(message):
    global fields, moves
    fields, moves = message["action_fields"], 0

def choose(state):
    global moves
    moves += 1
    print(MARKER, file=sys.stderr)
    print(json.dumps({"action": "telemetry", "data": {MARKER: MARKER}}))
    print(json.dumps({"action": "chat", "text": MARKER}))
    if moves == 2 and has_opponent:
        return fault()
    action = first(state)
    move = dict(zip(fields, action if isinstance(action, list) else [action]))
    return {"action": "move", **move, **({"info": {"note": MARKER}} if moves == 1 else {})}

sys.stdin, has_opponent = heard(sys.stdin), False
"""
ILLEGAL = '{"action": "move", "x": MARKER, "y": MARKER, "move": MARKER}'
FAULTS = [ILLEGAL, '{"action": MARKER}', "print(MARKER, '{') or sys.exit(MARKER)"]

GREETER = """
def choose(state):
    print(json.dumps({"action": "chat", "text": "good luck"}))
    return first(state)
"""

# It prints all that it is sent, but for the text of a chat, which is meant for it.
LISTENER = (
    GREETER
    + """
def heard(lines):
    for line in lines:
        print(json.loads(line) | {"text": ""}, file=sys.stderr)
        yield line

sys.stdin = heard(sys.stdin)
"""
)

# With no other opponent, the teams meet in every game.
ABSENT_STAFF = [{"name": "absent", "command": "stdio:true", "setup": "false", "panel": True}]


def talker(league, fault):
    header = f"MARKER, GATES = {MARKER!r}, Path({str(league.gates)!r})\nfault = lambda: {fault}\n"
    return agent(header + TALKER, setup=["echo", MARKER])


@contextmanager
def spectator(league):
    """Gives a list of all that it is sent, and of what the rooms' routes answer at each such moment."""
    seen = []

    def watch():
        with suppress(ConnectionClosed):
            for message in socket:
                seen.append(message)
                seen.extend(league.public.ask("GET", path).body.decode() for path in ("rooms", "rooms/board-1/game"))

    with connect(f"ws://127.0.0.1:{league.port}", proxy=None, max_queue=None) as socket:
        socket.send(json.dumps({"client": "frontend", "room": "board-1"}))
        thread = threading.Thread(target=watch)
        thread.start()
        yield seen
    thread.join()


def filled(league, path, upload):
    """The path for each thing that it can name."""
    values = {
        "CODE": ["board-1"],
        "ID": [upload] if path.startswith("league") else [game["id"] for game in league.played()],
        "N": ["1", "2", "3"],
    }
    blank = re.search("[A-Z]+", path)
    return [path.replace(blank[0], value) for value in values[blank[0]]] if blank else [path]


def readable(visitor, upload="none"):
    """All that the routes give this visitor, in one text."""
    paths = [path for method, path in PUBLIC + TEAMS + STAFFS if method == "GET"]
    paths = [each for path in paths for each in filled(visitor.league, path, upload)]
    return "".join(visitor.ask("GET", path).body.decode(errors="replace") for path in paths)


@pytest.fixture(scope="module")
def played(new_league):
    """A league with pseudonyms, in which Ada has forfeited to Bo in every way, and then could not start."""
    with new_league() as league:
        settings = {"staff": ABSENT_STAFF, "league": {"max_games": 2, "pseudonyms": True}}
        league.ada, league.bo = league.open(ADA, BO, flags=["--pace", "20ms"], **settings)
        with spectator(league) as league.seen:
            league.bo.submit(agent(LISTENER))
            for fault in FAULTS:
                league.upload = league.ada.submit(talker(league, fault))["id"]
                league.rest()
            league.pause()
            league.ada.submit(talker(league, ILLEGAL))
            league.open_gate("no-start")
            league.pause(False)
            until(lambda: league.ada.page()["versions"][0]["problem"])
            league.ada.submit(talker(league, ILLEGAL), "rejected")
            league.rest()
        yield league


def test_the_manual_names_every_route():
    source = (ROOT / "server/src/league/web/mod.rs").read_text(encoding="utf-8")
    served = {
        (method.upper(), re.sub(r"\{\w+\}", "*", path))
        for path, method in re.findall(r'route\("/(.*?)", (\w+)', source)
    }
    named = {(method, re.sub("[A-Z]+", "*", path)) for method, path in PUBLIC + TEAMS + STAFFS}
    assert named - served == {("GET", path) for path in ("server", "rooms", "rooms/*/game")}
    assert served <= named


def test_every_private_route_refuses_everybody_else(played):
    replaced = [played.ada, played.staff]
    played.ada = Visitor(played, played.staff.post("league/staff/link", team=ADA)["link"])
    played.staff = Visitor(played, played.staff.post("league/staff/link", team=None)["link"])
    assert played.links() == {ADA: played.ada.link, BO: played.bo.link, "staff": played.staff.link}
    strangers = [played.public, Visitor(played, "#"), Visitor(played, f"#{played.ada.secret[::-1]}"), *replaced]
    before = played.staff.get("league/staff")["teams"], played.links()

    for method, pattern in TEAMS + STAFFS:
        path, owner = (
            filled(played, pattern, played.upload)[0],
            played.ada if (method, pattern) in TEAMS else played.staff,
        )
        body = {"team": ADA, "paused": True, "disabled": True} if method == "POST" else None
        statuses = {stranger.ask(method, path, body).status for stranger in strangers}
        statuses.add(played.public.ask(method, path, body, Cookie=f"secret={owner.secret}; link={owner.secret}").status)
        statuses.add(played.public.ask(method, f"{path}?token={owner.secret}&secret={owner.secret}", body).status)
        assert statuses == {401}, path
        assert played.bo.ask(method, f"{path}?team={ADA}", body).status == 403, path
        for origin in ("https://example.org", "null"):
            assert owner.ask(method, path, body, Origin=origin).status == 403, (path, origin)
        if method == "GET":
            answer = owner.ask(method, path)
            assert (answer.status, answer.headers["cache-control"]) == (200, "no-store")
            assert "set-cookie" not in answer.headers
        elif owner is played.ada:
            assert played.staff.ask(method, f"{path}?team={ADA}", body).status == 403, path
    played.bo.get(f"league/uploads/{played.upload}", 404)
    assert (played.staff.get("league/staff")["teams"], played.links()) == before
    for old in replaced:
        assert MARKER not in readable(old, played.upload)


def test_the_routes_of_an_open_arena_are_not_there(played):
    for path in ("players", "events", "events/last", "leaderboard", "run", "preview"):
        played.staff.get(path, 404)
    played.staff.post(f"games/{played.played()[0]['id']}/analysis", 405)
    for hello in [{"opponent": "random"}, {"room": "board-1"}, {"client": "frontend", "agents": ["random", "random"]}]:
        with connect(f"ws://127.0.0.1:{played.port}", proxy=None) as socket:
            socket.send(json.dumps({"client": "agent", **hello}))
            assert json.loads(socket.recv())["type"] == "error"


def test_what_a_team_has_written_reaches_only_that_team_and_the_staff(played):
    for version in range(1, len(FAULTS) + 1):
        assert MARKER in played.ada.get(f"league/versions/{version}")["forfeits"][0]["text"]
    lost = next(game for game in played.played() if game["reason"] != "finished")
    for reader in (played.ada, played.staff):
        replay = reader.get(f"games/{lost['id']}")
        assert all(MARKER in json.dumps(replay[field]) for field in ("output", "detail", "forfeit"))
    assert MARKER in played.ada.page()["versions"][0]["problem"]
    assert "good luck" not in readable(played.public) + "".join(played.seen)

    assert '"status":"playing"' in "".join(played.seen)
    assert MARKER not in "".join(played.seen)
    assert MARKER not in readable(played.public, played.upload)
    # This has all that Bo's agent was sent.
    opponents = readable(played.bo, played.upload)
    assert "'type': 'game_over'" in opponents
    assert MARKER not in opponents
    assert "'type': 'game_over'" not in readable(played.ada)
    assert MARKER not in played.server.err + played.server.out


def test_pseudonyms_hold_everywhere(played):
    assert set(played.rest()) == {team.page()["public_name"] for team in (played.ada, played.bo)}
    public = readable(played.public) + "".join(played.seen)
    assert ADA not in public + readable(played.bo)
    assert BO not in public + readable(played.ada, played.upload)
    assert played.played(f"player={ADA}") == []
    assert played.played(f"player={quote(played.ada.page()['public_name'])}") == played.played()


def test_no_link_is_in_the_log_or_the_database(played):
    stored = b"".join(path.read_bytes() for path in played.folder.glob("arena.db*") if path.is_file())
    key = (played.private_folder() / "key").read_text(encoding="utf-8")
    for secret in (key, played.ada.secret, played.bo.secret, played.staff.secret):
        assert secret not in played.server.out + played.server.err
        assert secret.encode() not in stored
    assert played.private_folder().stat().st_mode & 0o077 == 0


def test_the_staff_sees_that_its_own_agent_cannot_start(played):
    (problem,) = played.staff.get("league/staff")["problems"]
    assert "absent" in problem


def test_pseudonyms_that_come_later_hide_the_earlier_games_too(league):
    ada, bo = league.open(ADA, BO, staff=ABSENT_STAFF)
    bo.submit(agent(GREETER))
    ada.submit(talker(league, "sys.exit(1)"))
    assert set(league.rest()) == {ADA, BO}
    league.configure(staff=ABSENT_STAFF, league={"pseudonyms": True})
    until(lambda: league.public.get("league")["pseudonyms"])
    with spectator(league) as seen:
        bo.submit(agent(LISTENER))
        league.rest()
    public = readable(league.public) + "".join(seen)
    assert ADA not in public + readable(bo)
    assert BO not in public + readable(ada)


def test_the_id_of_a_game_cannot_confirm_a_guess_at_its_players(new_league):
    ids = []
    for _ in range(2):
        with new_league() as league:
            league.open(ADA, id="the same")[0].submit(agent())
            league.rest()
            ids.append({game["id"] for game in league.played()})
    assert not ids[0] & ids[1]


def test_a_forfeit_in_a_hidden_game_with_scores_tells_the_opponent_nothing(league):
    league.write("marked.py", MARKED.replace("SEATS", "2"))
    league.write_folder("house", agent(LISTENER))
    staff = [{"name": "house", "dir": "house", "panel": True}]
    (ada,) = league.open(ADA, game="marked.py", staff=staff, flags=["--pace", "20ms"])
    with spectator(league) as seen:
        ada.submit(talker(league, ILLEGAL))
        assert league.rest()[ADA]["forfeits"] == 2
    sent = "".join(
        league.staff.get(f"games/{game['id']}")["output"][game["players"].index("house")] for game in league.played()
    )
    assert "'type': 'game_over'" in sent
    assert MARKER not in sent + "".join(seen) + readable(league.public)
    assert not any("mark1-" in text and '"status":"playing"' in text for text in seen)


def test_an_agent_cannot_reach_the_leagues_files_or_another_teams(ordinary_league):
    """The teacher has exposed the whole folder, has collected once, and keeps a solution elsewhere."""
    league = ordinary_league
    ada, bo = league.open(ADA, BO, defaults={"expose": [".", league.gates]})
    league.pause()
    program = f"#!/bin/sh\necho {MARKER} >&2\n"
    upload = ada.submit(agent(setup=["chmod", "+x", "bin/run"]) | {"bin/run": program})["id"]
    league.run("league", "class.toml", "--collect", ".")
    version, collected = league.private_folder() / "versions" / upload, league.folder / "submissions" / ADA
    solution = league.write(league.scratch / "solution/bin/run", program)
    programs = [version / "work/bin/run", collected / "bin/run", solution]
    for path in programs:
        path.chmod(0o755)

    private = [
        *programs,
        league.private_folder() / "key",
        *(league.folder / name for name in ("arena.db", "class.toml")),
    ]
    paths = [str(path) for path in (league.gates, *private)]
    check = f"import os; assert list(filter(os.path.exists, {paths})) == {paths[:1]}"
    bo.submit(agent(check, setup=["python3", "-Sc", check]))

    uploads = [agent(command=[f"stdio:{path}"]) for path in programs] + [agent(setup=[path]) for path in programs]
    uploads += [
        agent(command=f"stdio:../../{upload}/work/bin/run"),
        agent(command=[f"stdio:/usr/bin/../..{programs[0]}"]),
        agent(command="stdio:./run", setup=["ln", "-s", programs[0], "run"]),
        agent(command="stdio:./run", setup=shell(f"echo '#!{programs[0]}' > run; chmod +x run")),
    ]
    for files in uploads:
        assert MARKER not in json.dumps(bo.submit(files, "rejected")), files["arena.toml"]
    bo.submit(agent(command=["stdio:/bin/sh", "-c", "exec python3 -S agent.py"]))
