"""Skips a test on a machine that cannot make a sandbox."""

import shutil
import subprocess

import pytest


def has_sandbox():
    trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "--proc", "/proc", "true"]
    return shutil.which("bwrap") and subprocess.run(trial, capture_output=True, check=False).returncode == 0


needs_sandbox = pytest.mark.skipif(not has_sandbox(), reason="bubblewrap cannot make a sandbox here")
