"""A rule, and its verdict with all that an operator needs in order to act on it."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from crawl_assets.cadence import Deadline, Timetable, hours
from crawl_assets.integrity.survey import Result, Survey

Severity = Literal["warn", "error"]

MOST_MUTES_NAMED = 3


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    passed: bool
    severity: Severity
    offenders: list[str]  # all that are not muted, sorted
    muted: list[str]  # the others
    summary: str
    command: str  # what to run about a subject, which goes in its {}
    deadline: str | None  # such as "12 h + 3 h"
    worst_age_hours: float | None  # the longest wait, late or not, muted or not
    headroom_hours: float | None  # what is left of the deadline; negative once it has passed
    ages_hours: Mapping[str, float]  # each board's own wait
    notes: Mapping[str, str]  # what is known of each offender
    owners: Mapping[str, str]  # each offender's source, if they are listings
    unsettled: Collection[str]  # sources in trouble, whether or not they are late yet

    @property
    def subjects(self) -> list[str]:
        """The offenders, or their sources if they are listings."""
        return sorted({self.subject_of(offender) for offender in self.offenders})

    @property
    def advice(self) -> str | None:
        """The next command, when it fails."""
        return self.command.format(self.subject_of(self.offenders[0])) if self.offenders else None

    def subject_of(self, offender: str) -> str:
        return self.owners.get(offender, offender)


@dataclass(frozen=True, slots=True)
class Rule:
    look: Callable[..., Result]  # given the survey, and the deadline if there is one
    severity: Severity
    asset: Literal["sources", "sitemaps", "listings", "boards"]
    description: str
    command: str  # what to run when it fails; {} is the source or job at fault
    deadline: Callable[[Timetable], Deadline] | None = None
    of_sources: bool = True  # its offenders are sources or their listings, so muting a source reaches it

    @property
    def name(self) -> str:
        return self.look.__name__

    def examine(self, survey: Survey) -> Finding:
        deadline = self.deadline(survey.timetable) if self.deadline else None
        result = self.look(survey, deadline) if deadline else self.look(survey)
        offenders, muted, muting = self._apply_mutes(result, survey)
        age = _waited(result.oldest, survey) if result.oldest else 0.0
        summary = result.summary
        if result.offenders and deadline:
            summary += f" The longest wait is {age:,.1f} h, against {deadline}."
        return Finding(
            rule=self.name,
            passed=not offenders,
            severity=self.severity,
            offenders=offenders,
            muted=muted,
            summary=summary + muting,
            command=self.command,
            deadline=str(deadline) if deadline else None,
            worst_age_hours=age if result.oldest else None,
            headroom_hours=round(deadline.limit / hours(1) - age, 2) if deadline else None,
            ages_hours={name: _waited(since, survey) for name, since in result.waiting.items()},
            notes={name: result.notes[name] for name in result.offenders if name in result.notes},
            owners=result.owners,
            unsettled=result.unsettled,
        )

    def _apply_mutes(self, result: Result, survey: Survey) -> tuple[list[str], list[str], str]:
        """The offenders that ring, those that do not, and words that say why."""
        zone = survey.settings.timezone
        if mute := survey.mutes.get(("rule", self.name)):
            return [], sorted(result.offenders), f" {mute.described(zone)}."
        offenders, muted, met = [], [], []
        for name in sorted(result.offenders):
            if self.of_sources and (mute := survey.mutes.get(("source", result.owners.get(name, name)))):
                muted.append(name)
                met.append(mute)
            else:
                offenders.append(name)
        if not muted:
            return offenders, [], ""
        reasons = list(dict.fromkeys(met))
        named = [mute.described(zone) for mute in reasons[:MOST_MUTES_NAMED]]
        if len(reasons) > len(named):
            named.append(f"those are {len(named)} of {len(reasons):,} mutes")
        return offenders, muted, f" Muted: {len(muted):,} of them ({'; '.join(named)})."


def _waited(since: datetime, survey: Survey) -> float:
    return round(max((survey.now - since) / hours(1), 0.0), 2)
