"""Runs a league of 40 scripted teams that upload good, broken and slow agents, and kills it now and then.

    cargo build --release
    python bench/league.py target/release/arena --minutes 20

It needs Linux, bubblewrap and the Python library. The kills are in the first half, and each team's last version
comes after three fifths. It fails if an upload or a result is lost, if memory grows, or if the final order is wrong.
"""

import csv
import io
import json
import random
import re
import shutil
import statistics
import subprocess
import tarfile
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

from harness import argument_parser, at_least, run

TEAMS = 40
KILLS = 5
STAFF = [200, 600, 1000]
SECONDS_PER_UPLOAD = 3
MOST_GROWTH = 1.1
LEAST_CORRELATION = 0.97

FILE = """game = "duel_of_dice.py"
roster = "teams.csv"
[defaults]
move_time = "2s"
sandbox = true
cpus = 1
ponder = false
processes = 16
disk = "16MiB"
total_memory = "256MiB"
[league]
uploads_per_day = 1000
"""

AGENT = """while read -r line; do
  case $line in
    *'"player_id":1'*) me=1;;
    *'"player_id":2'*) me=2;;
    *'"type":"state"'*'"current_turn":'$me*) sleep {seconds}; echo '{{"action":"move","move":"{elo}"}}';;
  esac
done
"""
BROKEN = [{"run.sh": "exit 3"}, {"run.sh": AGENT.format(seconds=0, elo=5)}, {"arena.toml": "command ="}]


def packed(files: dict[str, str]) -> bytes:
    archive = io.BytesIO()
    with tarfile.open(fileobj=archive, mode="w:gz") as tar:
        for name, text in ({"arena.toml": 'command = "stdio:sh run.sh"'} | files).items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return archive.getvalue()


@dataclass
class Team:
    name: str
    secret: str
    is_slow: bool
    final_elo: int
    uploads: dict[str, int | None] = field(default_factory=dict)
    """By the id of each that the league confirmed: its true Elo, or None if it is broken."""


class League:
    def __init__(self, arena: Path, folder: Path) -> None:
        self.arena, self.folder, self.port = arena, folder, 0
        self.seen: dict[str, Any] = {}
        """The winner of each game that the league has listed."""
        self.start()

    def start(self) -> None:
        log = self.folder / "log"
        with log.open("w") as errors:
            command = [str(self.arena), "league", "class.toml", f"--port={self.port}", "--db=arena.db"]
            self.process = subprocess.Popen(command, cwd=self.folder, stderr=errors)
        while not (found := re.search(r"is at http://localhost:(\d+)\n", log.read_text())):
            if self.process.poll() is not None:
                raise SystemExit(f"the league did not start:\n{log.read_text()}")
            time.sleep(0.05)
        self.port = int(found[1])

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def ask(self, path: str, secret: str = "", body: bytes | None = None) -> Any:
        request = Request(f"http://127.0.0.1:{self.port}/api/{path}", body, {"Authorization": f"Bearer {secret}"})
        with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
            return json.load(response)

    def upload(self, team: Team, elo: int | None, rng: random.Random) -> None:
        good = {"run.sh": AGENT.format(seconds=0.5 if team.is_slow else 0, elo=elo)}
        try:
            team.uploads[
                self.ask("league/uploads", team.secret, packed(good if elo is not None else rng.choice(BROKEN)))["id"]
            ] = elo
        except HTTPError as refusal:
            if refusal.code != 429:
                raise

    def usage(self) -> tuple[float, int]:
        """Its MiB of memory, and its open files."""
        own = Path(f"/proc/{self.process.pid}")
        kib = re.findall(r"VmRSS:\s+(\d+)", (own / "status").read_text())[0]
        return int(kib) / 1024, len(list((own / "fd").iterdir()))


def write_class(folder: Path) -> None:
    shutil.copy(Path(__file__).with_name("duel_of_dice.py"), folder)
    (folder / "teams.csv").write_text("name\n" + "".join(f"team-{number}\n" for number in range(TEAMS)))
    staff = ""
    for elo in STAFF:
        (folder / f"{elo}.sh").write_text(AGENT.format(seconds=0, elo=elo))
        staff += f'[[agents]]\nname = "staff-{elo}"\ncommand = "stdio:sh {elo}.sh"\npanel = true\n'
    (folder / "class.toml").write_text(FILE + staff)


def play_term(league: League, teams: list[Team], seconds: float) -> list[tuple[float, int]]:
    """Returns the league's usage in each second since the last kill."""
    rng, began, usage = random.Random(1), time.monotonic(), []
    kills = [seconds / 2 * (number + 1) / KILLS for number in range(KILLS)]
    for team in teams:
        league.upload(team, team.final_elo // 20 * 10, rng)
    last_round = rng.sample(teams, TEAMS)
    while (now := time.monotonic() - began) < seconds or last_round:
        if now < seconds * 0.6 and rng.random() < 1 / SECONDS_PER_UPLOAD:
            team = rng.choice(teams)
            league.upload(team, rng.choice([None, rng.randrange(0, team.final_elo + 1, 10)]), rng)
        elif now >= seconds * 0.6 and last_round:
            league.upload(last_round[-1], last_round[-1].final_elo, rng)
            league.upload(last_round.pop(), None, rng)
        league.seen |= {game["id"]: game["winner"] for game in league.ask("games?limit=200")["games"]}
        usage.append(league.usage())
        if kills and now >= kills[0]:
            # Just after an upload, so that it meets a check.
            league.upload(rng.choice(teams), 0, rng)
            time.sleep(rng.random() / 10)
            league.kill()
            league.start()
            kills, usage = kills[1:], []
        time.sleep(1)
    return usage


def problems(league: League, teams: list[Team], usage: list[tuple[float, int]]) -> list[str]:
    exported = run(league.arena, league.folder, "export").splitlines()
    stored = {game["id"]: game["winner"] for game in map(json.loads, exported)}
    uploads = [
        (league.ask(f"league/uploads/{id}", team.secret)["state"], elo)
        for team in teams
        for id, elo in team.uploads.items()
    ]
    wrong = sum(state != ("rejected" if elo is None else "accepted") for state, elo in uploads)
    lost = len(league.seen.items() - stored.items())
    print(f"{len(uploads)} uploads, {sum(elo is None for _, elo in uploads)} of them broken; {wrong} lost or misjudged")
    print(f"{len(stored)} games; {lost} of the {len(league.seen)} that were listed meanwhile are lost")

    quarters = [usage[len(usage) * part // 4 : len(usage) * (part + 1) // 4] for part in range(4)]
    memory, files = (
        [statistics.median(sample[index] for sample in quarter) for quarter in quarters] for index in (0, 1)
    )
    print(f"since the last kill, by quarters: {', '.join(f'{mib:.1f}' for mib in memory)} MiB, and {files} open files")

    truths, page = {team.name: team.final_elo - STAFF[1] for team in teams}, league.ask("league")
    rows = page["standings"]
    order = sorted(truths, key=lambda name: -truths[name])
    correlation = statistics.correlation([row["rank"] for row in rows], [order.index(row["name"]) for row in rows])
    error = statistics.fmean((row["elo"] - truths[row["name"]]) ** 2 for row in rows) ** 0.5
    covered = sum(row["elo_low"] <= truths[row["name"]] <= row["elo_high"] for row in rows)
    print(f"rank correlation {correlation:.3f}, error {error:.0f} Elo; {covered} of {len(rows)} intervals hold")
    print(f"the league is {page['state']}; a version has {statistics.median(row['games'] for row in rows)} games")
    checks = {
        "an upload or a result is lost": wrong or lost,
        "memory grows": memory[3] > MOST_GROWTH * memory[1],
        "the order is wrong": len(rows) < TEAMS or correlation < LEAST_CORRELATION,
    }
    return [problem for problem, has_failed in checks.items() if has_failed]


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--minutes", type=at_least(2), default=20)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder)
        league = League(args.arena, folder)
        try:
            links = list(csv.DictReader(run(args.arena, folder, "league", "class.toml", "--links").splitlines()))
            teams = [
                Team(row["name"], row["link"].partition("#")[2], number % 10 == 5, 30 * number)
                for number, row in enumerate(links[:TEAMS])
            ]
            found = problems(league, teams, play_term(league, teams, 60 * args.minutes))
        finally:
            league.kill()
    if found:
        raise SystemExit("; ".join(found))


if __name__ == "__main__":
    main()
