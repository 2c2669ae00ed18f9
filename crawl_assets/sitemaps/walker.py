"""One traversal of one source: its sitemaps, its stock lists when they are needed, and what came of it."""

import asyncio
from collections.abc import Collection, Coroutine, Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from crawl_assets.model import Outcome, Source, SourceKind, Traversal
from crawl_assets.pages.reader import Reader, read_page
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.lists.scripted_lists import ScriptedLists
from crawl_assets.sitemaps.lists.stock_list import End
from crawl_assets.sitemaps.memory import DAILY, WEEKLY, Chore, Memory
from crawl_assets.sitemaps.moving import at_address, new_address
from crawl_assets.sitemaps.pages_seen import PagesSeen
from crawl_assets.sitemaps.scope import Scope, origin_of
from crawl_assets.sitemaps.shortfalls import Abandoned, Shortfall, stopped_by
from crawl_assets.sitemaps.site_index import SiteIndex
from crawl_assets.sitemaps.spellings import Role
from crawl_assets.sitemaps.traversal import traversal_of
from crawl_assets.sitemaps.url_traits import split_url
from crawl_assets.sitemaps.walk import Walk
from crawl_assets.sitemaps.witnesses import Witnesses, digest_of, lists_are_due, sitemaps_are_suspect
from resources.fetcher import AskedToWait, Fetcher, FetchError

MAX_SECONDS = 600.0

_REFUSALS = (Reason.BLOCKED, Reason.RATE_LIMITED)


class Walker:
    def __init__(
        self, fetcher: Fetcher, source: Source, before: Memory, now: datetime, read: Reader = read_page
    ) -> None:
        self.memory = replace(
            before, parameters=dict(before.parameters), times=dict(before.times), scripts=dict(before.scripts)
        )
        self._source, self._before, self._now = source, before, now
        self._seen = PagesSeen(fetcher, read)
        self._moved_to: str | None = None

    async def walk(self, known: Mapping[str, bool], expected: Collection[str] = ()) -> Walk:
        """`known` says whether each page read so far was a car's. `expected` are the live cars last named.

        Raises only AskedToWait, and only when a stored wait kept us from asking at all.
        """
        self._known, self._expected = known, set(expected)
        self._begin_at(self._source)
        await self._within_limits(self._read_index())
        return self._result()

    async def ask_lists(self, urls: Collection[str]) -> Walk | None:
        """The walk again, with the lists' word on cars that look gone. None if it had that already."""
        site = self._site
        still_named = not site.named.isdisjoint(urls)
        if still_named and site.tree.used_a_copy:
            self.memory.times.pop(Chore.FETCH_AFRESH, None)
        has_more = (
            still_named and self._may_finish and any(each.end is End.UNREAD for each in site.lists.lists)
        )
        if not self._may_read_lists or (site.lists_opened and not has_more):
            return None
        await self._within_limits(self._read_lists(whole=still_named))
        return self._result()

    def _begin_at(self, source: Source) -> None:
        memory = self.memory
        if weekly := memory.is_due(Chore.FETCH_AFRESH, WEEKLY, self._now):
            memory.parameters = {name: role for name, role in memory.parameters.items() if role != Role.PART}
        self._afresh = weekly or memory.validators_stuck or sitemaps_are_suspect(memory, self._expected)
        self._site = SiteIndex(self._seen, source, self._known, memory, afresh=self._afresh)

    async def _within_limits(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            async with asyncio.timeout(MAX_SECONDS) as self._seen.time_limit:
                await work
        except TimeoutError:
            words = f"stopped after {self._site.progress} (our limit of {MAX_SECONDS:g} s)"
            self._site.stop = Shortfall(Reason.OUR_LIMIT, words)
        except (FetchError, Abandoned) as error:
            if isinstance(error, AskedToWait) and not error.asked and not self._seen.answered:
                raise
            self._site.stop = stopped_by(error)

    async def _read_index(self) -> None:
        scope = self._site.scope
        if self._before.moved_to or await self._robots_lead_elsewhere():
            front = await self._seen.page(scope.url)
            # An old domain is often let go once it has redirected for a while.
            self._move(new_address(scope, front) or (self._before.moved_to if front.trouble else None))
        await self._read_site()
        if not self._moved_to and self._move(new_address(scope, self._seen.pages.get(scope.url))):
            await self._read_site()

    async def _robots_lead_elsewhere(self) -> bool:
        """To a page of another domain, which spares us asking the old one for each sitemap."""
        if self._source.sitemap_url:
            return False
        landed = (await self._seen.fetcher.robots(self._site.scope.url)).url
        return bool(landed) and not self._site.scope.on_site(landed) and split_url(landed)[1] != "/robots.txt"

    def _move(self, url: str | None) -> bool:
        if url:
            self._moved_to = url
            self._begin_at(at_address(self._source, url))
        return bool(url)

    async def _read_site(self) -> None:
        site, memory, now = self._site, self.memory, self._now
        await site.read_sitemaps()
        if self._afresh and not site.tree.problems:
            memory.done(Chore.FETCH_AFRESH, now)
        if Chore.FIRST_WALK not in memory.times:
            memory.done(Chore.FIRST_WALK, now)
        if (digest := digest_of(site.named)) != memory.sitemap_digest:
            memory.sitemap_digest = digest
            memory.done(Chore.SEE_SITEMAPS_CHANGE, now)
        whole = not site.named or memory.needs_records
        expected = self._steady(self._expected)
        if self._may_read_lists and (
            whole or site.tree.problems or lists_are_due(memory, site.named, expected, now)
        ):
            await self._read_lists(whole=whole)

    async def _read_lists(self, *, whole: bool) -> None:
        site, memory, now = self._site, self.memory, self._now
        if not site.lists_opened:
            await site.open_lists(now)
            memory.done(Chore.OPEN_LISTS, now)
            await self._note_shells()
        whole |= memory.needs_records
        if self._may_finish and (whole or self._witnesses().needs_whole_lists(memory, now)):
            memory.done(Chore.FINISH_LISTS, now)
            await site.lists.read_on()
            suffice = bool(site.named) and not (memory.needs_records or self._witnesses().shortfalls)
            await ScriptedLists(site.lists, site.listed, memory, now, sitemaps_suffice=suffice).read()
            await self._note_shells()

    async def _note_shells(self) -> None:
        if self._site.listed.records:
            needs = await self._site.cars_need_records() if self._site.named else True
            self.memory.needs_records = self.memory.needs_records if needs is None else needs

    @property
    def _may_read_lists(self) -> bool:
        site, source = self._site, self._site.source
        # A challenge at an address that we only guessed says no more of the site than a 403 there does.
        refusals = (Reason.RATE_LIMITED,) if site.tree.is_guessed else _REFUSALS
        is_refused = not site.tree.read and any(each.reason in refusals for each in site.tree.problems)
        # An operator who names one of a marketplace's sitemaps wants that part of it.
        is_narrowed = self._is_vast and source.sitemap_url and not source.stock_url
        return not (site.stop or is_refused or is_narrowed or site.sampler.is_rebuffed)

    @property
    def _may_finish(self) -> bool:
        return (
            not self._is_vast
            or self.memory.needs_records
            or self.memory.is_due(Chore.FINISH_LISTS, DAILY, self._now)
        )

    @property
    def _is_vast(self) -> bool:
        return self._source.kind is SourceKind.MARKETPLACE and bool(self._site.named)

    def _steady(self, urls: Iterable[str]) -> set[str]:
        return set(map(self._site.spellings.steady, urls))

    def _witnesses(self) -> Witnesses:
        site = self._site
        faults = [*filter(None, [site.stop]), *site.lists.faults]
        expected, ended = self._steady(self._expected), self._known.keys() - self._expected
        return Witnesses(
            self._steady(site.named), site.lists.lists, faults, self._before, expected=expected, ended=ended
        )

    def _result(self) -> Walk:
        site, witnesses = self._site, self._witnesses()
        entries = site.sitemap_entries()
        # Links that only may be cars' are worth trying while there are cars to find.
        is_seeking = not site.named or bool(witnesses.shortfalls)
        listed = [url for url, is_car in site.listed.entries.items() if is_car or is_seeking]
        entries |= {url: None for url in listed if url not in entries}
        shapes = site.shapes_of(entries)
        cars = [url for url in entries if shapes.taken_for_car(url)]
        traversal = traversal_of(site, witnesses, len(entries), len(cars))
        if site.named and not site.lists_opened:
            traversal = replace(traversal, stated_cars=self._before.stated_cars)
        self._remember(witnesses, traversal)
        has_left = (
            cars and site.scope.on_site(cars[0]) and not any(map(Scope(self._source.url or "").on_site, cars))
        )
        return Walk(
            traversal,
            entries,
            {url: page for url, page in self._seen.pages.items() if page.head and url in entries},
            shapes,
            (*site.tree.read, *(each.url for each in site.lists.lists)),
            witnesses.shown,
            witnesses.withdrawn,
            witnesses.unasked,
            site.listed.records,
            origin_of(cars[0]) if has_left else None,
            site.spellings.steady,
        )

    def _remember(self, witnesses: Witnesses, traversal: Traversal) -> None:
        memory, tree = self.memory, self._site.tree
        is_whole = traversal.outcome is Outcome.COMPLETE
        memory.files = tree.files if is_whole else self._before.files | tree.files
        memory.validators_stuck |= tree.validators_stuck
        if traversal.car_urls:
            memory.moved_to = self._moved_to
        if self._site.lists_opened and traversal.outcome is not Outcome.FAILED:
            witnesses.remember(memory)
