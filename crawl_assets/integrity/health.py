"""The health run: evaluates the rules, tells each channel what changed, and pings the heartbeat."""

from dataclasses import dataclass, field
from datetime import datetime

from crawl_assets.integrity import runs
from crawl_assets.integrity.causes import trace
from crawl_assets.integrity.drift import forget_old_yields
from crawl_assets.integrity.findings import Finding
from crawl_assets.integrity.incidents import load_incidents, save_incidents
from crawl_assets.integrity.job_rules import idle_crawl_jobs
from crawl_assets.integrity.messages import Situation, compose
from crawl_assets.integrity.news import gather_news, pass_on_undelivered
from crawl_assets.integrity.rules import RULES
from crawl_assets.integrity.survey import Survey
from crawl_assets.sources.health_record import record_health
from crawl_assets.sources.opt_outs import note_opt_outs
from resources.counts import counted, first_few
from resources.database import Database
from resources.locks import Locks
from resources.notifier import NotSent, channels, ping
from resources.settings import Settings

MOST_NAMED = 5


@dataclass
class HealthReport:
    findings: list[Finding]
    sent: int = 0  # messages delivered: at most one a channel
    problems: list[str] = field(default_factory=list)  # failed sends and pings, and unusable URLs

    def lines(self) -> list[str]:
        failing = [each for each in self.findings if not each.passed]
        return [
            f"{len(self.findings) - len(failing)} of {len(self.findings)} rules pass.",
            *(
                f"{each.rule} fails for {first_few(each.subjects, MOST_NAMED)}. {each.summary}"
                for each in failing
            ),
            f"Sent {counted(self.sent, 'message')}. A channel is told only what it has not yet heard.",
        ]


def run_health(database: Database, settings: Settings) -> HealthReport:
    # Two runs at once would both send the same news.
    with Locks(database) as locks, locks.holding("health"):
        report = _evaluate_and_tell(database, settings, settings.clock.now())
        record_health(database, settings.clock.now())
        with database.read() as connection:  # those made by a sync, on another machine or before an upgrade
            note_opt_outs(connection, settings.home)
    if settings.heartbeat_url:
        try:
            ping(settings.heartbeat_url, failed=bool(report.problems))
        except NotSent as error:
            report.problems.append(str(error))
    return report


def _evaluate_and_tell(database: Database, settings: Settings, now: datetime) -> HealthReport:
    dead_runs = runs.unrecorded_deaths(database)
    with database.read() as connection:
        survey = Survey(connection, settings, now, dead_runs)
        findings = {rule.name: rule.examine(survey) for rule in RULES}
        situation = Situation(
            findings, idle_crawl_jobs(survey), survey.mutes.values(), survey.dropped, settings.timezone
        )
        incidents = load_incidents(connection)
    standing = [incident for incident in incidents if not incident.closed_at]
    incidents += trace(standing, findings, situation.idle, survey.timetable, now)
    listeners = channels(settings)
    pass_on_undelivered(incidents, [channel.id for channel in listeners])
    due = {channel: gather_news(channel.id, incidents, findings, now) for channel in listeners}
    with database.write() as connection:
        save_incidents(connection, incidents)
        runs.record_failures(connection, dead_runs, runs.DIED)
        forget_old_yields(connection, findings["extraction_drift"].notes, survey.horizon)
    report = HealthReport(list(findings.values()))
    for channel, news in due.items():
        if not news:
            if fault := channel.fault():  # now, and not when an alert is lost to it
                report.problems.append(fault)
            continue
        try:
            channel.send(*compose(news, situation))
        except NotSent as error:
            report.problems.append(f"{error} The next health run tries again.")
            continue
        report.sent += 1
        news.mark_delivered(now)
        with database.write() as connection:
            save_incidents(connection, incidents)
    return report
