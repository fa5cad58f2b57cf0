"""A league that an earlier version began goes on with this one. See docs/compatibility.md."""

import itertools
import json
import shutil

import pytest
from leagues import Visitor
from releases import RELEASES, assert_covers
from uploads import agent


@pytest.mark.parametrize("release", RELEASES[1:], ids=lambda folder: folder.name)
def test_it_keeps_its_links_versions_and_ratings(release, league):
    shutil.copytree(release / "league", league.folder, dirs_exist_ok=True)
    for suffix in ("", "-league"):
        (league.folder / f"store.sqlite{suffix}").rename(league.folder / f"arena.db{suffix}")
    # Git keeps no empty folders.
    for version, name in itertools.product(league.stored("versions"), ["tmp", "written"]):
        (league.private_folder() / "versions" / version / name).mkdir(exist_ok=True)
    league.serve()
    before = league.rest()
    for asked in json.loads(league.read("answers.json")):
        answer = Visitor(league, f"#{asked['secret']}").get(asked["path"])
        assert_covers(answer, asked["answer"], {"uploads_left", "problem"})

    league.stop()
    league.write("class.toml", league.read("class.toml").replace("max_games = 4", "max_games = 12"))
    league.serve()
    (bo,) = league.sign_in("bo")
    assert bo.submit(agent())["version"] == 1
    after = league.rest()
    assert len(after) == 2
    for name, row in before.items():
        assert (after[name]["games"] > row["games"], after[name]["forfeits"]) == (True, 0)
