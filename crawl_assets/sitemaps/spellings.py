"""One URL for each car, however its site's sitemaps and lists spell it from one request to the next."""

import re
from collections import Counter
from collections.abc import Awaitable, Callable, Collection, Iterable
from dataclasses import replace
from enum import StrEnum
from urllib.parse import quote, unquote

from crawl_assets.model import Car
from crawl_assets.sitemaps.pages_seen import PagesSeen
from crawl_assets.sitemaps.parameters import (
    Suspect,
    has_values,
    parameters_of,
    suspects,
    tells_cars_apart,
    without_tracking,
)
from crawl_assets.sitemaps.scope import site_name
from crawl_assets.sitemaps.url_traits import Promise, names_one_car, split_url, traits_of

MOST_TRIALS = 4  # in one walk; each asks for up to three pages

# Five digits or more, since a badge such as GLC300 or a year must not be taken for one.
_CAR_ID = re.compile(r"(?<![a-z0-9])(?=(?:[a-z]*+[0-9]){5})[a-z0-9]++")


class Role(StrEnum):
    """What a parameter of cars' URLs has proved to be."""

    SPARE = "spare"  # the page shows the same car without it, so it is dropped
    TICKET = "ticket"  # the page needs one, but any will do, so a car keeps the first that it had
    PART = "part"  # of the address


class Spellings:
    def __init__(self, seen: PagesSeen, roles: dict[str, str], known: Iterable[str]) -> None:
        """`roles` gains what is learnt. `known` are the URLs of cars that have been read."""
        self._seen, self._roles, self._trials = seen, roles, 0
        self._earlier = {url: None for url in known if has_values(url)}
        self.named: Collection[str] = ()
        self._by_page: dict[tuple[str, str, str], str] = {}  # built when a list first differs from them
        self._index()

    def steady(self, url: str) -> str:
        if "#" in url:  # the car has no page of its own
            return url
        if self._tickets:
            return self._firsts.setdefault(
                without_tracking(url, self._spare | self._tickets), without_tracking(url, self._spare)
            )
        return without_tracking(url, self._spare)

    def prefer(self, named: Collection[str]) -> None:
        """These are the sitemaps' cars, whose spellings a list's links to them will take."""
        self.named, self._by_page = named, {}

    def spell(self, link: str) -> str:
        url = self.steady(link)
        if url in self.named or not self.named or "#" in url:
            return url
        if not self._by_page:
            ids = {each: ids_in(each) for each in self.named}
            counts = Counter(ids.values())
            self._by_page = {_page(each): each for each in self.named}
            self._by_id = {found: each for each, found in ids.items() if found and counts[found] == 1}
        twin = self._by_id.get(ids_in(url))
        return self._by_page.get(_page(url)) or (twin if twin and route(twin) != route(url) else url)

    async def learn(self, links: Iterable[str], again: Callable[[], Awaitable[Iterable[str]]]) -> None:
        """Finds the parameters that are no part of a car's address. `again` asks for the links anew."""
        if not (urls := self._candidates(links)):
            return
        new = [url for url in urls if url not in self._earlier and self.spell(url) not in self.named]
        names = {name for url in new for name in parameters_of(url)}
        suspected = await self._try_suspects(urls)
        if untried := {name for name in names - self._roles.keys() if tells_cars_apart(urls, [name])}:
            suspected |= await self._try_suspects(self._candidates(await again()))
            self._roles |= dict.fromkeys(untried - suspected, Role.PART)

    async def _try_suspects(self, urls: list[str]) -> set[str]:
        suspected: set[str] = set()
        for suspect in list(suspects(urls, self._earlier)):
            suspected |= suspect.names
            roles = {self._roles.get(name) for name in suspect.names}
            is_open = roles <= {None, Role.PART} if suspect.earlier else roles == {None}
            if is_open and self._trials < MOST_TRIALS and (role := await self._try(suspect, urls)):
                self._roles |= dict.fromkeys(suspect.names, role)
                self._index()
        self._earlier |= dict.fromkeys(map(self.steady, urls))
        return suspected

    async def _try(self, suspect: Suspect, urls: Collection[str]) -> Role | None:
        self._trials += 1
        bare = without_tracking(suspect.url, suspect.names)
        # With one car in stock, any page that shows a car shows that one.
        is_untellable = len(urls) == 1 and traits_of(bare).promise < Promise.LIKELY
        if is_untellable or (car := await self._car_at(suspect.url)) is None:
            return None
        # If two links would become one, they must both be this car's.
        twin = next(
            (url for url in urls if url != suspect.url and without_tracking(url, suspect.names) == bare), None
        )
        if twin and await self._car_at(twin) != car:
            return Role.PART
        if await self._car_at(bare) == car:
            return Role.SPARE
        return Role.TICKET if suspect.earlier and await self._car_at(suspect.earlier) == car else Role.PART

    async def _car_at(self, url: str) -> Car | None:
        reading = (await self._seen.page(url)).reading
        return replace(reading.car, image_url=None) if reading and reading.car else None

    def _candidates(self, links: Iterable[str]) -> list[str]:
        urls = dict.fromkeys(self.steady(link) for link in links if has_values(link))
        promises = {url: _promise(url) for url in urls if has_values(url)}
        best = max([Promise.POSSIBLE, *promises.values()])
        return [url for url, promise in promises.items() if promise == best]

    def _index(self) -> None:
        self._spare = {name for name, role in self._roles.items() if role == Role.SPARE}
        self._tickets = {name for name, role in self._roles.items() if role == Role.TICKET}
        self._firsts: dict[str, str] = {}
        self._by_page = {}
        self._earlier = dict.fromkeys(map(self.steady, self._earlier))
        self.named = set(map(self.steady, self.named))


def ids_in(url: str) -> frozenset[str]:
    _, path, query = split_url(url.lower())
    return frozenset(_CAR_ID.findall(f"{path}?{query}"))


def route(url: str) -> tuple[str, int, frozenset[str]]:
    """Two URLs with one id are one car's if they lead there by different routes."""
    folders = split_url(url)[1].strip("/").split("/")
    return folders[0] if len(folders) > 1 else "", len(folders), frozenset(parameters_of(url))


def without_page(page_url: str, key: str) -> str:
    return f"{re.split('[?#]', page_url)[0]}#{quote(key, safe='')}"


def without_position(url: str) -> str:
    """Lists add a car's place in the results to its link, which would make it a new URL each day."""
    address, _, query = url.partition("?")
    # A short number in the path may be a model's, as in mazda-3, and the longer one in the query the car's.
    if not query or names_one_car(query.lower()) or (re.search("[0-9]{4}", query) and not ids_in(address)):
        return url
    traits = traits_of(address)
    return address if traits.has_id and (traits.has_year or traits.has_make) else url


def _page(url: str) -> tuple[str, str, str]:
    host, path, query = split_url(unquote(without_position(url)))
    return site_name(host), path.rstrip("/"), "&".join(sorted(query.split("&")))


def _promise(url: str) -> Promise:
    """A session's id must not make a list or an article look like a car's page."""
    bare = traits_of(without_tracking(url, parameters_of(url))).promise
    is_plainly_no_car = bare is Promise.UNLIKELY and not names_one_car(url.partition("?")[2])
    return bare if is_plainly_no_car else max(bare, traits_of(url).promise)
