"""From an upload to a version, or to what the team should fix."""

import gzip
import io
import shutil
import socket
import zipfile

import pytest
from desk import until
from downloads import C, Link, tarred, within, zipped
from leagues import LIBRARY, eventually
from uploads import COMMAND, agent, held, shell

WHEEL = {
    "helper.py": "ANSWER = 42\n",
    "helper-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: helper\nVersion: 1.0\n",
    "helper-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "helper-1.0.dist-info/RECORD": "",
}


@pytest.fixture(scope="module")
def shared(new_league):
    """It is paused, so that the checks have its cores."""
    with new_league() as league:
        league.write("wheels/helper-1.0-py3-none-any.whl", "").write_bytes(zipped(WHEEL))
        defaults = {"expose": [league.gates, "wheels", LIBRARY]}
        league.teams = league.open(*(f"team {number}" for number in range(20)), defaults=defaults)
        league.pause()
        yield league


@pytest.fixture
def team(shared):
    """One that has uploaded nothing."""
    return shared.teams.pop()


@pytest.fixture(scope="module")
def veteran(shared):
    """A team with one good version."""
    team = shared.teams.pop()
    team.submit(agent())
    return team


def test_versions_count_the_accepted_uploads_and_a_team_can_go_back(shared, team):
    assert team.submit(zipped(within("my agent", agent())))["version"] == 1
    team.submit(b"junk", "rejected")
    assert team.submit(tarred(agent()))["version"] == 2
    assert team.submit(gzip.decompress(tarred(within("top", agent()))))["version"] == 3
    page = team.page()
    assert (page["active"], [version["version"] for version in page["versions"]]) == (3, [3, 2, 1])
    assert [upload["state"] for upload in page["uploads"]] == ["accepted", "accepted", "rejected", "accepted"]
    assert page["uploads_left"] == 96

    assert team.post("league/versions/1/activate")["active"] == 1
    assert {row["name"]: row["version"] for row in shared.public.get("league")["standings"]}[page["name"]] == 1
    for unknown in ("0", "4", "-1", "x"):
        team.post(f"league/versions/{unknown}/activate", 404)
    assert team.submit(agent())["version"] == team.page()["active"] == 4


REJECTED = {
    "no archive": (b"print('hello')", "not a zip", "unpacks"),
    "half a zip": (zipped(agent())[:-30], "damaged", "unpacks"),
    "no files": (zipped({}), "arena.toml", "unpacks"),
    "a link": (zipped(agent() | {"book": Link("../../../key")}), "link", "book"),
    "a link in a tar": (tarred(agent() | {"book": Link("../../../key")}), "link", "book"),
    "a path outside": (zipped(agent() | {"../outside": ""}), "outside", "../outside"),
    "no command": ({"notes.txt": ""}, "arena.toml", "command ="),
    "a limit of its own": (agent(cpus=2), "cpus", "arena.toml"),
    "no such program": (agent(command="stdio:no-such-program"), "no-such-program", "FAIL"),
    "a null in the command": (agent(command=["stdio:python3", "a\0b"]), "", "FAIL"),
    "another protocol": (agent(command="gtp:python3 agent.py"), "gtp", "FAIL"),
    "a setup that fails": (agent(setup=shell("echo missing part; exit 3")), "3", "missing part"),
    "a crash at the start": (agent("1 / 0"), "ZeroDivisionError", "agent.py"),
    "a crash in a game": (agent("def choose(state): 1 / 0"), "crash", "ZeroDivisionError"),
    "an illegal move": (agent("def choose(state): return [7, 7]"), "illegal", "arena check ."),
}


@pytest.mark.parametrize("kind", REJECTED)
def test_a_rejected_upload_says_why_and_leaves_the_last_good_version(shared, veteran, kind):
    files, in_problem, in_log = REJECTED[kind]
    upload = veteran.submit(files, "rejected")
    assert in_problem.lower() in upload["problem"].lower()
    assert "\n" not in upload["problem"]
    assert in_log in upload["log"]
    assert str(shared.private_folder()) not in upload["problem"] + upload["log"]
    page = veteran.page()
    assert (page["active"], len(page["versions"])) == (1, 1)
    until(lambda: upload["id"] not in shared.stored("incoming") | shared.stored("versions"))
    assert not list(shared.folder.rglob("outside"))


def test_a_team_sees_its_place_and_its_setup_as_it_runs(shared, team):
    first = team.send(agent(setup=held(shared.gates / "queue", "echo done")))
    assert team.wait_for_log(first, "waiting\n")["state"] == "setup"
    later = [team.send(b"junk"), team.send(agent())]
    assert [(upload["state"], upload["place"]) for upload in later] == [("waiting", 1), ("waiting", 2)]
    assert shared.public.get("league")["queue"] == 3
    assert [upload["id"] for upload in shared.staff.get("league/staff")["queue"]] == [
        first["id"],
        *(upload["id"] for upload in later),
    ]
    assert "waiting" in team.send(agent(), 429)["error"]

    shared.open_gate("queue")
    assert [team.verdict(upload).get("version") for upload in (first, *later)] == [1, None, 2]
    assert "waiting\ndone\n" in team.follow(first)["log"]


def test_requirements_are_installed_from_the_teachers_wheels(team):
    assert team.submit(agent("import helper") | {"requirements.txt": "helper\nboard-arena\n"})["version"] == 1
    missing = team.submit(agent() | {"requirements.txt": "not-among-the-wheels\n"}, "rejected")
    assert "no network" in missing["log"]
    until(lambda: team.get("league/rules")["installed"])
    assert "helper 1.0" in team.get("league/rules")["installed"]


@pytest.mark.skipif(not shutil.which("cc"), reason="it needs a C compiler")
def test_a_lone_c_file_is_compiled(team):
    assert "cc " in team.submit({"bot.c": C})["log"]


def test_the_starter_kit_passes_the_check(shared, team):
    rules = team.get("league/rules")
    assert dict(rules["limits"])["Processes and threads"] == "16"
    kits = {language: shared.public.ask("GET", f"league/kit?lang={language}").body for language in rules["kits"]}
    assert all(zipfile.ZipFile(io.BytesIO(kit)).testzip() is None for kit in kits.values())
    shared.public.get("league/kit?lang=cobol", 404)
    team.submit(kits["c"])


def test_a_kit_is_offered_only_if_its_language_is_installed(team):
    eventually(lambda: team.get("league/rules")["installed"])
    rules = team.get("league/rules")
    installed = {line.split(":")[0] for line in rules["installed"].splitlines()}
    needs = {"javascript": "Node", "java": "Java", "c": "C", "rust": "Rust"}
    assert set(rules["kits"]) == {"python", *(language for language, tool in needs.items() if tool in installed)}


def test_submit_prints_the_check_and_exits_with_its_result(shared, team):
    shared.write_folder("good", agent(setup=shell("ls -A")) | {".git/config": "", "venv/pyvenv.cfg": ""})
    shared.write_folder("bad", agent("1 / 0"))
    accepted = shared.run("submit", "good", "--url", team.link)
    assert "version 1" in accepted.out
    assert "agent.py\narena.toml\nscripted.py\n" in accepted.out

    def submit(arguments, status):
        return shared.shell(f"ARENA_LINK='{team.link}' arena submit {arguments}", status)

    rejected = submit("bad", 1)
    assert "ZeroDivisionError" in rejected.out
    assert "Version 1" in rejected.err
    result = submit("bad --json", 1).json()
    assert (result["ok"], result["version"]) == (False, None)
    assert "ZeroDivisionError" in result["problem"]
    (shared.folder / "good.zip").write_bytes(zipped(agent()))
    result = submit("good.zip --json", 0).json()
    assert (result["ok"], result["version"], result["problem"]) == (True, 2, None)
    assert COMMAND in result["log"]
    assert "missing" in submit("missing", 1).err
    assert not any(team.secret in run.out + run.err for run in shared.runs[-5:])


def test_submit_says_what_is_wrong_with_a_link_and_does_not_repeat_it(shared, team):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for link, status, cause in [
            (team.link.partition("#")[0], 2, "#"),
            (team.secret, 2, "https://"),
            (team.link[:-1], 1, "not valid"),
            (shared.staff.link, 1, "staff"),
            (f"http://127.0.0.1:{closed.getsockname()[1]}/team#{team.secret}", 1, "cannot reach"),
        ]:
            run = shared.run("submit", "--url", link, status=status)
            assert cause in run.err
            assert team.secret[:-1] not in run.err + run.out
    assert "--url" in shared.run("submit", status=2).err
    assert team.page()["uploads"] == []


def test_a_transfer_that_is_cut_off_does_not_count(shared, team):
    before = shared.stored("incoming")
    connection = team.begin_sending(zipped(agent()))
    assert "another upload" in team.send(agent(), 429)["error"]
    connection.close()
    until(lambda: shared.stored("incoming") <= before)
    team.send(b"", 400)
    assert team.page()["uploads"] == []


def test_uploads_are_limited_in_size_and_count(league):
    ada, bo = league.open("ada", "bo", league={"upload_size": "10KiB", "uploads_per_day": 2, "team_disk": "1MiB"})
    assert "10.0 KiB" in ada.send(bytes(10241), 413)["error"]
    # With no Content-Length.
    ada.send(iter([bytes(6000)] * 2), 413)
    (league.folder / "large.zip").write_bytes(bytes(10241))
    assert "10.0 KiB" in league.run("submit", "large.zip", "--url", ada.link, status=1).err
    assert ada.page()["uploads_left"] == 2

    ada.submit(bytes(10240), "rejected")
    assert "unpacked" in ada.submit({"zeros": "0" * 600_000}, "rejected")["problem"]
    assert ada.page()["refusal"] == ada.send(agent(), 429)["error"]
    assert "24 hours" in league.run("submit", "--url", ada.link, status=1).err
    assert "1.0 MiB" in bo.submit(agent(setup=shell("head -c 2M /dev/zero >/tmp/big")), "rejected")["problem"]


def test_a_setup_has_the_network_only_if_the_file_says_so(league):
    (team,) = league.open("ada")
    with socket.create_server(("127.0.0.1", 0)) as listener:
        call = f"import socket; socket.create_connection({listener.getsockname()}).close()"
        files = agent(setup=["python3", "-Sc", call])
        assert "ConnectionRefusedError" in team.submit(files, "rejected")["log"]
        league.configure(league={"setup_network": True})
        until(lambda: dict(team.get("league/rules")["limits"])["Network during the setup"] == "yes")
        # The agent itself still has none.
        plays = f"import socket; assert socket.socket().connect_ex({listener.getsockname()})"
        team.submit(agent(plays, setup=["python3", "-Sc", call]))
        listener.accept()[0].close()
