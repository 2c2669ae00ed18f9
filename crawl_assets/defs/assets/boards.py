"""One asset for each board. They share a step so that the site changes all at once."""

from collections.abc import Iterator

import dagster as dg

from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.boards.publishing import publish
from crawl_assets.boards.watches.sending import send_news
from crawl_assets.cadence import timetable
from crawl_assets.defs import metadata
from crawl_assets.defs.freshness import freshness
from crawl_assets.defs.installation import Installation
from resources.settings import Settings

BOARD_KEYS = {name: dg.AssetKey(["boards", name]) for name in BOARDS}


@dg.multi_asset(
    name="publish_boards",
    specs=[
        dg.AssetSpec(
            key,
            deps=["listings"],
            description=BOARDS[name].description,
            group_name="boards",
            kinds={"pandas"},
            freshness_policy=freshness(timetable(Settings.from_env()).board_deadline),
            skippable=True,
        )
        for name, key in BOARD_KEYS.items()
    ],
    can_subset=True,
)
def boards(
    context: dg.AssetExecutionContext, installation: dg.ResourceParam[Installation]
) -> Iterator[dg.MaterializeResult[None]]:
    names = [name for name, key in BOARD_KEYS.items() if key in context.selected_asset_keys]
    fresh = publish(installation.database, installation.settings, names)
    problems = " ".join(send_news(installation.database, installation.settings))
    if problems:
        context.log.warning(problems)
    for name, published in fresh.items():
        yield dg.MaterializeResult(
            asset_key=BOARD_KEYS[name],
            metadata={
                "dagster/row_count": published.rows,
                "site": dg.MetadataValue.path(installation.settings.home / "site" / "index.html"),
                "preview": metadata.table(published.preview, BOARDS[name].brief),
                "preview_shown": f"{len(published.preview):,} of {published.rows:,}",
                **({"summary": problems} if problems else {}),
            },
        )
