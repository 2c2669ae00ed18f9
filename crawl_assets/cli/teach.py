"""`yardwatch teach`: shows the reader where one site keeps a field."""

import asyncio
from dataclasses import asdict
from typing import Annotated

import typer
from lxml import etree
from sqlalchemy import Connection, select

from crawl_assets.cli.output import Format, Row, print_rows, say
from crawl_assets.crawl.visits.templates import load_site_reader
from crawl_assets.model import CAR_FIELDS, Source, SourceKind, Status
from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.pages.template.clues import TOPICS
from crawl_assets.pages.template.rules import FLAGS, XPATH, Rule, readings
from crawl_assets.pages.template.teaching import Sample, best_rule, rule_giving
from crawl_assets.pages.tree import load
from crawl_assets.sources.crawlable import check_crawlable
from crawl_assets.sources.queries import get_source
from crawl_assets.store.opening import open_store
from crawl_assets.store.tables import listings, pages
from crawl_assets.store.tables.templates import taught_rules
from crawl_assets.store.templates import MISSES_TO_FAIL
from crawl_assets.store.writing import upsert
from crawl_assets.vocabulary.labels import field_of_key, field_of_label
from resources.errors import BadInput, YardwatchError
from resources.fetcher import Fetcher, FetchError, host_of
from resources.fetcher.urls import target_of
from resources.plain_text import plain
from resources.settings import Settings

OTHER_PAGES = 5

app = typer.Typer(add_completion=False)


@app.command()
def teach(
    key: Annotated[str, typer.Argument(metavar="KEY", help="The source.")],
    lesson: Annotated[
        list[str] | None,
        typer.Argument(metavar="[URL FIELD=VALUE...]", help="One car's page, and its right values."),
    ] = None,
    xpath: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=XPATH", help="Say yourself where a field is.")
    ] = None,
    forget: Annotated[list[str] | None, typer.Option(metavar="FIELD", help="Drop a field's rule.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the effect, and store nothing.")] = False,
) -> None:
    """Teach where a site keeps a field, from one page's right value. With only a key, print its template."""
    url, *pairs = lesson or [""]
    settings = Settings.from_env()
    with open_store(settings) as database:
        with database.read() as connection:
            source = get_source(connection, key)
            if source.kind is SourceKind.FEED:
                raise BadInput(f"{key} is a feed, which has no pages.")
            site = load_site_reader(connection, source.id)
            if not (lesson or xpath or forget):
                return _print_template(source, site)
            url = url and _page_of(connection, source, url)
            values, xpaths = _by_field(pairs, "price=45990"), _by_field(xpath or [], "price=//h2")
            if url and not (values or xpaths):
                raise BadInput(
                    f"Give that page's right value too, as in `yardwatch teach {key} URL price=45990`."
                )
            if values or xpaths:
                check_crawlable(connection, [key])
            others = _other_pages(connection, source, url) if values or xpaths else []
        forgotten = [_field(name) for name in forget or []]
        if untaught := [name for name in forgotten if name not in site.misses]:
            raise BadInput(
                f"{key} has no taught rule for {untaught[0]}. `yardwatch teach {key}` shows its rules."
            )
        samples = asyncio.run(_fetch(settings, url, others)) if values or xpaths else []
        taught = [_rule(name, values.get(name), xpaths.get(name), samples, url) for name in values | xpaths]
        _print_effect(site, taught, forgotten, samples)
        if dry_run:
            return say("Dry run: nothing was stored.")
        with database.write() as connection:
            of_source = taught_rules.c.source_id == source.id
            connection.execute(taught_rules.delete().where(of_source, taught_rules.c.field.in_(forgotten)))
            upsert(
                connection,
                taught_rules,
                [asdict(rule) | {"source_id": source.id, "misses": 0} for rule in taught],
            )
    return say(
        f"Stored. The next crawl reads every car again: `yardwatch run deep --source {key}` starts one."
    )


def _field(name: str) -> str:
    plain_name = name.strip().lower().replace("-", "_")
    field = (
        plain_name
        if plain_name in CAR_FIELDS
        else TOPICS.get(field_of_label(name) or field_of_key(name) or "")
    )
    if field not in CAR_FIELDS:
        raise BadInput(f"A car has no field {name!r}. Its fields are {', '.join(CAR_FIELDS)}.")
    return field


def _by_field(pairs: list[str], example: str) -> dict[str, str]:
    given: dict[str, str] = {}
    for pair in pairs:
        name, _, value = pair.partition("=")
        if not value.strip() or not pair.isprintable():
            raise BadInput(f"{pair!r} should be a field and its value, as in {example}.")
        if given.setdefault(_field(name), value.strip()) != value.strip():
            raise BadInput(f"{_field(name)} is given twice.")
    return given


def _page_of(connection: Connection, source: Source, text: str) -> str:
    try:
        url = target_of(text.strip()).url
    except ValueError:
        raise BadInput(
            f"{text!r} is not a page's address. Give the key, a car's URL, then its values."
        ) from None
    known = connection.scalar(select(pages.c.url).where(pages.c.source_id == source.id).limit(1))
    hosts = {host_of(each).removeprefix("www.") for each in (source.url, known) if each}
    if host_of(url).removeprefix("www.") not in hosts:
        raise BadInput(f"{url} is not on {source.key}'s site, {source.url}.")
    return url


def _other_pages(connection: Connection, source: Source, url: str) -> list[str]:
    """Live cars' or, where none could be read, any that the index names."""
    for table, wanted in ((listings, listings.c.status == Status.LIVE), (pages, pages.c.in_index)):
        query = select(table.c.url).where(table.c.source_id == source.id, wanted, table.c.url != url)
        if urls := connection.scalars(query.order_by(table.c.url).limit(OTHER_PAGES)).all():
            return list(urls)
    return []


async def _fetch(settings: Settings, url: str, others: list[str]) -> list[Sample]:
    samples = []
    async with Fetcher(settings) as fetcher:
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


def _rule(field: str, typed: str | None, xpath: str | None, samples: list[Sample], url: str) -> Rule:
    first = samples[0]
    right = [each for each in readings(field, typed or "", first.url) if each is not None]
    if typed and not right:
        raise BadInput(f"{typed!r} cannot be a car's {field}.")
    if xpath:
        try:
            rule = rule_giving(field, right, xpath, XPATH, first) if typed else Rule(field, xpath)
            tried = samples[:1] if url else samples
            if rule and (any(rule.read(tree, at) is not None for at, tree in tried) or field in FLAGS):
                return rule
        except (etree.XPathError, ValueError) as error:
            raise BadInput(f"{xpath!r} is not an XPath: {error}.") from None
        text = Rule(field, xpath).text_in(first.tree)
        found = f"{text[:80]!r}, which is not {typed or f'a {field}'}" if text else "nothing"
        raise BadInput(f"On {first.url}, {xpath} finds {found}.")
    if field in FLAGS:
        raise BadInput(f"Say where the site marks it, as in --xpath '{field}=//div[@class=\"ribbon\"]'.")
    if rule := best_rule(field, right, first, samples[1:]):
        return rule
    raise BadInput(
        f"{first.url} does not give {typed} as its {field}, in its text, its attributes or its data."
    )


def _print_effect(site: SiteReader, taught: list[Rule], forgotten: list[str], samples: list[Sample]) -> None:
    for name in forgotten:
        print(f"{name}: left to the judge")
    for rule in taught:
        print(plain(f"{rule.field}: {rule}"))
    changed = {*forgotten, *(rule.field for rule in taught)}
    rules = [rule for rule in site.rules if rule.field not in changed] + taught
    rows: list[Row] = []
    for url, tree in samples:
        readers = (SiteReader(text=site.text, rules=each, listed=()) for each in (site.rules, rules))
        before, after = (reader.read(tree.source, url, "utf-8").car for reader in readers)
        for rule in taught:
            values = {"before": getattr(before, rule.field, None), "after": getattr(after, rule.field, None)}
            note = (
                "not read as a car" if not after else "" if rule.read(tree, url) is not None else "no match"
            )
            rows.append({"url": url, "field": rule.field, **values, "note": note})
    if rows:
        print()
        print_rows(rows, tuple(rows[0]), Format.TABLE)


def _print_template(source: Source, site: SiteReader) -> None:
    lines = [f"{source.key}, on {site.platform or 'no platform that Yardwatch knows'}", "", "Taught rules:"]
    for rule in site.rules:
        misses = site.misses[rule.field]
        failing = f"  (no match on the last {misses:,} pages)" if misses >= MISSES_TO_FAIL else ""
        lines.append(f"  {rule.field}: {rule}{failing}")
    lines += [] if site.rules else ["  none"]
    regions = site.template.regions if site.template else []
    lines += ["", "Learnt, besides what its scripts' data gives:"]
    lines += [f"  {region.holds}: {region.brief}" for region in regions] or ["  nothing yet"]
    lines += ["", "Template text:", *([f"  {line}" for line in sorted(site.text.lines)] or ["  none"])]
    for line in lines:
        print(plain(line))
