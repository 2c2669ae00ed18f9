"""One asset for each board in the catalogue. They share a step so that the site changes all at once."""

from collections.abc import Iterator

import dagster as dg

from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.boards.publishing import publish
from crawl_assets.boards.watches.sending import send_news
from crawl_assets.cadence import timetable
from crawl_assets.defs import metadata
from crawl_assets.defs.freshness import freshness
from crawl_assets.defs.installation import Installation
from resources.counts import counted
from resources.settings import Settings

BOARD_KEYS = {name: dg.AssetKey(["boards", name]) for name in BOARDS}


@dg.multi_asset(
    name="publish_boards",
    description="Builds the boards from one snapshot, replaces the site, and sends the watches' news.",
    specs=[
        dg.AssetSpec(
            key,
            deps=["listings"],
            description=BOARDS[name].description,
            group_name="boards",
            kinds={"pandas"},
            metadata=metadata.column_schema(BOARDS[name].columns),
            freshness_policy=freshness(timetable(Settings.from_env()).board_deadline),
            skippable=True,
        )
        for name, key in BOARD_KEYS.items()
    ],
    can_subset=True,
)
def boards(
    context: dg.AssetExecutionContext, installation: Installation
) -> Iterator[dg.MaterializeResult[None]]:
    settings, site = installation.settings, installation.settings.home / "site" / "index.html"
    names = [name for name, key in BOARD_KEYS.items() if key in context.selected_asset_keys]
    context.log.info(f"Building {counted(len(names), 'board')}.")
    with installation.step():
        fresh = publish(installation.database, settings, names)
        sizes = ", ".join(f"{name} ({counted(each.rows, 'row')})" for name, each in fresh.items())
        context.log.info(f"Published {sizes} at {site}.")
        if problems := " ".join(send_news(installation.database, settings)):
            context.log.warning(problems)
    for name, published in fresh.items():
        yield dg.MaterializeResult(
            asset_key=BOARD_KEYS[name],
            metadata={
                "dagster/row_count": published.rows,
                "site": dg.MetadataValue.path(site),
                "preview": metadata.table(published.preview, BOARDS[name].brief, settings.timezone),
                "preview_shown": f"{len(published.preview):,} of {published.rows:,}",
                **metadata.column_schema(BOARDS[name].columns, published.preview),
                **({"summary": problems} if problems else {}),
            },
        )
