"""Agents on a machine whose shell names a web proxy."""

import socket

import pytest
from desk import PYTHON, TTT

ON_WEBSOCKET_CLIENT = """
    import websocket
    from scripted import *

    socket = websocket.create_connection(os.environ["SERVER_URI"])
    socket.send('{"client": "agent"}')
    converse(iter(socket.recv, ""), socket.send, {})
    """


@pytest.fixture
def proxy(desk, cleanup):
    """It answers nobody, but keeps whoever has dialled it."""
    listener = cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
    listener.setblocking(False)
    desk.env = {name: value for name, value in desk.env.items() if not name.lower().endswith("_proxy")}
    desk.env["http_proxy"] = desk.env["https_proxy"] = f"http://127.0.0.1:{listener.getsockname()[1]}"
    return listener


@pytest.mark.parametrize(
    "bypass",
    [{}, {"no_proxy": "localhost, 127.0.0.1,::1"}, {"NO_PROXY": "localhost,127.0.0.1"}, {"no_proxy": "*"}],
    ids=str,
)
def test_neither_a_given_nor_a_built_in_address_leads_to_the_proxy(desk, proxy, bypass):
    pytest.importorskip("websocket", reason="websocket-client is not installed")
    desk.env |= bypass
    desk.write("given.py", ON_WEBSOCKET_CLIENT)
    # The proxy's own port stands for 8765, so that a direct dial is noticed too.
    built_in = desk.agent("built_in", f"URI = 'ws://localhost:{proxy.getsockname()[1]}'", "socket")
    assert desk.match(f"{PYTHON} given.py", built_in, *TTT, "-n", 2, "-j", 1)["forfeits"] == {"a": {}, "b": {}}
    with pytest.raises(BlockingIOError):
        proxy.accept()


@pytest.mark.parametrize(
    ("no_proxy", "proxied"),
    [("localhost,.uni.invalid,localhost:5000", [False, False, True]), ("*", [False, False, False])],
)
def test_other_hosts_keep_their_way(desk, proxy, no_proxy, proxied):
    desk.env["NO_PROXY"] = no_proxy
    source = """
        from urllib.request import getproxies, proxy_bypass
        hosts = ["lab.uni.invalid", "localhost:5000", "elsewhere.invalid"]
        note("proxied", ["http" in getproxies() and not proxy_bypass(host) for host in hosts])
        """
    desk.match(desk.agent("asks", source, "socket"), "random", *TTT, "-n", 2, "-j", 1)
    assert desk.lines("proxied") == [str(proxied)]
