"""One traversal of one source: its sitemaps, its stock lists when they are needed, and what came of it."""

import asyncio
from collections.abc import Collection, Coroutine, Mapping
from dataclasses import replace
from datetime import datetime
from typing import Any

from crawl_assets.model import Outcome, Source, SourceKind, Traversal
from crawl_assets.pages.reader import Reader, read_page
from crawl_assets.reasons import Reason
from crawl_assets.sitemaps.memory import DAILY, WEEKLY, Chore, Memory
from crawl_assets.sitemaps.moving import at_address, new_address
from crawl_assets.sitemaps.pages_seen import PagesSeen
from crawl_assets.sitemaps.scope import Scope, origin_of
from crawl_assets.sitemaps.scripted_lists import ScriptedLists
from crawl_assets.sitemaps.shortfalls import Abandoned, Shortfall, note_of, stopped_by
from crawl_assets.sitemaps.site_index import SiteIndex
from crawl_assets.sitemaps.spellings import Role
from crawl_assets.sitemaps.stock_list import End
from crawl_assets.sitemaps.url_traits import split_url
from crawl_assets.sitemaps.walk import Walk
from crawl_assets.sitemaps.witnesses import Witnesses, digest_of, lists_are_due, sitemaps_are_suspect
from resources.fetcher import AskedToWait, Disallowed, Fetcher, FetchError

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
        in_sitemaps = not self._named.isdisjoint(urls)
        if in_sitemaps and self._site.tree.used_a_copy:
            self.memory.times.pop(Chore.FETCH_AFRESH, None)
        unread = any(each.end is End.UNREAD for each in self._site.lists.lists)
        if (
            self._stop
            or not self._named
            or (self._lists_opened and not (in_sitemaps and unread and self._may_finish))
        ):
            return None
        await self._within_limits(self._read_lists(whole=in_sitemaps))
        return self._result()

    def _begin_at(self, source: Source) -> None:
        memory = self.memory
        if weekly := memory.is_due(Chore.FETCH_AFRESH, WEEKLY, self._now):
            memory.parameters = {name: role for name, role in memory.parameters.items() if role != Role.PART}
        self._afresh = weekly or memory.validators_stuck or sitemaps_are_suspect(memory, self._expected)
        self._site = SiteIndex(self._seen, source, self._known, memory, afresh=self._afresh)
        self._named: set[str] = set()
        self._stop: Shortfall | None = None
        self._lists_opened = False

    async def _within_limits(self, work: Coroutine[Any, Any, None]) -> None:
        try:
            async with asyncio.timeout(MAX_SECONDS) as self._seen.time_limit:
                await work
        except TimeoutError:
            words = f"stopped after {self._site.progress} (our limit of {MAX_SECONDS:g} s)"
            self._stop = Shortfall(Reason.OUR_LIMIT, words)
        except (FetchError, Abandoned) as error:
            if isinstance(error, AskedToWait) and not error.asked and not self._seen.answered:
                raise
            self._stop = stopped_by(error)

    async def _read_index(self) -> None:
        if await self._may_have_moved():
            front = await self._seen.page(self._site.scope.url)
            # An old domain is often let go once it has redirected for a while.
            self._move(
                new_address(self._site.scope, front) or (self._before.moved_to if front.trouble else None)
            )
        await self._read_site()
        if not self._moved_to and self._move(
            new_address(self._site.scope, self._seen.pages.get(self._site.scope.url))
        ):
            await self._read_site()

    async def _may_have_moved(self) -> bool:
        if self._before.moved_to or not self._source.url or self._source.sitemap_url:
            return bool(self._before.moved_to)
        try:
            landed = (await self._seen.fetcher.robots(self._source.url)).url
        except Disallowed:
            return False
        return bool(landed) and not self._site.scope.on_site(landed) and split_url(landed)[1] != "/robots.txt"

    def _move(self, url: str | None) -> bool:
        if url:
            self._moved_to = url
            self._begin_at(at_address(self._source, url))
        return bool(url)

    async def _read_site(self) -> None:
        site, memory, now = self._site, self.memory, self._now
        self._named = await site.read_sitemaps()
        if self._afresh and not site.tree.problems:
            memory.done(Chore.FETCH_AFRESH, now)
        if Chore.FIRST_WALK not in memory.times:
            memory.done(Chore.FIRST_WALK, now)
        if (digest := digest_of(self._named)) != memory.sitemap_digest:
            memory.sitemap_digest = digest
            memory.done(Chore.SEE_SITEMAPS_CHANGE, now)
        is_refused = not site.tree.read and any(each.reason in _REFUSALS for each in site.tree.problems)
        expected = {*map(site.spellings.steady, self._expected)}
        whole = not self._named or memory.needs_records
        is_due = whole or site.tree.problems or lists_are_due(memory, self._named, expected, now)
        if is_due and not is_refused and not site.sampler.is_rebuffed:
            await self._read_lists(whole=whole)

    async def _read_lists(self, *, whole: bool) -> None:
        if not self._lists_opened:
            self._lists_opened = True
            await self._site.open_lists(self._now, beside_sitemaps=bool(self._named))
            self.memory.done(Chore.OPEN_LISTS, self._now)
        if self._may_finish and (whole or self._witnesses().needs_whole_lists(self.memory, self._now)):
            self.memory.done(Chore.FINISH_LISTS, self._now)
            await self._site.lists.read_on()
            suffice = bool(self._named) and not (self.memory.needs_records or self._witnesses().shortfalls)
            site = self._site
            await ScriptedLists(
                site.lists, site.listed, self.memory, self._now, sitemaps_suffice=suffice
            ).read()

    @property
    def _may_finish(self) -> bool:
        is_vast = self._source.kind is SourceKind.MARKETPLACE and self._named
        return not is_vast or self.memory.is_due(Chore.FINISH_LISTS, DAILY, self._now)

    def _witnesses(self) -> Witnesses:
        site = self._site
        faults = [*filter(None, [self._stop if self._lists_opened else None]), *site.lists.problems]
        if not site.listed.cars:
            faults += site.lists.doubts
        named = {*map(site.spellings.steady, self._named)}
        ended = self._known.keys() - self._expected
        return Witnesses(named, site.lists.lists, faults, self._before, ended)

    def _result(self) -> Walk:
        site, witnesses = self._site, self._witnesses()
        entries = site.sitemap_entries()
        # Links that only may be cars' are worth trying while there are cars to find.
        is_seeking = not self._named or bool(witnesses.shortfalls)
        listed = [url for url, is_car in site.listed.entries.items() if is_car or is_seeking]
        entries |= {url: None for url in listed if url not in entries}
        shapes = site.shapes_of(entries)
        cars = [url for url in entries if shapes.taken_for_car(url)]
        traversal = self._traversal(witnesses, len(entries), len(cars))
        self._remember(witnesses, traversal)
        old = Scope(self._source.url or "")
        has_left = (
            cars and site.scope.on_site(cars[0]) and self._source.url and not any(map(old.on_site, cars))
        )
        return Walk(
            traversal,
            entries,
            {url: page for url, page in self._seen.pages.items() if page.reply and url in entries},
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
        if (
            self._site.listed.records
            and not self._named
            and not self._site.listed.records.keys().isdisjoint(tree.entries)
        ):
            memory.needs_records = True  # the sitemaps name cars whose pages did not show them
        if traversal.car_urls:
            memory.moved_to = self._moved_to
        if self._lists_opened and traversal.outcome is not Outcome.FAILED:
            witnesses.remember(memory)

    def _traversal(self, witnesses: Witnesses, urls: int, cars: int) -> Traversal:
        site, tree, lists = self._site, self._site.tree, self._site.lists
        remarks = [*tree.remarks, *(each.words for each in lists.doubts if cars and not self._named)]
        early_ends = [*filter(None, [self._stop]), *tree.problems]
        problems = [*filter(None, [None if self._lists_opened else self._stop]), *witnesses.shortfalls]
        if tree.is_guessed and cars and not problems:  # some servers fail on any file that they lack
            remarks += [each.words for each in tree.problems]
        else:
            problems = [*tree.problems, *problems] if not tree.read else [*problems, *tree.problems]
        beyond_sitemaps = witnesses.shown - self._named
        method = (
            "sitemap" if self._named else "stock_list" if lists.lists else "sitemap" if tree.read else "none"
        )
        if self._named and (beyond_sitemaps or witnesses.unasked):
            method = "sitemap+stock_list"
            remarks.insert(
                0, f"its sitemaps name {len(self._named):,} of its {cars + len(witnesses.unasked):,} cars"
            )
        if not cars:
            problems = [*filter(None, [site.sampler.doubt()]), *problems]
            if method == "none" and not problems:
                under = f" under {site.scope.path}" if site.scope.path else ""
                problems.append(
                    Shortfall(Reason.NO_INDEX, f"found neither a sitemap nor a stock list{under}")
                )
            elif method == "sitemap" and not problems:
                remarks.insert(0, self._why_empty(urls))
            elif tree.remarks and not tree.read and not problems:
                problems.append(
                    Shortfall(Reason.NO_INDEX, "its stock list is empty, and its sitemap is unusable")
                )
        outcome, reason = Outcome.COMPLETE, None if cars else Reason.NO_CARS
        if problems:
            # Without a car, a walk has shown something only if its one fault was to end early.
            shown = cars or (tree.read and set(problems) <= set(early_ends))
            outcome, reason = Outcome.PARTIAL if shown else Outcome.FAILED, problems[0].reason
        note = note_of(problems, remarks, (self._source.sitemap_url, self._source.stock_url))
        stated = witnesses.stated_cars if self._lists_opened else self._before.stated_cars
        return Traversal(outcome, method, urls, cars, note, stated, reason)

    def _why_empty(self, urls: int) -> str:
        if self._source.url_pattern:
            return f"0 of the sitemap's {urls:,} URLs match the source's pattern"
        return f"no car was found among the sitemap's {urls:,} URLs, and there is no stock list"
