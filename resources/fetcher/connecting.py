"""Opens connections, and only to addresses that may be crawled."""

import asyncio
import os
import socket
import ssl
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic
from urllib.parse import urlsplit

from aiohappyeyeballs import AddrInfoType, start_connection

from resources.fetcher import tls
from resources.fetcher.addresses import may_crawl
from resources.fetcher.errors import FetchError, Refused, TooSlow, Unreachable
from resources.fetcher.stream import Stream
from resources.settings import Network

CONNECT_SECONDS = 15.0
NEXT_ADDRESS_SECONDS = 0.25
LOOK_UP_KEPT_SECONDS = 300.0
LOOK_UPS_AT_ONCE = 64  # the event loop has so few threads that some dead names would stall all


class Connector:
    def __init__(self, allowed: Sequence[Network]) -> None:
        self._allowed = allowed
        self._threads = ThreadPoolExecutor(LOOK_UPS_AT_ONCE, "resolver")
        self._looked_up: dict[tuple[str, int], tuple[float, Sequence[AddrInfoType]]] = {}
        self._completed: dict[str, ssl.SSLContext] = {}  # by origin

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)

    async def connect(self, origin: str) -> Stream:
        if origin.startswith("http:"):
            return await self._open(origin, None)
        return await self._open(origin, self._completed.get(origin) or tls.usual_context())

    async def complete_chain(self, origin: str, download: Callable[[str], Awaitable[bytes]]) -> bool:
        """Fetches the certificates that the site leaves out. True if they lead to a root that we trust."""
        from resources.fetcher.chains import whole_chain  # slow to load, and few sites need it

        with suppress(FetchError):
            stream = await self._open(origin, tls.unchecked_context())  # to see the certificate, and no more
            certificate = stream.transport.get_extra_info("ssl_object").getpeercert(binary_form=True)
            stream.close()
            if chain := await whole_chain(certificate, _name_and_port(origin)[0], download):
                self._completed[origin] = tls.context_of(chain)
                return True
        return False

    async def _open(self, origin: str, context: ssl.SSLContext | None) -> Stream:
        name, port = _name_and_port(origin)
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                addresses = self._permitted(await self._look_up(name, port))
                connected = await start_connection(addresses, happy_eyeballs_delay=NEXT_ADDRESS_SECONDS)
                _, stream = await asyncio.get_running_loop().create_connection(
                    Stream, sock=connected, ssl=context, server_hostname=name.rstrip(".") if context else None
                )
                return stream
        except TimeoutError:
            raise TooSlow(f"the site did not accept a connection within {CONNECT_SECONDS:g} s") from None
        except socket.gaierror:
            raise Unreachable("the site's name could not be looked up") from None
        except ssl.SSLCertVerificationError as error:
            raise tls.in_plain_words(error) from None
        except ssl.SSLError:
            raise Unreachable("a secure connection could not be made") from None
        except OSError as error:
            cause = f" ({os.strerror(error.errno).lower()})" if error.errno else ""
            raise Unreachable(f"could not connect{cause}") from None

    def _permitted(self, addresses: Sequence[AddrInfoType]) -> list[AddrInfoType]:
        """The socket is opened for one of these very numbers, so no later DNS answer can redirect it."""
        permitted = [each for each in addresses if may_crawl(str(each[4][0]), self._allowed)]
        if not permitted:
            raise Refused(f"{addresses[0][4][0]} is not a public address, nor in YARDWATCH_ALLOW_NETWORKS")
        return permitted

    async def _look_up(self, name: str, port: int) -> Sequence[AddrInfoType]:
        kept_until, addresses = self._looked_up.get((name, port), (0.0, ()))
        if kept_until <= monotonic():
            addresses = await asyncio.get_running_loop().run_in_executor(
                self._threads, socket.getaddrinfo, name, port, socket.AF_UNSPEC, socket.SOCK_STREAM
            )
            self._looked_up[name, port] = monotonic() + LOOK_UP_KEPT_SECONDS, addresses
        return addresses


def _name_and_port(origin: str) -> tuple[str, int]:
    parts = urlsplit(origin)
    return parts.hostname or "", parts.port or (443 if parts.scheme == "https" else 80)
