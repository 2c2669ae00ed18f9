"""`yardwatch reread`."""

from datetime import timedelta
from typing import Annotated

import typer

from crawl_assets.cli.explain import explain
from crawl_assets.cli.output import say
from crawl_assets.listings.lookup import find_listings, find_pages, tidied
from crawl_assets.model import SourceKind
from crawl_assets.sources.crawlable import check_crawlable
from crawl_assets.sources.queries import get_source
from crawl_assets.store.opening import open_store
from resources.errors import BadInput
from resources.settings import Settings

BUDGET = timedelta(minutes=15)

app = typer.Typer(add_completion=False)


@app.command()
def reread(subject: Annotated[str, typer.Argument(metavar="URL|VIN")]) -> None:
    """Read one listing's page again now, act on what it says, and explain the result."""
    from crawl_assets.crawl.plan import Work
    from crawl_assets.crawl.run_pass import crawl

    settings = Settings.from_env()
    with open_store(settings) as database:
        with database.read() as connection:
            found = find_listings(connection, tidied(subject)) or find_pages(connection, tidied(subject))
            if not found:
                raise BadInput(f"No listing matches {subject!r}.")
            found = [each for each in found if get_source(connection, each.key).kind is not SourceKind.FEED]
            if not found:
                raise BadInput(f"{subject!r} comes from a feed, which has no pages. Import the feed again.")
            keys = tuple({each.key: None for each in found})
            check_crawlable(connection, keys)
        tally = crawl(
            database, settings, Work(BUDGET, walk=False, keys=keys, urls=tuple({each.url for each in found}))
        )
    assert tally
    problems = (f"{key}: {problem}" for key, problem in tally.problems.items())
    for line in (*tally.tracebacks.values(), *problems, *tally.lines()):
        say(line)
    explain(subject)
