"""Which addresses may be crawled. The check is made on the very address that a socket is opened for."""

import socket
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import Any

from resources.settings import Network

_NAT64 = ip_network("64:ff9b::/96")
_GLOBAL_UNICAST = ip_network("2000::/3")
# Python's tables of special addresses vary by release; some take these for public.
_SPECIAL = tuple(map(ip_network, ("192.0.0.0/24", "192.88.99.0/24", "2002::/16", "3fff::/20")))


class NotPublic(OSError):
    def __init__(self, address: str) -> None:
        # One text for all: when every address of a name fails alike, the connector passes on the first.
        super().__init__("not a public address")
        self.address = address


def may_crawl(address: str, allowed: Sequence[Network]) -> bool:
    ip = ip_address(address)
    if isinstance(ip, IPv6Address) and (ip.ipv4_mapped or ip in _NAT64):
        ip = IPv4Address(ip.packed[-4:])
    if any(ip in network for network in allowed):
        return True
    if ip.version == 6 and ip not in _GLOBAL_UNICAST:
        return False
    return ip.is_global and not ip.is_multicast and not any(ip in network for network in _SPECIAL)


def guarded_socket(allowed: Sequence[Network], address_info: tuple[Any, ...]) -> socket.socket:
    family, kind, protocol, _, (address, *_) = address_info
    if not may_crawl(address, allowed):
        raise NotPublic(address)
    return socket.socket(family, kind, protocol)
