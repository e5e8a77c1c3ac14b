"""Ports for the servers that tests start."""

import socket

# Below the ports that the system hands out, so that no connection is given one meanwhile.
_PORTS = range(20_000, 32_000)
_claims = []


def find_free_port():
    """Return a port that stays free until it is used, however often its server is restarted."""
    for port in _PORTS:
        # Holding the UDP port of the same number keeps other test processes off the TCP one.
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind(("127.0.0.1", port))
            socket.create_server(("127.0.0.1", port)).close()
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port
    raise AssertionError("no port is free")
