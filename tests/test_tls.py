"""The sample agents reach an arena behind a proxy that has TLS."""

import signal
import subprocess
import sys

import pytest
from processes import python, rust

PROXY = """
import asyncio, ssl, sys

async def copy(source, sink):
    while data := await source.read(65536):
        sink.write(data)
    sink.close()

async def connect(near_in, near_out):
    far_in, far_out = await asyncio.open_connection("127.0.0.1", sys.argv[2])
    await asyncio.gather(copy(near_in, far_out), copy(far_in, near_out))

async def main():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(sys.argv[1], sys.argv[1] + ".key")
    server = await asyncio.start_server(connect, "127.0.0.1", 0, ssl=context)
    print("port", server.sockets[0].getsockname()[1], "is open")
    await server.serve_forever()

asyncio.run(main())
"""


@pytest.fixture
def certificate(tmp_path):
    def certificate(name, address="127.0.0.1"):
        path = tmp_path / name
        command = f"""openssl req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN={name}
            -addext subjectAltName=IP:{address} -addext basicConstraints=critical,CA:FALSE"""
        subprocess.run([*command.split(), "-out", path, "-keyout", f"{path}.key"], check=True, capture_output=True)
        return path

    return certificate


@pytest.fixture
def secure(start, arena):
    """Puts a proxy with this certificate in front of the arena, and gives its address."""
    return lambda path: (
        "wss://127.0.0.1:" + start(sys.executable, "-c", PROXY, path, arena.port).expect(r"port (\d+) is")[1]
    )


def trusting(path):
    return {"SSL_CERT_FILE": str(path), "SSL_CERT_DIR": "", "no_proxy": "*"}


@pytest.mark.parametrize("language", [rust, python])
def test_a_sample_plays(arena, start, certificate, secure, language):
    ours = certificate("ours")
    start(*language("random"), "--url", secure(ours), "--opponent", "random", "--games", 2, env=trusting(ours)).finish()
    assert [game["reason"] for game in arena.games()] == ["finished", "finished"]


@pytest.mark.parametrize("is_thinking", [False, True])
def test_a_signal_gives_the_seat_up(arena, start, join, certificate, secure, is_thinking):
    ours = certificate("ours")
    flags = ["--url", secure(ours), "--room", "r", "--depth", 60, "--seat", 1 if is_thinking else 2]
    agent = start(*rust("minimax"), *flags, env=trusting(ours))
    agent.expect("waiting for an opponent")
    opponent = join(arena.url, room="r")
    opponent.receive("state")
    agent.expect("against")
    agent.popen.send_signal(signal.SIGINT)
    agent.finish(130)
    assert opponent.receive("opponent_left")["held_ms"] is None


def test_a_server_that_cannot_be_trusted_is_refused_and_not_waited_for(arena, start, certificate, secure):
    ours, misnamed = certificate("ours"), certificate("misnamed", "127.0.0.2")
    for url, trusted, cause in [
        (secure(ours), misnamed, "UnknownIssuer"),
        (secure(misnamed), misnamed, "not valid for name"),
        (secure(ours), "no-such-file", "no-such-file"),
        (arena.url.replace("ws:", "wss:"), ours, "ws://"),
    ]:
        output = start(*rust("random"), "--url", f"{url}/?token=secret", env=trusting(trusted)).finish(1)
        assert cause in output
        assert "secret" not in output
