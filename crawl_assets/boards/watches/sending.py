"""Sends what the watches have to tell: one message to each channel, of all its news not yet taken."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, bindparam, select

from crawl_assets.boards.watches.saved import Watch, saved_watches
from crawl_assets.store.tables.publishing import watch_news
from resources.counts import counted
from resources.database import Database
from resources.locks import Locks
from resources.notifier import Channel, NotSent, channels, inert
from resources.settings import Settings

MOST_LISTED = 500  # of one kind, for one watch: a search for "any Toyota" must not flood a channel
FEED_WINDOW = timedelta(days=30)

_THIS = watch_news.c.id == bindparam("news")


class News(StrEnum):
    MATCH = "match"
    DROP = "drop"
    RETURN = "return"
    EXIT = "exit"


NOUNS = {
    News.MATCH: ("new match", "new matches"),
    News.DROP: ("price drop",),
    News.RETURN: ("car back in sight", "cars back in sight"),
    News.EXIT: ("exit",),
}


def send_news(database: Database, settings: Settings) -> list[str]:
    """Gives what went wrong. News is kept until every channel of its watch has taken it."""
    problems = []
    with Locks(database) as locks, locks.holding("watch-news"):
        with database.read() as connection:
            saved = saved_watches(connection)
        outlets = {
            each.id: channels(replace(settings, notify=tuple(each.destinations or settings.notify)))
            for each in saved
        }
        for channel in {each.id: each for its in outlets.values() for each in its}.values():
            its_watches = [each for each in saved if any(one.id == channel.id for one in outlets[each.id])]
            try:
                _tell(database, channel, its_watches)
            except NotSent as error:
                fault = (
                    str(error)
                    if channel.url in settings.notify
                    else f"A destination of the watch {its_watches[0].name!r} failed."
                )
                problems.append(f"{fault} Its news will be tried again after the next refresh.")
        _forget_told(database, saved, outlets, settings)
    return problems


def _tell(database: Database, channel: Channel, its_watches: Sequence[Watch]) -> None:
    with database.read() as connection:
        untold = [
            each
            for watch in its_watches
            for each in _news_of(connection, watch)
            if channel.id not in each.told
        ]
    if untold:
        channel.send(*_compose(its_watches, untold))
        with database.write() as connection:
            marked = [{"news": each.id, "told": [*each.told, channel.id]} for each in untold]
            connection.execute(watch_news.update().where(_THIS), marked)


def _forget_told(
    database: Database, saved: Sequence[Watch], outlets: dict[str, list[Channel]], settings: Settings
) -> None:
    """A watch with no outlet for now keeps its news."""
    oldest_in_feeds = settings.clock.now() - FEED_WINDOW
    with database.write() as connection:
        done = [
            {"news": each.id}
            for watch in saved
            for each in _news_of(connection, watch)
            if all(channel.id in each.told for channel in outlets[watch.id])
            and (each.at < oldest_in_feeds if watch.has_feed else outlets[watch.id])
        ]
        if done:
            connection.execute(watch_news.delete().where(_THIS), done)


def _news_of(connection: Connection, watch: Watch) -> Sequence[Row[Any]]:
    return connection.execute(
        select(watch_news).where(watch_news.c.watch_id == watch.id).order_by(watch_news.c.id)
    ).all()


def _compose(saved: Sequence[Watch], news: Sequence[Row[Any]]) -> tuple[str, str]:
    grouped = defaultdict(list)
    for each in news:
        grouped[each.watch_id, each.kind].append(each.words)
    parts = []
    for watch in saved:
        for kind in News:
            if cars := grouped[watch.id, kind]:
                lines = [f"{watch.name}: {counted(len(cars), *NOUNS[kind])}"]
                lines += [f"- {words}" for words in cars[:MOST_LISTED]]
                if len(cars) > MOST_LISTED:
                    lines.append(f"({MOST_LISTED} of {len(cars):,} shown. On the site: {watch.search})")
                parts.append("\n".join(map(inert, lines)))
    totals = Counter(each.kind for each in news)
    title = ", ".join(counted(totals[kind], *NOUNS[kind]) for kind in News if totals[kind])
    return f"Yardwatch: {title}", "\n\n".join(parts)
