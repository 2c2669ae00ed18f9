"""Traces each offender to its cause, so that one fault is one incident however many rules it breaks."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from crawl_assets.cadence import Timetable
from crawl_assets.integrity.findings import Finding
from crawl_assets.integrity.incidents import CRAWLER, Cause, Incident

# Rules that nothing but one job can break.
_ALWAYS = {
    "queue_complete": CRAWLER,
    "pass_freshness": CRAWLER,
    "board_freshness": "boards",
    "marketplace_freshness": "lapse",
}
# Rules that the crawler breaks when one of these jobs ails. At other times the fault is the source's.
_CRAWL_JOBS = ("deep", "rotation")  # the rotation walks whatever a pass had to defer
_NEEDS = {
    **dict.fromkeys(("partial_runs", "mass_delisting", "source_coverage"), ("deep",)),
    **dict.fromkeys(("never_crawled", "crawl_freshness", "page_freshness"), _CRAWL_JOBS),
}
# A site that is down or rebuilt breaks one of these first, and other rules follow.
_SITE_FAULTS = {"index_gone_dark", "extraction_drift"}
_FOLLOWS_FROM = {
    **dict.fromkeys(("page_freshness", "partial_runs", "mass_delisting"), _SITE_FAULTS),
    "source_coverage": _SITE_FAULTS | {"mass_delisting"},  # held cars are in doubt too
}
_SITE_RULES = _SITE_FAULTS | _FOLLOWS_FROM.keys()


def trace(
    standing: Sequence[Incident],
    findings: Mapping[str, Finding],
    idle: Collection[str],
    table: Timetable,
    now: datetime,
) -> list[Incident]:
    """Updates the open incidents, closing those whose causes have gone. Gives the new ones."""
    ailing = {*idle, *(job for job in findings["job_failures"].offenders if job in _CRAWL_JOBS)}
    if not findings["queue_complete"].passed:
        ailing.add("deep")
    tracer = _Tracer(standing, ailing, table, now)
    # An incident takes its name from the first rule, so the most telling go first.
    for finding in sorted(findings.values(), key=lambda each: (each.rule not in _SITE_FAULTS, each.severity)):
        for subject in finding.subjects:
            tracer.ring(finding.rule, subject)
        for subject in set(map(finding.subject_of, finding.muted)):
            tracer.hold_muted(finding.rule, subject)
    tracer.settle({subject for finding in findings.values() for subject in finding.unsettled})
    return tracer.opened


class _Tracer:
    def __init__(
        self, standing: Sequence[Incident], ailing: set[str], table: Timetable, now: datetime
    ) -> None:
        self.opened: list[Incident] = []
        self._open = {each.job or each.rule: each for each in standing}
        self._ailing, self._now = ailing, now
        self._failing: set[tuple[str, str]] = set()  # each rule and subject, muted or not
        # The rules that one fault breaks ring within this time of each other.
        self._aftermath = max(table.page_deadline.limit, 2 * table.deep_deadline.limit)
        crawler = self._open.get(CRAWLER)
        ailed = crawler.ailing_at if crawler else None
        self._catching_up = not ailing and ailed is not None and abs(now - ailed) < table.page_deadline.slack
        self._naming: defaultdict[str, list[Incident]] = defaultdict(list)
        for incident in standing:
            for subject in () if incident.job else incident.causes:
                self._naming[subject].append(incident)

    def ring(self, rule: str, subject: str) -> None:
        self._failing.add((rule, subject))
        incident = self._explaining(rule, subject)
        if incident is None:
            job = self._job_at_fault(rule, subject)
            if (incident := self._open.get(job or rule)) is None:
                incident = self._open[job or rule] = Incident(rule, self._now, job)
                self.opened.append(incident)
            if not job:
                self._naming[subject].append(incident)
        name = incident.job or subject
        cause = incident.causes.setdefault(name, Cause(self._now))
        if rule not in cause.rules:
            cause.rules.append(rule)
        incident.ringing[rule].add(name)

    def hold_muted(self, rule: str, subject: str) -> None:
        """A mute opens nothing, and neither does it close anything: that would be a false recovery."""
        self._failing.add((rule, subject))
        incident = self._explaining(rule, subject) or self._open.get(self._job_at_fault(rule, subject) or "")
        if incident:
            incident.silenced.add(incident.job or subject)

    def settle(self, unsettled: set[str]) -> None:
        """A cause lasts while it is on its way to breaking another rule, or it would ring twice."""
        for incident in self._open.values():
            audible = incident.audible
            incident.silenced -= audible
            lasting = audible | incident.silenced
            if incident.job == CRAWLER and self._ailing:
                incident.ailing_at = self._now
                lasting |= {CRAWLER} if "deep" in self._ailing else set()
            elif incident.rule in _SITE_RULES and not incident.job:
                lasting |= unsettled & incident.causes.keys()
            if not lasting:
                incident.closed_at = self._now
                continue
            incident.causes = {name: cause for name, cause in incident.causes.items() if name in lasting}
            for name, cause in incident.causes.items():
                if not incident.job and not self._is_recent(cause):  # so that a relapse is news
                    cause.rules = [
                        rule for rule in cause.rules if (rule, name) in self._failing
                    ] or cause.rules

    def _explaining(self, rule: str, subject: str) -> Incident | None:
        """The open incident in which this source's trouble is already told."""
        naming = self._naming.get(subject, ())
        for incident in naming:
            if rule in incident.causes[subject].rules:
                return incident
        for incident in naming:
            cause = incident.causes[subject]
            follows = not _FOLLOWS_FROM.get(rule, set()).isdisjoint(cause.rules)
            if {rule, incident.rule} <= _SITE_RULES and (follows or self._is_recent(cause)):
                return incident
        return None

    def _job_at_fault(self, rule: str, subject: str) -> str | None:
        if rule == "job_failures":
            return CRAWLER if subject in _CRAWL_JOBS else subject
        if rule in _NEEDS and (self._catching_up or not self._ailing.isdisjoint(_NEEDS[rule])):
            return CRAWLER
        return _ALWAYS.get(rule)

    def _is_recent(self, cause: Cause) -> bool:
        return abs(self._now - cause.since) < self._aftermath
