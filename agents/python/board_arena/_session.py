"""Handles the referee's messages, and keeps the state that must survive a lost connection."""

import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import CancelledError
from contextlib import suppress

from ._connection import Closed, Connection, Dropped
from ._types import ArenaError, Message

log = logging.getLogger(__package__)


class Session:
    """Calls `observe` with each `setup` and `game_over`, and calls `answer(setup, state)` on the agent's turns.

    It calls `check_stop` between these, which can raise an exception to end the session.
    """

    def __init__(
        self,
        connection: Connection,
        hello: Message,
        observe: Callable[[Message], None],
        answer: Callable[[Message, Message], Message],
        check_stop: Callable[[], None] = lambda: None,
    ) -> None:
        self._connection = connection
        self._hello = hello
        self._observe = observe
        self._answer = answer
        self._check_stop = check_stop
        self._setup: Message = {}
        self._turn: Message | None = None
        self._seated = False
        self._last_game_id = ""

    def play(self) -> None:
        """Returns when all games have been played, or when one side closes the connection on purpose."""
        try:
            while True:
                try:
                    self._converse()
                except Dropped:
                    log.warning("The connection was lost; connecting again")
        except Closed as reason:
            self._check_stop()
            log.info("Leaving: %s", reason)
        except CancelledError:  # the program is being stopped
            raise
        except Exception as error:
            # The room shows this to the agent's opponent.
            self._connection.leave(f"{type(error).__name__}: {error}")
            raise
        finally:
            self._connection.leave()

    def _converse(self) -> None:
        self._connection.open()
        self._connection.send(self._hello)
        self._seated, self._turn = False, None
        while True:
            self._check_stop()
            # Read all waiting messages first, so that a slow agent does not think about a turn that is already over.
            if (message := self._connection.receive(wait=self._turn is None)) is not None:
                self._handle(message)
            elif self._turn is not None:
                self._connection.send(self._answer(self._setup, self._turn))
                self._turn = None

    def _handle(self, message: Message) -> None:
        match message:
            case {"type": "setup"}:
                self._sit(message)
            case {"type": "state"}:
                self._turn = message if message["current_turn"] == self._setup["player_id"] else None
            case {"type": "game_over"}:
                self._turn = None
                self._count(message)
            case {"type": "error", "code": "unauthorized"} if "resume_key" in self._hello:
                # The seat is gone, so the next connection joins as a new player.
                del self._hello["resume_key"]
                raise Dropped
            case {"type": "error"} if not self._seated:
                raise ArenaError(message["message"])
            case {"type": "error"}:
                log.warning("The referee says: %s", message["message"])
            case {"type": "opponent_left", "held_ms": None}:
                log.info("%s has left", message["name"])
            case {"type": "opponent_left"}:
                log.info("%s lost the connection, and may come back", message["name"])
            case {"type": "opponent_back"}:
                log.info("%s is back", message["name"])
            case {"type": "chat"}:
                log.info("%s: %r", message["name"], message["text"])

    def _sit(self, setup: Message) -> None:
        if "action_fields" not in setup:
            raise ArenaError("this server is not a Board Arena server: its setup message has no action_fields")
        if any(setup[key] != self._setup.get(key) for key in ("room", "opponent")):
            company = f"against {setup['opponent']}" if setup["opponent"] else "waiting for an opponent"
            company = "alone" if setup.get("arena", {}).get("seats") == 1 else company
            log.info("%s plays %s in room %s, %s", setup["name"], setup["game"], setup["room"], company)
        self._setup, self._seated = setup, True
        if key := setup.get("resume_key"):
            self._hello["resume_key"] = key
        self._observe(setup)

    def _count(self, result: Message) -> None:
        # After we resume, the server sends the last result again.
        if result["game_id"] != self._last_game_id:
            self._last_game_id = result["game_id"]
            # Print in one write, so that another agent's thread cannot print in the middle of the line.
            print(f"{self._verdict(result)} game {result['game_id']}: {result['message']}\n", end="", flush=True)
            self._observe({"game": self._setup["game"], **result})
            _mark_end_of_output()
            if "games" in self._hello:
                self._hello["games"] -= 1
                if self._hello["games"] == 0:
                    raise Closed("all games have been played")
        if self._hello.get("human"):
            self._connection.send({"action": "ready"})

    def _verdict(self, result: Message) -> str:
        payoffs = result.get("arena", {}).get("payoffs")
        if payoffs and (len(payoffs) == 1 or self._setup.get("arena", {}).get("ranked_by") == "score"):
            return f"Scored {payoffs[self._setup['player_id'] - 1]:.10g} in"
        if result["winner"] is None:
            return "No result" if result["reason"] == "aborted" else "Drew"
        return "Won" if result["winner"] == self._setup["player_id"] else "Lost"


def _mark_end_of_output() -> None:
    """If the arena started this agent, tells it that the output so far belongs to the game that has just ended."""
    if mark := os.environ.get("ARENA_GAME_OVER_MARK"):
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
            os.write(1, mark.encode())
