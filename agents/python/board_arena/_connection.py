"""One WebSocket to the arena. It has its own threads, so it stays open while the agent thinks."""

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

# On Windows, Ctrl-C does not interrupt a wait, and takes effect only after it.
LONGEST_WAIT = 0.5

# The maximum length of the reason in a close frame.
MAX_REASON_BYTES = 123

log = logging.getLogger(__package__)

# `websockets` logs a traceback for each lost connection. The session logs one line instead.
socket_log = logging.getLogger(f"{__package__}.socket")
socket_log.setLevel(logging.CRITICAL)


class Dropped(Exception):
    """The connection was lost, so we should connect again."""


class Closed(Exception):
    """One side closed the connection on purpose. The message is the reason."""


class Connection:
    """A connection that can be opened again each time it is lost, until `leave` is called."""

    _socket: ClientConnection

    def __init__(self, url: str) -> None:
        self._url = url
        self._left = Event()
        self._opened = ExitStack()

    def open(self) -> None:
        """Connects. If the server has not started yet, waits for it."""
        self._opened.close()
        if not self._try_to_connect():
            log.info("Waiting for the arena at %s (start one with `arena serve`)", _without_query(self._url))
            while not self._left.wait(RETRY_PAUSE) and not self._try_to_connect():
                pass
        if self._left.is_set():
            raise Closed("the agent was stopped")

    def _try_to_connect(self) -> bool:
        try:
            # The queue has no limit, so that pongs are read even while other messages wait for the agent.
            opening = connect(self._url, proxy=_proxy(self._url), max_queue=None, close_timeout=2, logger=socket_log)
            self._socket = self._opened.enter_context(opening)
        except InvalidStatus as error:
            status, body = error.response.status_code, bytes(error.response.body).decode(errors="replace")
            if 502 <= status <= 504:  # a proxy answers this while the arena behind it is not running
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
        # `receive` must still read the server's last messages. After those, it reports the failure.
        with suppress(ConnectionClosed):
            self._socket.send(encode(message), text=True)

    def receive(self, *, wait: bool) -> Message | None:
        """Returns the next message, or None if none has arrived. With `wait`, it waits a short time for one."""
        try:
            message: Message = json.loads(self._socket.recv(timeout=LONGEST_WAIT if wait else 0))
        except TimeoutError:
            return None
        except ConnectionClosed as end:
            if self._left.is_set():
                raise Closed("the agent was stopped") from None
            if end.rcvd is None or (not end.rcvd_then_sent and end.sent is not None):
                raise Dropped from None
            if end.rcvd.code in (CloseCode.NORMAL_CLOSURE, CloseCode.GOING_AWAY):
                raise Closed(end.rcvd.reason or "the arena closed the connection") from None
            raise ArenaError(end.rcvd.reason or f"the arena closed the connection with code {end.rcvd.code}") from None
        return message

    def leave(self, cause: str = "") -> None:
        """Closes with code 1000, which tells the server not to hold the seat. Any thread may call it."""
        self._left.set()
        if hasattr(self, "_socket"):
            reason = cause.encode(errors="replace")[:MAX_REASON_BYTES].decode(errors="ignore")
            self._socket.close(CloseCode.NORMAL_CLOSURE, reason)

    def disown(self) -> None:
        """Closes a forked child's copy of the socket, which would otherwise keep the seat if the agent died."""
        if hasattr(self, "_socket"):
            self._socket.socket.close()
            del self._socket


def _proxy(url: str) -> str | Literal[True] | None:
    """A web proxy cannot reach localhost. But the arena sets `ws_proxy` to redirect an address in an agent's code."""
    if urlsplit(url).hostname not in ("localhost", "127.0.0.1", "::1"):
        return True
    return None if url == os.environ.get("SERVER_URI") else getproxies().get("ws")


def _without_query(url: str) -> str:
    """The query may contain a secret token."""
    return url.partition("?")[0]
