"""`yardwatch teach`: shows the reader where one site keeps a field."""

import asyncio
from typing import Annotated

import typer
from lxml import etree

from crawl_assets.cli.output import Format, Row, print_rows, say
from crawl_assets.crawl.visits.template_lessons import fetch_samples, other_pages, page_of, store_rules
from crawl_assets.crawl.visits.templates import load_site_reader
from crawl_assets.model import CAR_FIELDS, Source, SourceKind
from crawl_assets.pages.site_reader import SiteReader
from crawl_assets.pages.template.clues import TOPICS
from crawl_assets.pages.template.rules import FLAGS, XPATH, Rule, readings
from crawl_assets.pages.template.teaching import Sample, best_rule, rule_giving
from crawl_assets.sources.crawlable import check_crawlable
from crawl_assets.sources.queries import get_source
from crawl_assets.store.opening import open_store
from crawl_assets.store.templates import MISSES_TO_FAIL
from crawl_assets.vocabulary.labels import field_of_key, field_of_label
from resources.errors import BadInput
from resources.plain_text import plain
from resources.settings import Settings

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
            url = url and page_of(connection, source, url)
            values, xpaths = _by_field(pairs, "price=45990"), _by_field(xpath or [], "price=//h2")
            if fields := list(values | xpaths):
                check_crawlable(connection, [key])
            elif url:
                raise BadInput("Give that page's right value too, as in price=45990.")
            others = other_pages(connection, source, url)
        forgotten = [_field(name) for name in forget or []]
        if untaught := [name for name in forgotten if name not in site.misses]:
            raise BadInput(f"{key} has no taught rule for {untaught[0]}.")
        samples = asyncio.run(fetch_samples(settings, url, others, say)) if fields else []
        taught = [_rule(name, values.get(name), xpaths.get(name), samples, url) for name in fields]
        _print_effect(site, taught, forgotten, samples)
        if dry_run:
            return say("Dry run: nothing was stored.")
        with database.write() as connection:
            store_rules(connection, source, taught, forgotten)
    return say(f"Stored. The next crawl reads its cars again, as `yardwatch run deep --source {key}` would.")


def _field(name: str) -> str:
    field: str | None = name.strip().lower().replace("-", "_")
    if field not in CAR_FIELDS:
        field = TOPICS.get(field_of_label(name) or field_of_key(name) or "")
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
    raise BadInput(f"{first.url} does not give {typed} as its {field}, in its text, markup or data.")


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
            note = "no match" if rule.read(tree, url) is None else "" if after else "not read as a car"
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
