"""Submissions as a course site gives them."""

import io
import stat
import tarfile
import unicodedata
import zipfile

from processes import ROOT

PYTHON = """\
import json, sys

for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "setup":
        me = message["player_id"]
    if message["type"] == "state" and message["current_turn"] == me:
        moves = message["valid_actions"]
        print(json.dumps({"action": "move", "column": moves[0]}), flush=True)
"""
LIBRARY = (ROOT / "examples/class/submissions/team-1/centre.py").read_text(encoding="utf-8")
C = (ROOT / "agents/c/random_agent.c").read_text(encoding="utf-8")
JAVA = (ROOT / "agents/java/RandomAgent.java").read_text(encoding="utf-8")
JAVASCRIPT = (ROOT / "agents/javascript/random-agent.mjs").read_text(encoding="utf-8")


class Link(str):
    """As a file's content, it makes the file a symbolic link."""


VENV = {"env/pyvenv.cfg": "", "env/bin/python": Link("/usr/bin/python3"), "env/lib/site-packages/tool.py": PYTHON}


def within(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (stat.S_IFLNK | 0o777 if isinstance(content, Link) else 0o644) << 16
            archive.writestr(member, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def tarred(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz", pax_headers={"comment": "a commit"}) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            if isinstance(content, Link):
                member.type, member.linkname = tarfile.SYMTYPE, content
            else:
                member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
    return buffer.getvalue()


def from_a_mac(files):
    return zipped(within("My Agent", files) | {"__MACOSX/My Agent/._agent.py": "", "My Agent/.DS_Store": ""})


def moodle(teams):
    """`teams` has each team's uploaded files by its name."""
    files = {}
    for number, (name, uploads) in enumerate(teams.items(), 1001):
        files |= within(f"{unicodedata.normalize('NFD', name)}_{number}_assignsubmission_file_", uploads)
    return zipped(files)


def forty_teams():
    """They play Connect Four."""
    frozen = {"requirements.txt": "board-arena @ file:///home/zoe/board-arena/agents/python\n"}
    teams = {
        "Zoë Müller": {"agent.zip": from_a_mac({"agent.py": LIBRARY} | frozen | VENV)},
        "João Conceição": {"work.tar.gz": tarred(within("work", {"bot.c": C}))},
        "Ana O'Neil": {"agent.zip": zipped({"src/RandomAgent.java": JAVA, "README.md": ""})},
        "李 明": {"agent.mjs": JAVASCRIPT},
        "Ben Okafor": {"agent.zip": zipped({"first.py": PYTHON, "second.py": PYTHON})},
        "Carla Rossi": {"report.pdf": ""},
        "Dev Patel": {"agent.zip": zipped({"agent.py": PYTHON, "../notes.txt": ""})},
        "Eva Novak": {"agent.rar": "Rar!"},
        "Femi Adeyemi": {"bot.c": "int main(void) { return 0 }"},
        "Gus Berg": {"agent.py": "import numpi\n" + PYTHON},
        "Hana Sato": {"agent.py": PYTHON.replace("moves[0]", "99")},
    }
    for number in range(len(teams), 40):
        source = PYTHON.replace("moves[0]", f"moves[{number} % len(moves)]")
        teams[f"Team {number}"] = {"agent.zip": (zipped, from_a_mac)[number % 2]({"agent.py": source})}
    return teams
