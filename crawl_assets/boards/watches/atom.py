"""A watch's latest news as an Atom feed on the site."""

from datetime import datetime
from pathlib import Path
from uuid import UUID, uuid5

from lxml import etree
from lxml.builder import ElementMaker
from sqlalchemy import Connection, select

from crawl_assets.boards.watches.saved import FEEDS, Watch, saved_watches
from crawl_assets.boards.watches.sending import FEED_WINDOW, NOUNS
from crawl_assets.store.tables.publishing import watch_news
from resources.plain_text import plain

MOST_ENTRIES = 1000

_ATOM = "http://www.w3.org/2005/Atom"
_E = ElementMaker(namespace=_ATOM, nsmap={None: _ATOM})


def write_feeds(connection: Connection, folder: Path, now: datetime) -> None:
    for watch in saved_watches(connection):
        if watch.feed:
            (folder / FEEDS).mkdir(exist_ok=True)
            (folder / watch.feed).write_bytes(
                etree.tostring(_feed(connection, watch, now), encoding="utf-8", xml_declaration=True)
            )


def _feed(connection: Connection, watch: Watch, now: datetime) -> etree._Element:
    recent = select(watch_news).where(watch_news.c.watch_id == watch.id, watch_news.c.at >= now - FEED_WINDOW)
    news = connection.execute(recent.order_by(watch_news.c.at.desc(), watch_news.c.id)).all()
    search, shown = f"../{watch.search}", news[:MOST_ENTRIES]
    return _E.feed(
        _E.id(UUID(watch.id).urn),
        _E.title(plain(watch.name)),
        _E.subtitle(f"The latest {len(shown):,} of {len(news):,} changes in {FEED_WINDOW.days} days."),
        _E.author(_E.name("Yardwatch")),
        _E.updated(now.isoformat()),
        _E.link(href=search),
        *(
            _E.entry(
                _E.id(uuid5(UUID(watch.id), f"{each.id} {each.at}").urn),
                _E.title(
                    plain(f"{NOUNS[each.kind][0].capitalize()}: {each.words}".removesuffix(f" · {each.url}"))
                ),
                _E.updated(each.at.isoformat()),
                _E.link(href=plain(each.url or search)),
            )
            for each in shown
        ),
    )
