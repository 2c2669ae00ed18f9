"""A deep pass's visit to a feed that has a URL."""

import asyncio
from datetime import datetime
from urllib.parse import urlsplit

from crawl_assets.crawl.plan import QueuedSource, Tally
from crawl_assets.crawl.visits.context import VisitContext
from crawl_assets.crawl.visits.visit_log import OUT_OF_TIME, VisitLog, file_traversal_of, file_visit
from crawl_assets.feeds.reading import StockRows, parse_stock
from crawl_assets.listings import ledger
from crawl_assets.listings.attempts import past_attempts
from crawl_assets.listings.feeds import take_stock
from crawl_assets.listings.stock import Stock
from crawl_assets.model import Outcome, Traversal
from crawl_assets.reasons import Reason
from resources.errors import BadInput
from resources.fetcher import AskedToWait, Fetcher, FetchError

MOST_BYTES = 200 * 2**20
DEADLINE_SECONDS = 300


async def fetch_stock(fetcher: Fetcher, url: str, today: datetime | None = None) -> StockRows:
    """Raises FetchError or BadInput. Neither repeats the URL's query, which may hold a token."""
    name = urlsplit(url).path.rpartition("/")[2] or "the stock file"
    reply = await fetcher.download(url, max_bytes=MOST_BYTES, deadline=DEADLINE_SECONDS)
    if reply.status != 200:
        raise BadInput(f"{name} answered HTTP {reply.status}.")
    return await asyncio.to_thread(parse_stock, reply.body, url, today)


async def visit_feed(context: VisitContext, queued: QueuedSource) -> Tally:
    """Call it under the source's lock. All of the file is stored, or none of it."""
    plan = context.plan
    log, stock = VisitLog(queued, context.clock.now()), Stock(queued.source)
    traversal = None
    try:
        async with asyncio.timeout((plan.reading_ends_at - log.began_at).total_seconds()):
            rows = await fetch_stock(context.fetcher, queued.source.url or "", log.began_at)
    except TimeoutError:
        log.cut_short = OUT_OF_TIME
    except (FetchError, BadInput) as error:
        if isinstance(error, AskedToWait) and not error.asked:
            log.cut_short = str(error)
        else:
            reason = Reason(error.reason) if isinstance(error, FetchError) else Reason.BAD_FEED
            traversal = Traversal(Outcome.FAILED, "feed", note=str(error), reason=reason)
    else:
        with context.database.read() as connection:
            stock = ledger.load(connection, queued.source, plan.pass_id)
            opening = past_attempts(connection, queued.source.id, log.began_at).opening
        traversal = take_stock(stock, rows, context.clock.now(), opening=opening)
    with ledger.saving(context.database, [stock]) as connection:
        if traversal:
            file_traversal_of(connection, plan, log, traversal, context.clock.now())
        file_visit(connection, plan, log)
    return log.tally(stock.happenings)
