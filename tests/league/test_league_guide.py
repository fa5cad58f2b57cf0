"""docs/league.md and docs/league-teams.md as they are printed, and a league behind a proxy with TLS."""

import csv
import re
import socket
import sys

from leagues import LIBRARY
from processes import ROOT
from test_tls import PROXY, certificate, trusting  # noqa: F401
from uploads import agent


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)


def test_from_a_new_class_to_its_grades(league):
    new, serve, links, grade = blocks("league.md", "sh")
    (submit,) = blocks("league-teams.md", "sh")
    league.shell(new)
    league.write("teams.csv", blocks("league.md", "text")[0])
    file = league.read("class.toml").replace("games = 20", "games = 2")
    file += re.sub(r"deadline = \d+", "deadline = 2999", blocks("league.md", "toml")[0])
    league.write("class.toml", file.replace("[defaults]", f"[defaults]\nexpose = ['{LIBRARY}']"))
    league.attach(league.launch("sh", "-c", f"exec {serve.strip()} --port 0"))
    rows = list(csv.DictReader(league.shell(links).out.splitlines()))
    assert [row["name"] for row in rows] == ["Ada and Bo", "Team Rocket", "staff"]

    league.run("new", "agent", "my_agent", "--game", "connect4")
    # The kit's own search needs the gym, which these tests do not have.
    league.write("my_agent/agent.py", blocks("../README.md", "python")[0].replace("BaseOthelloAgent", "BaseAgent"))
    league.shell(re.sub('https://[^"]*', rows[0]["link"], submit))
    league.stop()
    league.shell(f"set -e; {grade}")
    grades = {row["name"]: row for row in csv.DictReader(league.read("report/grades.csv").splitlines())}
    assert [grades["Ada and Bo"][field] for field in ("games", "forfeits")] == ["4", "0"]
    assert float(grades["Team Rocket"]["score_percent"]) == 0


def test_submit_goes_through_a_proxy_with_tls(league, start, certificate):  # noqa: F811
    ours, other = certificate("ours"), certificate("other")
    # Each must know the other's port before it starts.
    with socket.create_server(("127.0.0.1", 0)) as free:
        league.port = free.getsockname()[1]
    port = start(sys.executable, "-c", PROXY, ours, league.port).expect(r"port (\d+) is")[1]
    league.write("teams.csv", "name\nada\n")
    league.configure()
    league.serve("--public-url", f"https://127.0.0.1:{port}")
    link = league.links()["ada"]
    assert link.startswith(f"https://127.0.0.1:{port}/team#")
    league.write_folder("mine", agent())

    league.env |= trusting(other)
    assert "certificate" in league.run("submit", "mine", "--url", link, status=1).err
    league.env |= trusting(ours)
    assert league.run("submit", "mine", "--url", link, "--json").json()["version"] == 1
