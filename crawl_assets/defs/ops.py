"""Work that changes the listings without making them fresh, and enquiries about one source."""

import asyncio
from dataclasses import replace

import dagster as dg
from sqlalchemy import Connection

from crawl_assets.crawl.redaction import without_tokens
from crawl_assets.defs import metadata, tags
from crawl_assets.defs.assets.crawl import LISTINGS
from crawl_assets.defs.assets.source_health import SOURCE_HEALTH, source_health
from crawl_assets.defs.config import DeepConfig, RerunConfig, RotationConfig, SourceConfig
from crawl_assets.defs.crawling import crawl_as_step
from crawl_assets.defs.installation import Installation
from crawl_assets.listings.evidence import Evidence
from crawl_assets.listings.lapse import lapse
from crawl_assets.listings.stories import stories, story_lines
from crawl_assets.model import Source, SourceKind
from crawl_assets.sources.health import source_rows
from crawl_assets.sources.health_record import record_health
from crawl_assets.sources.queries import get_source
from crawl_assets.sources.troubles import advice_on
from resources.counts import counted
from resources.errors import BadInput

CARS_PROBED = 3
MOST_ENTRIES = 200  # of a source's history, which has several for every car that it ever listed


@dg.op(out=dg.Out(dg.Nothing))
def rotate(context: dg.OpExecutionContext, config: RotationConfig, installation: Installation) -> None:
    """Crawls new sources, takes up what a pass left, and re-reads the oldest live pages."""
    with installation.step():
        with installation.database.read() as connection:
            work = config.work(installation.settings, connection)
        if tally := crawl_as_step(context, installation, work):
            with installation.database.read() as connection:
                rows = source_rows(connection, worst_first=True) if tally.problems else []
            facts = metadata.of_readings(tally) | metadata.of_problems(tally, rows)
        else:
            facts = {"summary": "Another crawl is running, so this rotation skipped its turn."}
            context.log.info(facts["summary"])
    context.log_event(dg.AssetObservation(LISTINGS, description="rotation", metadata=facts))


@dg.op(out=dg.Out(dg.Nothing))
def rerun(context: dg.OpExecutionContext, config: RerunConfig, installation: Installation) -> None:
    """Crawls one source, and then says how every source stands."""
    with installation.step():
        with installation.database.read() as connection:
            asked = DeepConfig(sources=[config.source], reread=config.reread)
            work = asked.work(installation.settings, connection)
        tally = crawl_as_step(context, installation, work)
        assert tally
        rows = record_health(installation.database, installation.settings.clock.now())
        facts = metadata.of_readings(tally) | metadata.of_problems(tally, rows)
        context.log_event(dg.AssetObservation(LISTINGS, "rerun", facts))
        facts = source_health(installation, rows, context.log)
        context.log_event(dg.AssetMaterialization(SOURCE_HEALTH.key, metadata=facts))


@dg.op(out=dg.Out(dg.Nothing))
def lapse_unseen(context: dg.OpExecutionContext, installation: Installation) -> None:
    """Marks as lapsed, and not as sold, the live listings that have long gone unseen."""
    with installation.step():
        lapsed = lapse(installation.database, installation.settings.clock)
    count = sum(lapsed.values())
    context.log.info(summary := f"{counted(count, 'listing')} lapsed, at {counted(len(lapsed), 'source')}.")
    context.log_event(dg.AssetObservation(LISTINGS, "lapse", {"summary": summary, "lapsed": count}))


@dg.op(out=dg.Out(dg.Nothing))
def explain(context: dg.OpExecutionContext, config: SourceConfig, installation: Installation) -> None:
    """Logs how a source stands, what to do about it, and its history, newest first."""
    context.instance.add_run_tags(context.run.run_id, {tags.SOURCE: config.source})
    with installation.step(), installation.database.read() as connection:
        source = get_source(connection, config.source)
        advice = advice_on(connection, source.id)
        (story,) = stories(connection, Evidence(installation.settings), source.key)
    if advice:
        context.log.warning(without_tokens(advice))
    latest = replace(story, entries=story.entries[: -MOST_ENTRIES - 1 : -1])
    count = f"Those are the latest {len(latest.entries):,} of {len(story.entries):,} entries."
    lines = [*story_lines(latest, installation.settings.timezone), count]
    context.log.info(without_tokens("\n".join(lines)))


@dg.op(out=dg.Out(dg.Nothing))
def probe(context: dg.OpExecutionContext, config: SourceConfig, installation: Installation) -> None:
    """Logs what a source's site gives now: its index, and a few of its cars. Stores nothing."""
    from crawl_assets.crawl.probe import probe_lines, probe_site

    context.instance.add_run_tags(context.run.run_id, {tags.SOURCE: config.source})
    with installation.step():
        with installation.database.read() as connection:
            source = site_to_probe(connection, config.source)
        context.log.info(f"Probing {source.key}.")
        found = asyncio.run(probe_site(installation.settings, source, CARS_PROBED))
    context.log.info(without_tokens("\n".join(probe_lines(found))))


def site_to_probe(connection: Connection, key: str) -> Source:
    if (source := get_source(connection, key)).kind is SourceKind.FEED:
        raise BadInput(
            f"{key} is a feed, and has no site to probe. explain_source tells how its imports went."
        )
    return source
