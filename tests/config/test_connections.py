"""Clients that hold connections, on a real server with room for only a few hundred."""

import socket
import sys
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.support import crowd
from tests.support.site import wait_for
from tests.support.site_templates import make_migrated_site

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")

HEALTH = b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
# The server, with less patience for a client that doesn't read.
IMPATIENT = """
from config import cli
from config.serving import connections
connections.MOST_UNREAD_SECONDS = 1
cli.main()
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with closing(make_migrated_site(tmp_path_factory.mktemp("connections"))) as site:
        site.command = ["sh", "-c", 'ulimit -n 400; exec "$@"', "sh", sys.executable, "-c"]
        site.command.append(IMPATIENT)
        site.serve()
        yield site


def is_served(connection):
    connection.sendall(HEALTH)
    return connection.recv(4096).startswith(b"HTTP/1.1 200")


def test_an_address_that_fills_the_server_makes_room_for_another(served):
    with ExitStack() as stack:
        earlier = stack.enter_context(crowd.connect(served, "127.0.0.2"))
        assert is_served(earlier)
        for _ in range(400):
            stack.enter_context(crowd.connect(served))
        later = stack.enter_context(crowd.connect(served, "127.0.0.3"))
        # Sooner than the 30 seconds after which idle connections are closed anyway.
        later.settimeout(20)
        assert is_served(later)
        assert is_served(earlier)


def test_a_client_that_never_reads_loses_its_connection(served):
    with crowd.connect(served) as connection:
        assert is_served(connection)
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        request = HEALTH.replace(b"/healthz", b"/static/admin/js/vendor/jquery/jquery.js")
        near, far = connection.getsockname()[1], connection.getpeername()[1]
        servers_end = f"0100007F:{far:04X} 0100007F:{near:04X}"
        # One reading can miss a row, if other connections come and go meanwhile.
        wait_for(lambda: servers_end in Path("/proc/net/tcp").read_text())
        connection.sendall(request * 3)
        wait_for(lambda: servers_end not in Path("/proc/net/tcp").read_text(), seconds=20)
