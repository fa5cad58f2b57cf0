"""What each release has left in tests/released."""

import json

from processes import ROOT

RELEASES = sorted((ROOT / "tests/released").glob("[0-9]*"))


def read_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def assert_covers(now, then, unpinned=()):
    """Later versions may add fields, but drop and change none."""
    if isinstance(then, dict):
        for key, value in then.items():
            if key in unpinned:
                assert type(now[key]) is type(value), key
            else:
                assert_covers(now[key], value, unpinned)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_covers(*pair, unpinned)
    else:
        assert now == then
