"""Works out the addresses at which a site that has no SITE_URL can be opened."""

import socket
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address

import ifaddr

# Pupils can't reach the networks of containers, virtual machines and VPNs.
_VIRTUAL_ADAPTERS = (
    *("br-", "bridge", "cni", "docker", "lxc", "lxd", "podman", "tailscale", "tap", "tun", "utun"),
    *("vbox", "veth", "virbr", "vmnet", "wg", "zt", "hyper-v", "virtualbox", "vmware"),
)
# In ALLOWED_HOSTS these match every IPv4 address, and no name, as none may end in a number.
_EVERY_IPV4_ADDRESS = [f".{last_number}" for last_number in range(256)]


@dataclass(frozen=True)
class Hosts:
    # What to print, with the likeliest first.
    shown: list[str]
    allowed: list[str]


def find_hosts(host: str, address: str) -> Hosts:
    """`host` is what the operator asked to listen on, and `address` is its numeric form."""
    listening_on = ip_address(address)
    if not listening_on.is_unspecified:
        return Hosts([_write_host(host)], [_write_host(host)])
    loopback = "127.0.0.1" if listening_on.version == 4 else "::1"
    own = [str(item) for item in _list_own_addresses() if item.version == listening_on.version]
    shown = [_write_host(item) for item in own or [loopback]]
    name = socket.gethostname().lower().removesuffix(".local")
    # A container doesn't know its host's address, and a laptop's may change during the lesson.
    # Allowing every IP address is safe: the Host check guards against DNS rebinding, which needs a
    # name.
    return Hosts(shown, [*shown, name, f"{name}.local", *_EVERY_IPV4_ADDRESS])


def _list_own_addresses() -> list[IPv4Address | IPv6Address]:
    adapters = sorted(
        ifaddr.get_adapters(),
        key=lambda adapter: adapter.nice_name.lower().startswith(_VIRTUAL_ADAPTERS),
    )
    addresses = [
        ip_address(item.ip if isinstance(item.ip, str) else item.ip[0])
        for adapter in adapters
        for item in adapter.ips
    ]
    return [item for item in addresses if not (item.is_loopback or item.is_link_local)]


def _write_host(host: str) -> str:
    return f"[{host}]" if ":" in host else host
