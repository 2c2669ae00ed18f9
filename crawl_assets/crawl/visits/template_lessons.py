"""The pages that an operator's lesson is tried on, and the storing of its rules."""

from collections.abc import Callable
from dataclasses import asdict

from sqlalchemy import Connection, select

from crawl_assets.model import Source, Status
from crawl_assets.pages.template.rules import Rule
from crawl_assets.pages.template.teaching import Sample
from crawl_assets.pages.tree import load
from crawl_assets.store.tables import listings, pages
from crawl_assets.store.tables.templates import taught_rules
from crawl_assets.store.waits import stored_waits
from crawl_assets.store.writing import upsert
from resources.errors import BadInput, YardwatchError
from resources.fetcher import Fetcher, FetchError, host_of
from resources.fetcher.urls import target_of
from resources.settings import Settings

OTHER_PAGES = 5


def page_of(connection: Connection, source: Source, text: str) -> str:
    try:
        url = target_of(text.strip()).url
    except ValueError:
        raise BadInput(f"{text!r} is not a page's address. Give the key, a URL, then its values.") from None
    known = connection.scalar(select(pages.c.url).where(pages.c.source_id == source.id).limit(1))
    hosts = {host_of(each).removeprefix("www.") for each in (source.url, known) if each}
    if host_of(url).removeprefix("www.") not in hosts:
        raise BadInput(f"{url} is not on {source.key}'s site, {source.url}.")
    return url


def other_pages(connection: Connection, source: Source, url: str) -> list[str]:
    """Live cars' or, where none could be read, any that the index names."""
    for table, wanted in ((listings, listings.c.status == Status.LIVE), (pages, pages.c.in_index)):
        query = select(table.c.url).where(table.c.source_id == source.id, wanted, table.c.url != url)
        if urls := connection.scalars(query.order_by(table.c.url).limit(OTHER_PAGES)).all():
            return list(urls)
    return []


async def fetch_samples(
    settings: Settings, url: str, others: list[str], say: Callable[[str], None]
) -> list[Sample]:
    """The operator's own page comes first, if there is one."""
    samples = []
    async with Fetcher(settings, stored_waits(settings)) as fetcher:
        for each in filter(None, (url, *others)):
            try:
                reply = await fetcher.get(each)
                trouble = "" if reply.status == 200 else f"it answered HTTP {reply.status}"
            except FetchError as error:
                trouble = str(error)
            if not trouble:
                samples.append(Sample(reply.url, load(reply.body, reply.charset)))
            elif each == url:
                raise YardwatchError(f"Could not read {url}: {trouble}")
            else:
                say(f"Could not read {each}: {trouble}")
    if not samples:
        raise BadInput("There is no page to try the rule on. Give a car's URL after the key.")
    return samples


def store_rules(connection: Connection, source: Source, taught: list[Rule], forgotten: list[str]) -> None:
    rules = taught_rules.c
    connection.execute(taught_rules.delete().where(rules.source_id == source.id, rules.field.in_(forgotten)))
    upsert(
        connection, taught_rules, [asdict(rule) | {"source_id": source.id, "misses": 0} for rule in taught]
    )
