"""Finds the network address that a request came from."""

import re
from collections.abc import Mapping
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address
from typing import Any

from django.conf import settings
from django.http import HttpRequest

_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([\d.]+):\d+")


def find_client_address(request: HttpRequest) -> str:
    return read_client_address(request.META)


def read_client_address(environ: Mapping[str, Any]) -> str:
    """Return the nearest address that isn't one of our own proxies.

    The client could have forged any earlier entry of X-Forwarded-For.
    """
    nearest = str(environ.get("REMOTE_ADDR", ""))
    forwarded = environ.get("HTTP_X_FORWARDED_FOR", "").split(",")
    while forwarded and is_our_proxy(nearest):
        nearest = forwarded.pop().strip() or nearest
    return name_network(nearest)


@lru_cache(maxsize=256)
def name_network(text: str) -> str:
    address = _read_address(text)
    if isinstance(address, IPv6Address):
        # One customer has a whole /64 to pick addresses from.
        return str(IPv6Network((int(address), 64), strict=False))
    return str(address or text)


def is_our_proxy(text: str) -> bool:
    address = _read_address(text) if settings.TRUSTED_PROXIES else None
    return address is not None and any(address in network for network in settings.TRUSTED_PROXIES)


def _read_address(text: str) -> IPv4Address | IPv6Address | None:
    """Some proxies add the port, and a server on IPv6 sees 192.0.2.1 as ::ffff:192.0.2.1."""
    if found := _WITH_PORT.fullmatch(text):
        text = found[1] or found[2] or ""
    try:
        address = ip_address(text)
    except ValueError:
        return None
    if isinstance(address, IPv6Address) and address.ipv4_mapped:
        return address.ipv4_mapped
    return address
