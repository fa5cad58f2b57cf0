"""What a league keeps through a crash, a full disk and a restore, and how it bounds its disk."""

import re
from pathlib import Path

import pytest
from desk import until
from downloads import zipped
from leagues import Visitor, eventually
from processes import BIN, ROOT
from uploads import agent, held, shell

SERVER_GUIDE = (ROOT / "docs/league-server.md").read_text(encoding="utf-8")
BACKUP, RESTORE = re.findall(r"```sh\n(.*?)```", SERVER_GUIDE, re.DOTALL)

# Each game shows which run of the setup it has.
STAMP = "od -An -N8 -tx8 /dev/urandom > stamp"
SHOWS_STAMP = "def on_setup(message): print(Path('stamp').read_text(), file=sys.stderr)"

# No path is long enough to name its file.
DEEP = """
import os
for _ in range(60):
    os.mkdir("d" * 100)
    os.chdir("d" * 100)
open("big", "wb").write(bytes(2 << 20))
os.chmod(".", 0)
"""


def stamps(team):
    replays = [team.get(f"games/{game['id']}") for game in team.league.played(f"player={team.page()['name']}")]
    return set("".join(text for replay in replays for text in replay["output"]).split())


def test_a_kill_loses_no_upload_that_was_confirmed(league):
    ada, bo, cy = league.open("ada", "bo", "cy")
    in_setup = ada.send(agent(setup=held(league.gates / "go", "mkdir made-once")))
    waiting = [ada.send(agent()), bo.send(agent())]
    ada.wait_for_log(in_setup, "waiting\n")
    in_transfer = cy.begin_sending(zipped(agent()))
    league.staff.post("league/staff/disable", team="cy", disabled=True)
    league.pause()
    links = league.links()
    league.write_folder("mine", agent())
    follower = league.start("submit", "mine", "--url", bo.link, "--json")
    until(lambda: "The league has it" in follower.err)
    league.kill()
    in_transfer.close()

    league.serve()
    assert league.links() == links
    assert (cy.page()["uploads"], cy.page()["disabled"], league.public.get("league")["state"]) == ([], True, "paused")
    league.open_gate("go")
    assert [ada.verdict(in_setup)["version"], ada.verdict(waiting[0])["version"]] == [1, 2]
    assert [bo.verdict(waiting[1])["version"], follower.finish().json()["version"]] == [1, 2]
    until(lambda: not league.stored("incoming"))


def test_a_kill_loses_no_result_and_repeats_no_setup(league):
    (ada,) = league.open("ada", flags=["--pace", "30ms"], league={"max_games": 10_000, "margin_of_error": 0})
    upload = ada.submit(agent(SHOWS_STAMP, setup=shell(STAMP)))
    shown = []
    for _ in range(3):
        count = len(shown) + 3
        shown = eventually(lambda count=count: len(games := league.played()) >= count and games)
        league.kill()
        league.serve("--pace", "30ms")
        assert league.played()[: len(shown)] == shown
    assert "another command" in league.run("league", "class.toml", "--port", 0, status=1).err
    league.configure(league={"max_games": 1})
    standings, games = league.rest(), league.played()
    assert standings["ada"]["games"] == len(games) == len({game["id"] for game in games})
    assert len(stamps(ada)) == 1

    league.stop()
    league.serve()
    assert league.rest() == standings
    assert ada.follow(upload) == upload


def test_a_full_disk_refuses_uploads_and_loses_nothing(league):
    league.write("teams.csv", "name\nada\nbo\n")
    league.configure()
    disk = league.folder / "disk"
    disk.mkdir()
    small = ["bwrap", "--dev-bind", "/", "/", "--size", 24 << 20, "--tmpfs", disk, "--die-with-parent"]
    script = 'echo $$ > pid; "$0" "$@" --links > links.csv; exec "$0" "$@"'
    league.attach(
        league.launch(
            *small, "sh", "-c", script, BIN / "arena", "league", "class.toml", "--port", 0, "--db", "disk/arena.db"
        )
    )
    ada, bo, league.staff = (Visitor(league, line.split(",")[1]) for line in league.lines("links.csv")[1:])
    filler = Path(f"/proc/{league.read('pid').strip()}/root{disk}/filler")
    ada.submit(agent())
    league.rest()
    shown = league.played()
    confirmed = bo.send(agent(setup=held(league.gates / "go")))
    bo.wait_for_log(confirmed, "waiting\n")

    with pytest.raises(OSError, match="No space"), filler.open("wb", buffering=0) as file:
        for _ in range(25):
            file.write(bytes(1 << 20))
    assert ada.send(agent(), 507)["error"] == ada.page()["refusal"]
    league.open_gate("go")
    league.configure(league={"max_games": 6})
    league.write("teams.csv", "name\nada\nbo\ncy\n")
    until(lambda: league.public.get("league")["state"] == "stuck")
    until(lambda: any("bo" in problem for problem in league.staff.get("league/staff")["problems"]))

    filler.unlink()
    assert bo.verdict(confirmed)["version"] == 1
    assert all(row["games"] >= 6 and row["forfeits"] == 0 for row in league.rest().values())
    assert league.played()[: len(shown)] == shown
    assert ada.submit(agent())["version"] == 2
    # An analysis that has failed is shown until the next one.
    until(lambda: all("analys" in problem for problem in league.staff.get("league/staff")["problems"]))
    assert [team["name"] for team in league.staff.get("league/staff")["teams"]] == ["ada", "bo", "cy"]


def test_old_versions_are_deleted_and_a_backup_works_whatever_a_setup_has_left(ordinary_league):
    league = ordinary_league
    (ada,) = league.open("ada", league={"max_games": 2, "team_disk": "1MiB"})
    locked = (
        "mkdir -p a/b /tmp/c; head -c 400K /dev/zero >a/b/big; touch d; ln -s /etc e; chmod 0 a/b/big a/b a /tmp/c d"
    )
    failed = ada.submit(agent(setup=shell(f"{locked}; chmod 0 .; false")), "rejected")
    assert "MiB" in ada.submit(agent(setup=["python3", "-Sc", DEEP]), "rejected")["log"]
    uploads = [ada.submit(agent(SHOWS_STAMP, setup=shell(f"{STAMP}; {locked}")))["id"] for _ in range(3)]
    until(lambda: league.stored("versions") == set(uploads[1:]))
    assert [version["kept"] for version in ada.page()["versions"]] == [True, True, False]
    assert "deleted" in ada.post("league/versions/1/activate", 400)["error"]
    assert 800 << 10 < league.staff.get("league/staff")["disk"]["uploads"] <= 1 << 20
    ada.post("league/versions/2/activate")
    league.staff.post("league/staff/link", team="ada")
    links, standings, games = league.links(), league.rest(), league.played()
    league.stop()

    league.shell(f"set -e; {BACKUP}")
    league.shell(f"set -e; mkdir ../restored; cd ../restored; {RESTORE}")
    league.folder.rename(league.folder.with_name("lost"))
    league.folder = league.folder.with_name("restored")
    league.gates = league.folder / "gates"
    league.configure(league={"max_games": 2, "team_disk": "1MiB"})
    league.serve()
    assert (league.links(), league.rest(), league.played()) == (links, standings, games)
    ada.get("league/team", 401)
    (ada,) = league.sign_in("ada")
    assert ada.follow(failed) == failed
    league.configure(league={"max_games": standings["ada"]["games"] + 2, "team_disk": "1MiB"})
    until(lambda: league.rest()["ada"]["games"] > standings["ada"]["games"])
    assert league.rest()["ada"]["forfeits"] == 0


def test_half_a_backup_is_refused(league):
    (ada,) = league.open("ada")
    ada.submit(agent())
    league.stop()
    for part, cause in [("arena.db-league", "same backup"), ("arena.db", "restore the database")]:
        (league.folder / part).rename(league.folder / "aside")
        assert cause in league.run("league", "class.toml", "--port", 0, status=1).err
        (league.folder / "aside").replace(league.folder / part)
    league.configure(game="connect-four")
    assert "`id`" in league.run("league", "class.toml", "--port", 0, status=1).err
