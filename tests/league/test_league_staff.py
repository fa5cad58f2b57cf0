"""What the staff can do, from the roster to the grades."""

import csv
from datetime import datetime, timezone

import pytest
from course import built_in, by_name, left_out
from desk import until
from downloads import zipped
from leagues import FUTURE, LIMITS, PAST, STAFF, Visitor, eventually
from uploads import agent, held


def test_links_from_the_wrong_database_come_with_a_warning(league):
    league.open("ada")
    assert "--db" not in league.run("league", "class.toml", "--links").err
    assert "--db" in league.run("league", "class.toml", "--links", "--db", "typo.db").err


def test_the_staff_can_pause_disable_and_add_a_team(league):
    ada, bo = league.open("ada", "bo")
    assert league.pause()["paused"]
    ada.submit(agent())
    assert [league.public.get("league")[field] for field in ("state", "games")] == ["paused", 0]
    teams = league.staff.get("league/staff")["teams"]
    assert [(team["name"], bool(team["active"]), bool(team["last_upload"])) for team in teams] == [
        ("ada", True, True),
        ("bo", False, False),
    ]
    assert league.staff.get("league/team?team=ada") == ada.page()
    league.staff.get("league/team?team=nobody", 404)

    league.staff.post("league/staff/disable", team="ada", disabled=True)
    assert ada.page()["refusal"] == ada.send(agent(), 403)["error"]
    ada.post("league/versions/1/activate", 403)
    league.pause(False)
    bo.submit(agent())
    assert list(league.rest()) == ["bo"]
    assert league.played("player=ada") == []
    league.staff.post("league/staff/disable", team="ada", disabled=False)
    before = league.rest()
    assert before["ada"]["games"] == 2

    league.write("teams.csv", "name\nCy\nada\nbo\n")
    cy, *others = league.sign_in("Cy", "ada", "bo")
    assert [team.link for team in others] == [ada.link, bo.link]
    until(lambda: cy.ask("GET", "league/team").status == 200)
    assert league.rest() == before

    league.write("teams.csv", "name\nCy\nada\nada\n")
    assert "used twice" in eventually(lambda: league.staff.get("league/staff")["problems"])[0]
    assert league.rest() == before
    for body in [{"team": "nobody"}, {"teem": "ada"}, {"team": 1}]:
        assert league.staff.ask("POST", "league/staff/link", body).status in (400, 404)


def test_an_upload_counts_if_it_has_come_before_the_deadline(league):
    ada, bo = league.open("ada", "bo", league={"deadline": FUTURE})
    ada.submit(agent())
    in_time = ada.send(agent(setup=held(league.gates / "go")))
    archive = zipped(agent())
    too_slow = bo.begin_sending(archive)
    league.configure(league={"deadline": datetime.now(timezone.utc).isoformat()})
    until(lambda: league.public.get("league")["closed"])
    too_slow.send(archive[-1:])
    assert too_slow.getresponse().status == 403
    too_slow.close()
    assert "deadline" in ada.send(agent(), 403)["error"]
    assert "deadline" in ada.post("league/versions/1/activate", 403)["error"]
    assert "ada" in league.run("league", "class.toml", "--collect", "early", status=1).err

    league.open_gate("go")
    assert ada.verdict(in_time)["version"] == ada.page()["active"] == 2

    teams = league.staff.post("league/staff/deadline", team="bo", deadline=FUTURE)["teams"]
    assert [team["extended"] for team in teams] == [False, True]
    assert bo.page()["deadline"] == FUTURE
    bo.submit(agent())
    ada.send(agent(), 403)
    assert (
        "can still upload, so their versions may change: bo\n"
        in league.run("league", "class.toml", "--collect", "out").err
    )
    league.staff.post("league/staff/deadline", team="bo", deadline=None)
    bo.send(agent(), 403)
    league.staff.post("league/staff/deadline", 400, team="bo", deadline="next week")


def test_the_grading_plays_the_frozen_versions_and_is_an_event_of_its_own(league):
    def saying(text, *words):
        """A roster's cell cannot hold every command, and each must mean there what it meant in the check."""
        source = f"assert sys.argv[1:] == {list(words)!r}\nprint(Path('built').read_text(), file=sys.stderr)"
        command = ["stdio:python3", "-S", "agent.py", *words]
        return agent(source, command=command, setup=["sh", "-c", f"echo {text} > built"])

    names = ["João B", "=Cy", "idle"]
    league.write("teams.csv", "name;Student no\nJoão B;001\n=Cy;002\nidle;003\n")
    league.configure(id="course")
    league.serve()
    links = list(league.links().values())
    joao, cy = (Visitor(league, link) for link in links[:2])
    joao.submit(saying("first", "", 'it\'s "so" \\ $HOME'))
    joao.submit(saying("second"))
    joao.post("league/versions/1/activate")
    cy.submit(saying("only", "two\nlines", "no\xa0break", "x" * 3000))
    assert all(row["games"] >= 2 for row in league.rest().values())
    league.configure(id="course", league={"deadline": PAST})

    assert "idle" in league.run("league", "class.toml", "--collect", ".").err
    result = league.tournament()
    assert {name: by_name(result)[name] for name in names[:2]} == dict.fromkeys(names[:2], 2)
    assert list(left_out(result)) == ["idle"]
    assert [set(league.output(name).split()) for name in names[:2]] == [{"first"}, {"only"}]

    # The league goes on with the collected roster, and shows nothing of the grading.
    league.configure(id="course", league={"max_games": 6})
    until(lambda: all(row["games"] >= 6 for row in league.rest().values()))
    assert list(league.links().values()) == links
    graded = league.games("course")
    assert len(graded) == 4
    assert league.games("last") == graded
    assert not {game["id"] for game in graded} & {game["id"] for game in league.played()}
    for suffix in ("", "/record", "/analysis"):
        Visitor(league, links[-1]).get(f"games/{graded[0]['id']}{suffix}", 404)
    events = {event["kind"]: event["games"] for event in league.run("events", "--json").json()}
    assert events == {"tournament": 4, "league": len(league.played())}
    league.run("report", "last", "--out", "report")
    grades = list(csv.DictReader(league.read("report/grades.csv").splitlines()))
    assert sorted((row["Student no"], row["games"]) for row in grades) == [("001", "2"), ("002", "2"), ("003", "0")]

    final = league.read("class.toml").replace('id = "course"', 'seeding = "course"\ntop = 2')
    league.write("final.toml", final.replace('"panel"', '"knockout"').partition("[league]")[0])
    (tie,) = league.run("tournament", "final.toml", "--json").json()["bracket"][0]
    assert tie["players"] == [row["name"] for row in result["standings"] if row["name"] in names[:2]]


@pytest.mark.parametrize(
    ("settings", "flags", "status", "cause"),
    [
        ({"defaults": {"sandbox": False}}, [], 1, "sandbox = true"),
        ({"staff": []}, [], 1, "panel = true"),
        ({"staff": [*STAFF, built_in("stray")]}, [], 1, "panel = true"),
        ({"staff": [*STAFF, {"name": "far", "remote": True}]}, [], 1, "remote"),
        ({"staff": [*STAFF, {"name": "Staff"}]}, [], 1, "--links"),
        ({"league": {"deadline": "2030-03-01T23:59:00"}}, [], 1, "offset"),
        ({"league": {"upload_size": 100}}, [], 1, "unit"),
        ({"league": {"pseudonym": True}}, [], 1, "pseudonyms"),
        # Should the refusal fail, this address of the documentation's still cannot be bound.
        ({}, ["--host", "192.0.2.1"], 2, "--allow-http"),
        ({}, ["--public-url", "http://arena.example.edu"], 2, "--allow-http"),
    ],
)
def test_a_league_that_would_be_unsafe_or_unclear_is_refused(league, settings, flags, status, cause):
    league.write("teams.csv", "name\nada\n")
    league.configure(**settings)
    assert cause in league.run("league", "class.toml", "--port", 0, *flags, status=status).err


@pytest.mark.parametrize("key", [key for key in LIMITS if key != "ponder"])
def test_a_league_needs_every_limit(league, key):
    league.write("teams.csv", "name\nada\n")
    league.configure()
    league.write("class.toml", league.read("class.toml").replace(f"\n{key} =", "\n#"))
    assert f"Set {key}" in league.run("league", "class.toml", "--port", 0, status=1).err


def test_a_league_needs_a_sandbox_that_works(league):
    league.write("teams.csv", "name\nada\n")
    league.configure()
    league.write("bin/bwrap", "#!/bin/sh\necho no namespaces >&2; exit 1").chmod(0o755)
    for path, cause in [("bin", "no namespaces"), ("gates", "not installed")]:
        league.env["PATH"] = str(league.folder / path)
        assert cause in league.run("league", "class.toml", "--port", 0, status=1).err
