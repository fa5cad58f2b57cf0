"""Tries, from within a sandbox, each thing that `targets.json` names, and prints which of them it could do."""

import json
import os
import socket
import sys
from pathlib import Path


def read(path):
    return Path(path).read_bytes()


def write(path):
    Path(path).write_text("written")


def may_write(path):
    """Only asks, since the file is the machine's."""
    if not os.access(path, os.W_OK):
        raise PermissionError(path)


def signal(pid):
    os.kill(pid, 0)


def connect(port):
    socket.create_connection(("127.0.0.1", port), timeout=60).close()


def connect_unix(address):
    with socket.socket(socket.AF_UNIX) as line:
        line.connect(address)


def variable(name):
    return os.environ[name]


def can(action, target):
    try:
        globals()[action](target)
    except (OSError, KeyError):
        return False
    return True


def tell():
    targets = json.loads(read("targets.json"))
    print(json.dumps([name for name, attempt in targets.items() if can(*attempt)]), file=sys.stderr)


if __name__ == "__main__":
    tell()
