"""One WebSocket to the arena. It has threads of its own, so it stays alive however long the agent thinks."""

import json
import logging
import os
from contextlib import ExitStack, suppress
from ssl import SSLError
from threading import Event
from typing import Literal
from urllib.parse import urlsplit
from urllib.request import getproxies

from websockets import CloseCode, ConnectionClosed, InvalidMessage, InvalidStatus, InvalidURI, WebSocketException
from websockets.sync.client import ClientConnection, connect

from ._info import encode
from ._types import ArenaError, Message

RETRY_PAUSE = 0.25

# The most that a close frame holds.
MAX_REASON_BYTES = 123

log = logging.getLogger(__package__)

# The library logs a traceback for each drop, of which the session tells in one line.
socket_log = logging.getLogger(f"{__package__}.socket")
socket_log.setLevel(logging.CRITICAL)


class Dropped(Exception):
    """The connection was lost, and is worth making again."""


class Closed(Exception):
    """The connection was ended on purpose, for this reason."""


class Connection:
    """Is opened again after each drop, until it is left."""

    _socket: ClientConnection

    def __init__(self, url: str) -> None:
        self._url = url
        self._left = Event()
        self._opened = ExitStack()

    def open(self) -> None:
        """Waits for as long as the server is not up."""
        self._opened.close()
        if not self._dial():
            log.info("Waiting for the arena at %s (start one with `arena serve`)", _without_query(self._url))
            while not self._left.wait(RETRY_PAUSE) and not self._dial():
                pass
        if self._left.is_set():
            raise Closed("the agent was stopped")

    def _dial(self) -> bool:
        try:
            # With no bound on the queue, pongs are read even while other messages wait for a thinking agent.
            dialling = connect(self._url, proxy=_proxy(self._url), max_queue=None, close_timeout=2, logger=socket_log)
            self._socket = self._opened.enter_context(dialling)
        except InvalidStatus as error:
            status, body = error.response.status_code, bytes(error.response.body).decode(errors="replace")
            if 502 <= status <= 504:  # a proxy's answer while the arena behind it is down
                return False
            raise ArenaError(f"the server answered {status}: {body}") from None
        except (InvalidURI, ValueError, SSLError) as error:
            cause = error.msg if isinstance(error, InvalidURI) else error
            address = _without_query(self._url)
            raise ArenaError(f"cannot use the address {address!r} ({cause}); write ws://HOST:PORT") from None
        except (OSError, InvalidMessage, ConnectionClosed):
            return False
        except WebSocketException as error:
            raise ArenaError(f"cannot connect to {_without_query(self._url)}: {error}") from None
        return True

    def send(self, message: Message) -> None:
        # What the server said last is still to be read, and the reading then finds the failure too.
        with suppress(ConnectionClosed):
            self._socket.send(encode(message), text=True)

    def receive(self, *, wait: bool) -> Message | None:
        """The next message; None where none has come, and we are not to wait for one."""
        try:
            message: Message = json.loads(self._socket.recv(timeout=None if wait else 0))
        except TimeoutError:
            return None
        except ConnectionClosed as end:
            if self._left.is_set():
                raise Closed("the agent was stopped") from None
            if end.rcvd is None or (not end.rcvd_then_sent and end.sent is not None):
                raise Dropped from None
            if end.rcvd.code in (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY):
                raise Closed(end.rcvd.reason or "the arena closed the connection") from None
            raise ArenaError(end.rcvd.reason or f"the arena closed with code {end.rcvd.code}") from None
        return message

    def leave(self, cause: str = "") -> None:
        """Closes with code 1000, which tells the server not to hold the seat. Any thread may call it."""
        self._left.set()
        if hasattr(self, "_socket"):
            reason = cause.encode(errors="replace")[:MAX_REASON_BYTES].decode(errors="ignore")
            self._socket.close(CloseCode.NORMAL_CLOSURE, reason)

    def disown(self) -> None:
        """Closes a forked child's copy of the socket, which would keep the seat taken if the agent died."""
        if hasattr(self, "_socket"):
            self._socket.socket.close()
            del self._socket


def _proxy(url: str) -> str | Literal[True] | None:
    """A web proxy cannot reach this machine's loopback, but a launcher's `ws_proxy` redirects a fixed address."""
    if urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1"):
        return True
    return None if url == os.environ.get("SERVER_URI") else getproxies().get("ws")


def _without_query(url: str) -> str:
    """A query may hold a secret."""
    return url.partition("?")[0]
