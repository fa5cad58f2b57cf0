"""The test's own ends of the wire: a bare client, and a relay to cut."""

import json
import socket
import threading
from contextlib import suppress

from processes import PATIENCE


class Client:
    """Speaks the protocol by hand, and keeps all that passes."""

    def __init__(self, websocket, hello):
        self.websocket, self.sent, self.received = websocket, [], []
        self.send(**hello)

    def send(self, **message):
        self.sent.append(message)
        self.websocket.send(json.dumps(message))

    def receive(self, *types):
        """The next message of one of these types. An error that was not asked for fails the test."""
        while True:
            message = json.loads(self.websocket.recv(PATIENCE))
            self.received.append(message)
            if message["type"] == "setup":
                self.setup = message
            if message["type"] in types:
                return message
            assert message["type"] != "error", message

    def turn(self):
        """The next state in which this client is to move, or else the game's end."""
        while True:
            message = self.receive("state", "game_over")
            if message["type"] == "game_over" or message["current_turn"] == self.setup["player_id"]:
                return message

    def play(self, action, **more):
        if self.setup["action_fields"] == ["move"]:
            self.send(action="move", move=action, **more)
        elif action == "pass":
            self.send(action="pass", **more)
        else:
            numbers = action if isinstance(action, list) else [action]
            self.send(action="move", **dict(zip(self.setup["action_fields"], numbers, strict=True)), **more)

    def play_out(self):
        """Plays the first valid action until the game ends, and returns the result."""
        while (message := self.turn())["type"] == "state":
            self.play(message["valid_actions"][0])
        return message


class Relay:
    """A loopback port that refuses connections until it is pointed at a server, and whose lines can be cut."""

    def __init__(self):
        self._listener = socket.socket()
        self._listener.bind(("127.0.0.1", 0))
        self.url = f"ws://127.0.0.1:{self._listener.getsockname()[1]}"
        self._ends, self._target = [], None

    def point_at(self, port):
        is_first, self._target = self._target is None, port
        if is_first:
            self._listener.listen()
            threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        ends, self._ends = self._ends, []
        for end in ends:
            hang_up(end)

    def close(self):
        hang_up(self._listener)
        self._listener.close()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                near, _ = self._listener.accept()
                far = socket.create_connection(("127.0.0.1", self._target))
                self._ends += [near, far]
                for pair in [(near, far), (far, near)]:
                    pair[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=copy, args=pair, daemon=True).start()


def copy(source, sink):
    with suppress(OSError):
        while data := source.recv(65536):
            sink.sendall(data)
    hang_up(sink)


def hang_up(end):
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
