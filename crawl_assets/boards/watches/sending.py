"""Sends what the watches have to tell: one message to each channel, of all that it has not yet taken."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from enum import StrEnum
from typing import Any

from sqlalchemy import Row, bindparam, select

from crawl_assets.boards.watches.saved import Watch, saved_watches
from crawl_assets.store.tables.publishing import watch_news
from resources.counts import counted
from resources.database import Database
from resources.locks import Locks
from resources.notifier import NotSent, channels, inert
from resources.settings import Settings

MOST_LISTED = 500  # of one kind, for one watch: a search for "any Toyota" must not flood a channel


class News(StrEnum):
    MATCH = "match"
    DROP = "drop"
    EXIT = "exit"


_NOUNS = {News.MATCH: ("new match", "new matches"), News.DROP: ("price drop",), News.EXIT: ("exit",)}


def send_news(database: Database, settings: Settings) -> list[str]:
    """Gives what went wrong. News is kept until every channel has taken it."""
    problems = []
    everyone = channels(settings)
    with Locks(database) as locks, locks.holding("watch-news"):
        for channel in everyone:
            with database.read() as connection:
                saved = saved_watches(connection)
                waiting = connection.execute(select(watch_news).order_by(watch_news.c.id)).all()
            untold = [each for each in waiting if channel.id not in each.told]
            try:
                if untold:
                    channel.send(*_compose(saved, untold))
            except NotSent as error:
                problems.append(f"{error} The watches' news will be tried again after the next refresh.")
            else:
                _mark_told(database, waiting, channel.id, {each.id for each in everyone})
    return problems


def _mark_told(database: Database, news: Sequence[Row[Any]], channel: str, everyone: set[str]) -> None:
    marked = [{"news": each.id, "told": sorted({*each.told, channel})} for each in news]
    this = watch_news.c.id == bindparam("news")
    with database.write() as connection:
        if done := [{"news": each["news"]} for each in marked if everyone <= set(each["told"])]:
            connection.execute(watch_news.delete().where(this), done)
        if owed := [each for each in marked if not everyone <= set(each["told"])]:
            connection.execute(watch_news.update().where(this), owed)


def _compose(saved: Sequence[Watch], news: Sequence[Row[Any]]) -> tuple[str, str]:
    grouped = defaultdict(list)
    for each in news:
        grouped[each.watch_id, each.kind].append(each.words)
    parts = []
    for watch in saved:
        for kind in News:
            if cars := grouped[watch.id, kind]:
                lines = [f"{watch.name}: {counted(len(cars), *_NOUNS[kind])}"]
                lines += [f"- {words}" for words in cars[:MOST_LISTED]]
                if len(cars) > MOST_LISTED:
                    lines.append(f"({MOST_LISTED} of {len(cars):,} shown. On the site: {watch.search})")
                parts.append("\n".join(map(inert, lines)))
    totals = Counter(each.kind for each in news)
    title = ", ".join(counted(totals[kind], *_NOUNS[kind]) for kind in News if totals[kind])
    return f"Yardwatch: {title}", "\n\n".join(parts)
