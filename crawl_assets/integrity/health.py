"""The health run: evaluates the rules, tells each channel what changed, and pings the heartbeat."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from crawl_assets.integrity import stalls
from crawl_assets.integrity.drift import forget_old_yields
from crawl_assets.integrity.incidents import Incident, save_told, update_incidents
from crawl_assets.integrity.messages import Failure, Recovery, compose
from crawl_assets.integrity.rules import Finding, evaluate
from resources.database import Database
from resources.locks import Locks
from resources.notifier import Channel, NotSent, channels, ping
from resources.settings import Settings


@dataclass
class HealthReport:
    findings: list[Finding]
    sent: int = 0  # messages delivered: at most one a channel
    problems: list[str] = field(default_factory=list)  # failed sends and pings


def run_health(database: Database, settings: Settings) -> HealthReport:
    # Two runs at once would both send the same news.
    with Locks(database) as locks, locks.holding("health"):
        report = HealthReport(evaluate(database, settings))
        findings = {finding.rule: finding for finding in report.findings}
        now, listeners = settings.clock.now(), channels(settings)
        with database.write() as connection:
            incidents = update_incidents(connection, report.findings, now)
            stalled_since = stalls.stalled_since(connection, now)
            forget_old_yields(connection, set(findings["extraction_drift"].offenders))
        for channel in listeners:
            failures = _failures(channel, incidents, findings, stalled_since)
            recoveries = _recoveries(channel, incidents)
            if failures or recoveries:
                _tell(channel, failures, recoveries, settings, report)
                with database.write() as connection:
                    save_told(connection, incidents)
    if settings.heartbeat_url:
        try:
            ping(settings.heartbeat_url)
        except NotSent as error:
            report.problems.append(str(error))
    return report


def _failures(
    channel: Channel,
    incidents: Sequence[Incident],
    findings: Mapping[str, Finding],
    stalled_since: datetime | None,
) -> list[Failure]:
    failures = []
    for incident in incidents:
        if incident.closed_at or incident.rule not in findings:
            continue
        finding, known = findings[incident.rule], incident.told.get(channel.id)
        new = sorted(set(finding.subjects).difference(known or ()))
        stall = stalled_since if incident.rule in stalls.CONSEQUENCES else None
        announces_stall = incident.rule == stalls.ANNOUNCED_BY and known is None
        if new and (not stall or announces_stall):
            failures.append(Failure(incident, finding, new, known is None, stall))
    return failures


def _recoveries(channel: Channel, incidents: Sequence[Incident]) -> list[Recovery]:
    return [
        Recovery(incident, announced=incident.told[channel.id] is not None)
        for incident in incidents
        if incident.closed_at and channel.id in incident.told
    ]


def _tell(
    channel: Channel,
    failures: Sequence[Failure],
    recoveries: Sequence[Recovery],
    settings: Settings,
    report: HealthReport,
) -> None:
    try:
        channel.send(*compose(failures, recoveries, settings.timezone))
    except NotSent as error:
        report.problems.append(f"{error} The next health run tries again.")
        for failure in failures:
            failure.incident.told.setdefault(channel.id, None)
        return
    report.sent += 1
    for failure in failures:
        failure.incident.told[channel.id] = failure.finding.subjects
    for recovery in recoveries:
        del recovery.incident.told[channel.id]
