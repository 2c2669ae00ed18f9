"""One asset for each board and each report. They share a step so that the site changes all at once."""

from collections.abc import Iterator

import dagster as dg

from crawl_assets.boards.catalogue import BOARDS
from crawl_assets.boards.publishing import publish
from crawl_assets.boards.reports.catalogue import REPORT_COLUMNS, REPORTS
from crawl_assets.boards.watches.sending import send_news
from crawl_assets.cadence import timetable
from crawl_assets.defs import metadata
from crawl_assets.defs.freshness import freshness
from crawl_assets.defs.installation import Installation
from resources.counts import counted
from resources.settings import Settings

BOARD_KEYS = {name: dg.AssetKey(["boards", name]) for name in BOARDS}
_KEYS = BOARD_KEYS | {name: dg.AssetKey(["boards", name]) for name in REPORTS}
_DESCRIPTIONS = {name: board.description for name, board in BOARDS.items()} | REPORTS
_COLUMNS = {name: board.columns for name, board in BOARDS.items()} | dict.fromkeys(REPORTS, REPORT_COLUMNS)


@dg.multi_asset(
    name="publish_boards",
    description="Builds the boards from one snapshot, replaces the site, and sends the watches' news.",
    specs=[
        dg.AssetSpec(
            key,
            deps=["listings"],
            description=_DESCRIPTIONS[name],
            group_name="boards",
            kinds={"pandas"},
            metadata=metadata.column_schema(_COLUMNS[name]),
            freshness_policy=freshness(timetable(Settings.from_env()).board_deadline),
            skippable=True,
        )
        for name, key in _KEYS.items()
    ],
    can_subset=True,
)
def boards(
    context: dg.AssetExecutionContext, installation: Installation
) -> Iterator[dg.MaterializeResult[None]]:
    settings, site = installation.settings, installation.settings.home / "site" / "index.html"
    names = [name for name, key in _KEYS.items() if key in context.selected_asset_keys]
    context.log.info(
        f"Building {counted(len(BOARDS.keys() & names), 'board')}, and the models' and yards' pages."
    )
    with installation.step():
        fresh = publish(installation.database, settings, names)
        sizes = ", ".join(f"{name} ({counted(each.rows, 'row')})" for name, each in fresh.items())
        context.log.info(f"Published {sizes} at {site}.")
        if problems := " ".join(send_news(installation.database, settings)):
            context.log.warning(problems)
    for name, published in fresh.items():
        is_board = name in BOARDS
        yield dg.MaterializeResult(
            asset_key=_KEYS[name],
            metadata={
                "dagster/row_count": published.rows,
                "site" if is_board else "front_page": dg.MetadataValue.path(site),
                "preview": metadata.table(
                    published.preview, BOARDS[name].brief if is_board else REPORT_COLUMNS, settings.timezone
                ),
                "preview_shown": f"{len(published.preview):,} of {published.rows:,}",
                **metadata.column_schema(_COLUMNS[name], published.preview),
                **({"summary": problems} if problems else {}),
            },
        )
