"""The base classes for agents."""

import asyncio
import inspect
import json
import logging
import os
import sys
import traceback
from argparse import Namespace
from bdb import BdbQuit
from collections.abc import Awaitable, Mapping
from concurrent.futures import CancelledError
from copy import deepcopy
from functools import cached_property, partial
from typing import Any, ClassVar
from urllib.parse import parse_qs

from ._actions import equal_to_tuples, request
from ._arguments import DEFAULT_URL, argument_parser
from ._children import is_worker_importing_main, undo_in_children, undoing_in_children
from ._connection import Connection
from ._debugging import breakpoint_advice, explain_breakpoints, has_terminal, is_run_by_debugger
from ._game import Game
from ._info import sendable
from ._own_rules import chosen_game, file_of_rules_that_raised, rules_for, warn_of_other_rules
from ._session import Session
from ._text import MARKS, diagram, notation
from ._threads import as_daemon, in_thread, interruptible, loop_in_thread, resolve, stopping_on_signals
from ._types import Action, Answer, ArenaError, Board, Message

PROTOCOL_VERSION = 1
DEFAULT_GAME = "othello"
MOST_ACTIONS_SHOWN = 400

log = logging.getLogger(__package__)
explain_breakpoints()


class BaseAgent:
    """An agent for any game. Override `deliberate`, and then call `main` or `run`."""

    GAME: ClassVar[str | type[Game] | None] = None
    """Set this if the agent plays only one game: to its name, or to its class."""

    HUMAN: ClassVar[bool] = False
    """Set this to True if a person chooses the moves."""

    # These have defaults here, so that a subclass's `__init__` does not have to call ours.
    server_uri: str | None = None
    player_id: int = 0
    """The id of the agent's pieces on the board, 1 or 2. It is 0 until the agent has joined."""

    state: Message
    """The whole `state` message of the current turn."""

    __info: Mapping[str, object] = {}
    __setup: Mapping[str, Any] = {}
    __asked: Message
    __rules: type[Game] | None = None
    __has_position = False

    def __init__(self, server_uri: str | None = None) -> None:
        self.server_uri = server_uri or _default_url()

    @cached_property
    def position(self) -> Any:
        """In a game that is a `Game` class, the position of the current turn, as an object of that class.

        In a hidden game it is a guess, which the game's `from_view` makes once in each turn.
        """
        if "digest" not in self.__setup:
            raise AttributeError("there is no position in a native game; board_arena_gym has one for those")
        self.__has_position = True
        return rules_for(self.__setup["game"], self.__rules).from_state(self.state)

    def deliberate(self, board: Board, valid_actions: list[Any]) -> Action | Awaitable[Action]:
        """Override this to return one of `valid_actions`, `PASS` or `RESIGN`. You can use `def` or `async def`."""
        raise ArenaError(f"{type(self).__name__} needs a method deliberate(self, board, valid_actions)")

    def on_game_over(self, result: Message) -> Awaitable[None] | None:
        """Override this to get each `game_over` message, with the key `game` added. You can use `async def` too."""
        return None

    def report(self, **info: object) -> None:
        """Adds information to this turn's move: `eval`, `depth`, `nodes`, `note`, `values` or any other key."""
        self.__info = {**self.__info, **info}

    def ask(
        self,
        moves: str = "",
        *,
        game: str | None = None,
        options: Mapping[str, object] | None = None,
        time_left_ms: int | None = 10_000,
        clock_ms: int | None = 60_000,
    ) -> Answer:
        """Calls `deliberate` once, in the position after these moves. It needs no server.

        Raises `ArenaError` if the moves or the agent's action are illegal.
        """
        from ._asking import clock_fields, turn_after  # an agent in a match need not spend time on this import

        game = self.__choose_game(game) or DEFAULT_GAME
        turn = turn_after(moves, game, self.__rules, options or {})
        self.__asked = state = turn.state | clock_fields(time_left_ms, clock_ms)
        self.player_id, self.__setup = state["current_turn"], turn.setup
        answer = self.__answer(None, turn.setup, state)
        return Answer(turn.action_in(answer), answer.get("info", {}))

    def main(self, args: Namespace | None = None) -> None:
        """Reads the command line, and plays. After a failure, it exits with a status other than 0.

        To add your own flags, parse them with `argument_parser()`, and pass the result as `args`.
        """
        args = args or argument_parser().parse_args()
        self.server_uri = args.url or self.server_uri
        flags = {key: getattr(args, key) for key in ("name", "room", "opponent", "games", "game", "seat")}
        flags["options"] = dict(args.option) if args.option else None
        if "_opening" in vars(args):  # an agent's own `run` may not have this argument
            flags["opening"] = args._opening
        try:
            if "_position" in vars(args):
                self.__print_answer(args._position, flags["game"], flags["options"])
            elif type(self).run is not BaseAgent.run or inspect.iscoroutinefunction(inspect.unwrap(self.deliberate)):
                asyncio.run(self.run(**flags))
            else:
                self.__play_on_this_thread(flags)
        except KeyboardInterrupt:
            sys.exit(130)
        except ArenaError as error:
            sys.exit(f"error: {error}")
        except Exception as error:
            if is_run_by_debugger():  # it shows where the exception was raised
                raise
            if not isinstance(error, BdbQuit) or error.args:
                _print_from_agents_code(error)
            if self.__has_position and (file := file_of_rules_that_raised(error)):
                print(
                    f"This error is in the rules. If the action was valid, run: arena check-game {file}",
                    file=sys.stderr,
                )
            sys.exit(1)

    async def run(
        self,
        *,
        name: str | None = None,
        room: str | None = None,
        opponent: str | None = None,
        games: int | None = None,
        game: str | None = None,
        options: Mapping[str, object] | None = None,
        seat: int | None = None,
        opening: str | None = None,
    ) -> None:
        """Plays until it has played `games` games, or the server stops.

        Raises `ArenaError`, or any exception that your own methods raise.
        """
        if not _prepare_process():
            return
        hello = self.__hello(name, game, options, room=room, opponent=opponent, games=games, seat=seat, opening=opening)
        connection, loop = Connection(self.server_uri or _default_url()), asyncio.get_running_loop()
        session = Session(connection, hello, partial(self.__observe, loop), partial(self.__answer, loop))
        with interruptible(), undoing_in_children(connection.disown):
            try:
                await in_thread(session.play)
            finally:
                connection.leave()

    def __play_on_this_thread(self, flags: Message) -> None:
        """Debuggers and profilers watch only this thread. The connection answers pings on a thread of its own."""
        if not _prepare_process():
            return
        hello, connection = self.__hello(**flags), Connection(self.server_uri or _default_url())
        with (
            loop_in_thread() as loop,
            stopping_on_signals() as check,
            as_daemon(),
            undoing_in_children(connection.disown),
        ):
            Session(connection, hello, partial(self.__observe, loop), partial(self.__answer, loop), check).play()

    def __print_answer(self, moves: str, game: str | None, options: Mapping[str, object] | None) -> None:
        if not _prepare_process():
            return
        action, report = BaseAgent.ask(self, moves, game=game, options=options)  # the agent may have its own `ask`
        written = notation(self.__asked, action)
        print(f"{diagram(self.__asked)}\n")
        print(f"action: {written}" if written == action else f"action: {written}, which is {action} in valid_actions")
        print(f"report: {json.dumps(report, ensure_ascii=False)}")

    def __choose_game(self, game: str | None) -> str | None:
        kind = type(self)
        (only, own_rules), (game, given_rules) = chosen_game(kind.GAME), chosen_game(game)
        if only and game and game.lower() != only.lower():
            raise ArenaError(f"{kind.__name__} plays only {only!r}, so leave out the choice of {game!r}")
        self.__rules = own_rules or given_rules
        return only or game

    def __hello(
        self, name: str | None, game: str | None, options: Mapping[str, object] | None, **wishes: object
    ) -> Message:
        kind, url = type(self), self.server_uri or _default_url()
        # A name in the hello would override the name in the address.
        if name is None and {"name", "agent_name"}.isdisjoint(parse_qs(url.partition("?")[2])):
            name = kind.__name__[:64]
        hello = {
            "client": "agent",
            "protocol": PROTOCOL_VERSION,
            "name": name,
            "game": self.__choose_game(game),
            "options": dict(options) if options else None,
            "human": kind.HUMAN or None,
            **wishes,
        }
        return {key: value for key, value in hello.items() if value is not None}

    def __observe(self, loop: asyncio.AbstractEventLoop, message: Message) -> None:
        if message["type"] == "setup":
            if self.__rules and message.get("digest") != self.__setup.get("digest"):
                warn_of_other_rules(self.__rules, message["digest"])
            self.player_id, self.__setup = message["player_id"], message
        else:
            resolve(self.on_game_over(message), loop)

    def __answer(self, loop: asyncio.AbstractEventLoop | None, setup: Message, state: Message) -> Message:
        # The agent gets a copy, because searches often change the board that they get.
        self.state = mine = deepcopy(state)
        board: Any = mine.get("board")
        actions = mine["valid_actions"] = [equal_to_tuples(action) for action in mine["valid_actions"]]
        if "arena" in state:  # `position` and `notation` read the state later, so changes must not reach it
            board, actions = deepcopy(board), actions[:]
        self.__info = {}
        # An agent that has never asked for the position may keep something of its own under this name.
        if self.__has_position:
            vars(self).pop("position", None)
        try:
            action = resolve(self.deliberate(board, actions), loop)
            answer = request(action, setup["action_fields"], state)
        except CancelledError:  # the program is being stopped
            raise
        except BdbQuit:
            if has_terminal() or is_run_by_debugger() or loop is None:
                raise
            raise ArenaError(breakpoint_advice(state)) from None
        except Exception:
            log.error("%s failed in this position:\n%s", type(self).__name__, _describe(state))
            raise
        return {**answer, "info": sendable(self.__info, state)} if self.__info else answer


class BaseOthelloAgent(BaseAgent):
    """An agent that always asks for Othello, even if the server has another default. Its actions are `[x, y]`."""

    GAME: ClassVar[str | type[Game] | None] = "othello"


def _prepare_process() -> bool:
    """Returns whether this process may play."""
    if is_worker_importing_main():
        log.warning('A worker process cannot play. Start your agent under `if __name__ == "__main__":`')
        return False
    _log_to_stderr()
    return True


def _log_to_stderr() -> None:
    """Does nothing if the program has configured logging. A forked child can still configure its own."""
    root = logging.getLogger()
    if root.handlers:
        return
    level = root.level
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    handler = root.handlers[0]

    def undo() -> None:
        if root.handlers == [handler] and root.level == logging.INFO:
            root.removeHandler(handler)
            root.setLevel(level)

    undo_in_children(undo)


def _default_url() -> str:
    return os.environ.get("SERVER_URI") or DEFAULT_URL


def _describe(state: Message) -> str:
    player = state["current_turn"]
    moves = state["moves"] if "moves" in state else f"{state['arena']['plies']} so far, which are hidden"
    return (
        f"{diagram(state)}\n"
        f"game: {state['game']}, as player {player} (shown here as {MARKS[player]}, whichever seat it has)\n"
        f"moves: {moves or 'none yet'}\n"
        f"board = {state.get('board')}\n"
        f"valid_actions = {state['valid_actions'][:MOST_ACTIONS_SHOWN]}\n"
    )


def _print_from_agents_code(error: Exception) -> None:
    """Prints the traceback from the agent's own code on, without the library's frames before it."""
    frames, plumbing = error.__traceback__, ("board_arena._", "asyncio.", "concurrent.")
    while frames and frames.tb_next and frames.tb_frame.f_globals.get("__name__", "").startswith(plumbing):
        frames = frames.tb_next
    traceback.print_exception(type(error), error, frames)
