"""`arena-python`, which tells the `arena` beside it which Python they were installed with.

Only the installer knows that, and it writes it into each script. No folder layout shows it after `pip install --user`,
or after pipx and uv have copied the programs on Windows.
"""

import os
import sys


def print_python() -> None:
    sys.stdout.buffer.write(os.fsencode(sys.executable))
