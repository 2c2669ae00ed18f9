"""`yardwatch probe`: a dry run on one site, told in plain words."""

import asyncio
import re
from typing import Annotated

import typer

from crawl_assets.cli.output import say
from crawl_assets.crawl.probe import probe_lines, probe_site
from crawl_assets.model import Source
from crawl_assets.sources.addresses import web_address, without_secrets
from resources.errors import BadInput
from resources.plain_text import plain
from resources.settings import Settings

app = typer.Typer(add_completion=False)


@app.command()
def probe(
    url: Annotated[str, typer.Argument(metavar="URL", help="The dealer's site.")],
    cars: Annotated[int, typer.Option(min=0, help="How many cars' pages to read.")] = 3,
    sitemap_url: Annotated[
        str | None, typer.Option(help="Try this sitemap in place of the site's own.")
    ] = None,
    stock_url: Annotated[
        str | None,
        typer.Option(help="Try this stock list, stock file or JSON call in place of the site's own."),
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
        stock_url=_web_address(stock_url) if stock_url else None,
        url_pattern=_pattern(url_pattern) if url_pattern else None,
    )
    settings = Settings.from_env()
    say(f"Probing {source.url}, with at least {settings.host_delay:g} s between requests.")
    for line in probe_lines(asyncio.run(probe_site(settings, source, cars))):
        print(plain(line))


def _web_address(text: str) -> str:
    try:
        return web_address(text)
    except ValueError as error:
        raise BadInput(
            f"{without_secrets(text)!r} {error}. Give one such as https://dealer.example."
        ) from None


def _pattern(text: str) -> str:
    try:
        return re.compile(text).pattern
    except (re.error, OverflowError) as error:
        raise BadInput(f"--url-pattern is not a regular expression: {error}.") from None
