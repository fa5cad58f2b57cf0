"""What a team may be given: its page, and its games as a file."""

import base64
import gzip
import json
import re
import sqlite3
from contextlib import closing

from course import built_in, built_ins

MARKUP = "</script><img src=x> [link](http://localhost/)"

TALKS = """
def choose(state):
    print("printed by NAME", MARKUP, file=sys.stderr)
    x, y = first(state)
    if len(state["valid_actions"]) < 7 and FAULTY:
        return {"action": "move", "x": "sent by NAME"}
    return {"action": "move", "x": x, "y": y, "info": {"note": "reported by NAME"}}
"""


def talker(course, name, faulty=False):
    source = TALKS.replace("NAME", name).replace("MARKUP", repr(MARKUP)).replace("FAULTY", str(faulty))
    return course.team(name, source)


def replays(page):
    listed = json.loads(re.search(r'id="games">(.*)</script>', page)[1])
    return [game | json.loads(gzip.decompress(base64.b64decode(game["packed"]))) for game in listed]


def words(text):
    return set(re.findall(r"(?:printed|reported|sent) by \w+", text))


def test_a_team_gets_its_own_words_and_nobody_elses(course):
    course.enter(talker(course, "ada"), talker(course, "bo", faulty=True), built_in("<b>&"), openings="none")
    course.tournament()
    course.run("analyze", "--event", "last")
    files = course.run("report", "last", "--html", "--json").json()["files"]
    pages = {name: course.read(f"report/teams/{name}.html") for name in ("ada", "bo", "b")}
    assert {f"teams/{name}.html" for name in pages} <= set(files)
    heard = {name: words(page + json.dumps(replays(page))) for name, page in pages.items()}
    assert heard == {"ada": {"reported by ada"}, "bo": {"reported by bo", "printed by bo", "sent by bo"}, "b": set()}
    for page in pages.values():
        assert len(replays(page)) == 4
        assert not re.search(r"<(b|a|img)\b", page.partition("<body>")[2])
    assert "&lt;/script&gt;&lt;img src=x&gt; [link]" in pages["bo"]
    worst = replays(pages["ada"])[0]
    assert worst["review"]["moves"][worst["move"] - 1]["mark"] == "blunder"

    whole = course.run("export", "--player", "bo").out
    bare = course.run("export", "--player", "bo", "--no-output").out
    assert len(words(whole)) == 5
    assert words(bare + course.run("export", "--format", "csv", "--no-output").out) == set()
    assert ["bo" in json.loads(line)["players"] for line in bare.splitlines()] == [True] * 4
    course.write("bo.jsonl", bare)
    assert course.run("import", "bo.jsonl", "--db", "bo.db", "--json").json()["imported"] == 4


def test_a_page_has_40_replays_that_count_with_a_loss_to_each_opponent_first(course):
    course.enter(built_in("weak"), built_in("one", "minimax"), built_in("two", "minimax"), games=30)
    course.tournament()
    course.enter(built_in("weak"), built_in("one", "minimax"), built_in("two", "minimax"), games=22)
    course.tournament()
    course.run("report", "last", "--html")
    games = replays(course.read("report/teams/weak.html"))
    pairs = {game["id"]: game["pair"] for game in course.games()}
    assert len(games) == 40
    assert max(pairs[game["id"]] for game in games) < 11
    assert {game["players"][game["winner"] - 1] for game in games[:2]} == {"one", "two"}


def test_the_replays_of_a_page_have_a_bounded_size(course):
    noisy = """
    def choose(state):
        x, y = first(state)
        return {"action": "move", "x": x, "y": y, "info": {"note": os.urandom(1900).hex()}}
    """
    course.enter(course.team("noisy", noisy), built_in("quiet"), game="othello", games=34)
    course.tournament()
    course.run("report", "last", "--html")
    noisy, quiet = (course.read(f"report/teams/{name}.html") for name in ("noisy", "quiet"))
    assert 10 < len(replays(noisy)) < len(replays(quiet)) == 34
    assert len(noisy) < 2.5 * 2**20


def test_a_solo_tournament_has_no_replays_until_it_is_finished(course):
    course.enter(*built_ins(["ada", "bo"]), game="wumpus")
    course.tournament()
    course.run("report", "last", "--html")
    assert [game["players"] for game in replays(course.read("report/teams/ada.html"))] == [["ada"]] * 2
    with closing(sqlite3.connect(course.folder / "arena.db")) as store, store:
        store.execute("DELETE FROM games WHERE player1 = 'bo' AND pair = 1")
    course.run("report", "last", "--html")
    assert replays(course.read("report/teams/ada.html")) == []
