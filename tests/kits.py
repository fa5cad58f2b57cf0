"""Writes a starter kit, and follows its README."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from processes import BIN, PATIENCE

PATH = os.pathsep.join([str(BIN), str(Path(sys.executable).parent), os.environ["PATH"]])


def run(folder, *words, status=0):
    env = {key: value for key, value in os.environ.items() if key not in ("ARENA_DB", "SERVER_URI")} | {"PATH": PATH}
    command = [shutil.which(words[0], path=PATH), *map(str, words[1:])]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, timeout=PATIENCE, check=False)
    assert done.returncode == status, f"{words}\n{done.stdout}{done.stderr}"
    return done


def new_kit(folder, *flags):
    run(folder, "arena", "new", "agent", *flags)
    return folder / "my_agent"


def blocks(kit):
    """The README's commands, by block: the next five, a comparison, watching, and a running arena."""
    texts = re.findall(r"```sh\n(.*?)```", (kit / "README.md").read_text(encoding="utf-8"), re.DOTALL)
    return [[shlex.split(line, comments=True) for line in text.splitlines()] for text in texts]


def follow(kit, commands):
    """Runs the commands with less work, and fails if an agent forfeits."""
    for words in commands:
        less = {"-n": 2, "--effort": 0.01}
        run(kit, *(less.get(before, word) for before, word in zip(["", *words], words, strict=False)))
    assert set(re.findall(r'"reason":"(\w+)"', run(kit, "arena", "export").stdout)) == {"finished"}
