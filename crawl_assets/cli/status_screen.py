"""The one screen of `yardwatch status`. It reads our database alone, and never loads Dagster."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from cronsim import CronSim
from sqlalchemy import Connection, func, select

from crawl_assets.cadence import timetable
from crawl_assets.cli.output import Format, print_rows
from crawl_assets.integrity.findings import Finding
from crawl_assets.integrity.incidents import load_incidents
from crawl_assets.integrity.mutes import mutes_in_force
from crawl_assets.integrity.rules import evaluate
from crawl_assets.listings.groups import suggested_groups
from crawl_assets.listings.queries import status_counts
from crawl_assets.sources.concerns import CONCERN_COLUMNS, sources_status
from crawl_assets.sources.troubles import by_cause
from crawl_assets.store import heartbeats
from crawl_assets.store.tables import job_states, passes, publications
from resources.counts import first_few
from resources.database import Database
from resources.plain_text import plain
from resources.settings import Settings

MOST_CONCERNS = 5
MOST_DEADLINES = 3
MOST_CAUSES = 3
LONGEST_DETAIL = 70
STARTING_UP = timedelta(minutes=2)  # between the making of a run and the start of its work

_IN_FULL = (*(name for name in CONCERN_COLUMNS if name != "detail"), "detail")


def show(database: Database, settings: Settings, *, everything: bool) -> None:
    now, findings = settings.clock.now(), evaluate(database, settings)
    with database.read() as connection:
        print(daemon_line(connection, settings), end="\n\n")
        print_rows(_job_rows(connection, settings), ("job", "last run", "outcome", "next run"), Format.TABLE)
        sources = sources_status(connection, now, settings.timezone)
        first_step = "none. `yardwatch sources import FILE` adds some"
        print(f"\nSources: {_tally(sources.health) or first_step}.")
        doubted = sum(row["cars_in_doubt"] for row in sources.sources)
        doubt = f" Of the live, {doubted:,} in doubt: they may have gone." if doubted else ""
        print(f"Listings: {_tally(status_counts(connection))}.{doubt}")
        print(_headroom_line(findings), end="\n\n")
        for line in _alarm_lines(connection, settings, findings):
            print(plain(line))
        groups = suggested_groups(connection)
    _show_causes(by_cause(sources.sources))
    _show_concerns(sources.concerns, everything)
    if groups:
        print()
        print(*groups[: None if everything else MOST_CAUSES], sep="\n")
        if len(groups) > MOST_CAUSES and not everything:
            print(f"That is {MOST_CAUSES} of {len(groups):,} such groups.")


def daemon_line(connection: Connection, settings: Settings) -> str:
    heard = heartbeats.last_beat(connection, heartbeats.DAEMON)
    if heard and _is_recent(heard, settings):
        return (
            f"The daemon is running: last heard {(settings.clock.now() - heard).total_seconds():.0f} s ago."
        )
    since = f" (last heard {_local(heard, settings)})" if heard else ""
    return (
        f"No daemon is running{since}, so no schedule will run. Start `yardwatch dev` or `yardwatch daemon`."
    )


def _is_recent(heard: datetime, settings: Settings) -> bool:
    return abs(settings.clock.now() - heard) <= heartbeats.DAEMON_SILENCE


def _job_rows(connection: Connection, settings: Settings) -> list[dict[str, Any]]:
    states = {row.job: row for row in connection.execute(select(job_states))}
    heard = heartbeats.last_beat(connection, heartbeats.DAEMON)
    has_daemon = heard is not None and _is_recent(heard, settings)
    recorded = _recorded_runs(connection)
    now, rows = settings.clock.now().astimezone(settings.timezone), []
    for job, cadence in timetable(settings).jobs.items():
        state, due = states.get(job), next(CronSim(cadence.cron, now))
        outcome, last_run = (state.outcome, state.last_run_at) if state else (None, None)
        # Dagster's record lags by a tick, and misses work launched as a plain materialisation.
        if job in recorded and (last_run is None or recorded[job][0] > last_run + STARTING_UP):
            last_run, outcome = recorded[job]
        rows.append(
            {
                "job": job,
                "last run": last_run or "never",
                "outcome": "unfinished" if outcome == "running" and not has_daemon else outcome,
                "next run": "turned off in the UI" if state and state.paused else due,
            }
        )
    return rows


def _recorded_runs(connection: Connection) -> dict[str, tuple[datetime, str]]:
    """When each job's work last began, and how that stands, by the work's own record."""
    latest = (
        select(func.max(passes.c.id)).where(passes.c.job.in_(("deep", "rotation"))).group_by(passes.c.job)
    )
    found = {
        row.job: (row.started_at, "succeeded" if row.finished_at else "running")
        for row in connection.execute(select(passes).where(passes.c.id.in_(latest)))
    }
    published = connection.scalar(select(func.max(publications.c.at)))
    return found | ({"boards": (published, "succeeded")} if published else {})


def _headroom_line(findings: Sequence[Finding]) -> str:
    left = sorted((each.headroom_hours, each.rule) for each in findings if each.headroom_hours is not None)
    return f"Least headroom: {first_few([f'{rule} {hours:,.1f} h' for hours, rule in left], MOST_DEADLINES)}."


def _alarm_lines(connection: Connection, settings: Settings, findings: Sequence[Finding]) -> list[str]:
    """Incidents are as of the last health run, and the rules as of now."""
    opened = [
        f"Incident {each.id}, open since {_local(each.opened_at, settings)}: "
        f"{each.rule}, traced to {first_few(each.culprits, MOST_CAUSES)}."
        for each in load_incidents(connection)
        if each.closed_at is None
    ]
    failing = [
        f"{each.severity.upper()} {each.rule}: {each.summary} Next: {each.advice}"
        for each in findings
        if not each.passed
    ]
    mutes = [mute.described(settings.timezone) for mute in mutes_in_force(connection, settings.clock.now())]
    return [
        *(opened or ["No incident is open."]),
        *(failing or ["Every rule passes."]),
        *([f"{first_few(mutes, MOST_CAUSES, '; ')}."] if mutes else []),
    ]


def _show_causes(causes: list[dict[str, Any]]) -> None:
    if causes:
        print()
        rows = [
            each | {"cars at stake": f"{each['cars']:,}", "what to do": f"{each['meaning']} {each['remedy']}"}
            for each in causes
        ]
        print_rows(rows, ("reason", "sources", "cars at stake", "what to do"), Format.TABLE)


def _show_concerns(concerns: list[dict[str, Any]], everything: bool) -> None:
    if not concerns:
        return
    print()
    if everything:
        print_rows(concerns, CONCERN_COLUMNS, Format.TABLE, brief=_IN_FULL)
        return
    shown = [each | {"detail": _shortened(each["detail"])} for each in concerns[:MOST_CONCERNS]]
    print_rows(shown, ("source", "concern", "since", "detail"), Format.TABLE)
    if len(shown) < len(concerns):
        print(f"That is {len(shown)} of {len(concerns):,}.", end=" ")
    if shown != concerns:
        print("`yardwatch status --all` gives them in full.")


def _tally(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts.items())


def _shortened(text: str) -> str:
    return text if len(text) <= LONGEST_DETAIL else f"{text[: LONGEST_DETAIL - 1]}…"


def _local(moment: datetime, settings: Settings) -> str:
    return f"{moment.astimezone(settings.timezone):%F %R %Z}"
