"""`yardwatch probe`: a dry run on one site, told in plain words."""

import asyncio
import re
from collections.abc import Iterator
from typing import Annotated

import typer

from crawl_assets.cli.output import say
from crawl_assets.crawl.probe import Probe, probe_site
from crawl_assets.listings.lifecycle import BASIS_WORDS
from crawl_assets.model import Car, Outcome, PageKind, Source, Verdict
from crawl_assets.sitemaps.pages_seen import SeenPage
from resources.errors import BadInput
from resources.fetcher.urls import target_of
from resources.plain_text import plain
from resources.settings import Settings

app = typer.Typer(add_completion=False)

FILES_SHOWN = 5
_OUTCOMES = {
    Outcome.COMPLETE: "complete",
    Outcome.PARTIAL: "partial (it shows that a car is there, never that one is gone)",
    Outcome.FAILED: "failed",
}


@app.command()
def probe(
    url: Annotated[str, typer.Argument(metavar="URL", help="The dealer's site.")],
    cars: Annotated[int, typer.Option(min=0, help="How many cars' pages to read.")] = 3,
    sitemap_url: Annotated[
        str | None, typer.Option(help="Try this sitemap in place of the site's own.")
    ] = None,
    url_pattern: Annotated[
        str | None, typer.Option(help="Try a regular expression that cars' URLs contain.")
    ] = None,
) -> None:
    """Dry run on one site: what was found, what a few cars read as, and why not. Stores nothing."""
    source = Source(
        id=0,
        key="probe",
        name=url,
        url=_web_address(url),
        sitemap_url=_web_address(sitemap_url) if sitemap_url else None,
        url_pattern=_pattern(url_pattern) if url_pattern else None,
    )
    settings = Settings.from_env()
    say(f"Probing {source.url}, with at least {settings.host_delay:g} s between requests.")
    for line in _report(asyncio.run(probe_site(settings, source, cars))):
        print(plain(line))


def _web_address(text: str) -> str:
    # People leave the scheme off a site's name.
    is_bare_name = re.match(r"[\w-]+(\.[\w-]+)+(:[0-9]+)?([/?]|$)", text.strip())
    try:
        return target_of(f"https://{text.strip()}" if is_bare_name else text).url
    except ValueError:
        raise BadInput(f"{text!r} is not a web address, such as https://dealer.example.") from None


def _pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except (re.error, OverflowError) as error:
        raise BadInput(f"--url-pattern is not a regular expression: {error}.") from None


def _report(found: Probe) -> Iterator[str]:
    traversal, files = found.walk.traversal, found.walk.read_from
    yield f"Traversal: {_OUTCOMES[traversal.outcome]}"
    if files:
        yield f"Method:    {traversal.method.replace('_', ' ')}"
        yield from (f"Read:      {url}" for url in files[:FILES_SHOWN])
        if len(files) > FILES_SHOWN:
            yield f"           ({FILES_SHOWN} of {len(files):,} shown)"
    yield f"Found:     {traversal.urls:,} URLs, {traversal.car_urls:,} of them taken for cars"
    if traversal.note:
        yield f"{'Note:' if traversal.car_urls else 'Why:':<11}{traversal.note}"
    yield f"Requests:  {found.requests:,}"
    for page in found.pages:
        yield from ("", page.url, f"  {_page_in_words(page)}")
    if found.stopped:
        yield from ("", f"No more pages were read: {found.stopped}")


def _page_in_words(page: SeenPage) -> str:
    reading = page.reading
    if page.trouble:
        return page.trouble
    if page.missing or reading is None:
        return "does not exist"
    if reading.verdict is Verdict.VEHICLE and reading.car:
        return _car_in_words(reading.car)
    if reading.verdict is Verdict.SOLD:
        return f"is a sold car: {reading.evidence}"
    return f"is {'a stock list' if reading.kind is PageKind.STOCK_LIST else 'not a car'}: {reading.evidence}"


def _car_in_words(car: Car) -> str:
    name = " ".join(str(word) for word in (car.year, car.make, car.model, car.variant) if word)
    price = "price on application" if car.poa else "price not read"
    if car.price is not None:
        price = f"{car.price:,} {car.currency or ''}".strip() + BASIS_WORDS.get(car.price_basis or "", "")
    facts = (
        name or "name not read",
        price,
        "odometer not read" if car.odometer_km is None else f"{car.odometer_km:,} km",
        car.vin and f"VIN {car.vin}",
        car.stock_number and f"stock number {car.stock_number}",
        "reserved" if car.reserved else None,
        "written off" if car.written_off else None,
    )
    return ", ".join(filter(None, facts))
