"""Rules in another language as a `Game`, so that the built-in agents can search them."""

import json
import subprocess
from contextlib import suppress
from typing import Any

from .._game import Game
from .._types import ArenaError, Message


def game_behind(command: list[str], given_options: Message) -> type[Game]:
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)

    def ask(request: Message) -> Message:
        assert process.stdin and process.stdout
        process.stdin.write(json.dumps(request).encode() + b"\n")
        process.stdin.flush()
        for line in process.stdout:
            with suppress(ValueError):  # it is something that the rules print
                if isinstance(reply := json.loads(line), dict):
                    if "error" in reply:
                        raise ArenaError(reply["error"])
                    return reply
        raise ArenaError("the process of the rules exited during a search")

    about = ask({"type": "load", "options": given_options})

    class OtherLanguage(Game):
        seats, hidden, ranked_by = about.get("seats", 2), about.get("hidden", False), about.get("ranked_by", "wins")

        def __init__(self, **options: Any) -> None:
            # The number tells the rules which of their kept games they may continue, so it follows from the options.
            self.request = {"type": "step", "game": hash(str(options)) % 2**31, "options": options, "seed": "0"}
            self.moves: list[str] = []
            self.reply: Message | None = None

        def position(self) -> Message:
            self.reply = self.reply or ask(self.request | {"moves": " ".join(self.moves)})
            return self.reply

        @property
        def current_turn(self) -> int:  # type: ignore[override]
            return int(self.position()["current_turn"])

        def valid_actions(self) -> list[str]:
            return list(self.position()["valid_actions"])

        def apply(self, action: str) -> None:
            self.moves, self.reply = [*self.moves, action], None

        def payoffs(self) -> list[float] | None:
            return self.position().get("payoffs")

        def forfeit_score(self, seat: int) -> float:
            return float(self.position()["forfeit_scores"][seat - 1])

        def copy(self) -> "OtherLanguage":
            copy = OtherLanguage.__new__(OtherLanguage)
            vars(copy).update(vars(self))
            return copy

    return OtherLanguage
