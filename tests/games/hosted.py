"""A game's rules in the test's own process, which get the requests that the arena would send."""

import base64
import json
import textwrap
from types import SimpleNamespace

from board_arena._host.lines import encode
from board_arena._host.rules import Rules
from board_arena._host.search_requests import search
from board_arena._host.steps import step


class Hosted:
    def __init__(self, source, **options):
        code = base64.b64encode(textwrap.dedent(source).encode())
        self.rules = Rules.load({"file": "hosted_game.py", "code": code, "options": options})

    def step(self, moves="", seed=1, **more):
        return json.loads(encode(step(self.rules, self._request(moves, seed) | more)))

    def search(self, moves="", seed=1, **more):
        usual = {"algorithm": "mcts", "playouts": 400, "depth": 4, "nodes": None, "seconds": None, "search_seed": 1}
        return search(self.rules, self._request(moves, seed) | usual | more, SimpleNamespace(show_life=lambda: None))

    def check(self, moves, seed=1):
        """Checks each position on the way, as `arena check-game` does."""
        words = moves.split()
        for count in range(len(words) + 1):
            self.step(" ".join(words[:count]), seed, check=True)

    def _request(self, moves, seed):
        return {"game": seed, "options": self.rules.about["options"], "seed": str(seed), "moves": moves}
