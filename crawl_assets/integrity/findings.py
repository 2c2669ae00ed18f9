"""A rule, and its verdict with all that an operator needs in order to act on it."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from crawl_assets.cadence import REMIND_AFTER, Deadline, Timetable, hours, spelled
from crawl_assets.integrity.survey import Result, Survey
from crawl_assets.sources.troubles import CAUSES
from resources.counts import counted

Severity = Literal["warn", "error"]

MOST_MUTES_NAMED = 3


class Step(NamedTuple):
    """What to run next: a job, or "explain" or "holds"."""

    job: str
    source: str | None = None

    @property
    def command(self) -> str:
        if self.job == "explain":
            return f"yardwatch explain {self.source}"
        if self.job == "holds":
            return "yardwatch holds list"
        return f"yardwatch run {self.job}" + (f" --source {self.source}" if self.source else "")


@dataclass(frozen=True, slots=True)
class Finding:
    rule: str
    passed: bool
    severity: Severity
    offenders: list[str]  # all that are not muted: the new ones first, and then the worst
    muted: list[str]  # the others
    summary: str
    deadline: str | None  # such as "12 h + 3 h"
    worst_age_hours: float | None  # the longest wait, late or not, muted or not
    headroom_hours: float | None  # what is left of the deadline; negative once it has passed
    ages_hours: Mapping[str, float]  # each one's own wait
    notes: Mapping[str, str]  # what is known of each offender
    owners: Mapping[str, str]  # each offender's source, if they are listings
    unsettled: Collection[str]  # sources in trouble, whether or not they are late yet
    reasons: Mapping[str, str | None]  # by source, where the fault is the site's
    remedy: str  # where it is not
    usual_step: Callable[[str], Step]

    @property
    def subjects(self) -> list[str]:
        """The offenders, or their sources if they are listings."""
        return list(dict.fromkeys(map(self.subject_of, self.offenders)))

    @property
    def remedies(self) -> list[str]:
        return self.remedies_for(self.subjects)

    @property
    def step(self) -> Step | None:
        return self.step_for(self.offenders[0]) if self.offenders else None

    @property
    def advice(self) -> str | None:
        """The next step as a shell command."""
        return self.step and self.step.command

    def subject_of(self, offender: str) -> str:
        return self.owners.get(offender, offender)

    def step_for(self, offender: str) -> Step:
        subject = self.subject_of(offender)
        return Step("explain", subject) if subject in self.reasons else self.usual_step(subject)

    def remedies_for(self, subjects: Sequence[str]) -> list[str]:
        """What to do, in a line for each cause, and in words that suit both a shell and Dagster's UI."""
        causes = Counter(self.reasons[each] for each in subjects if each in self.reasons)
        lines = [
            f"{counted(sources, 'source')}: {CAUSES[reason].meaning} {CAUSES[reason].remedy}"
            for reason, sources in causes.items()
        ]
        return [*lines, self.remedy] if causes.total() < len(subjects) else lines


@dataclass(frozen=True, slots=True)
class Rule:
    look: Callable[..., Result]  # given the survey, and the deadline if there is one
    severity: Severity
    asset: Literal["sources", "sitemaps", "listings", "boards"]
    description: str
    remedy: str  # what to do, unless the rule finds a cause at the site
    step: Callable[[str], Step]  # given the source or job at fault
    deadline: Callable[[Timetable], Deadline] | None = None
    of_sources: bool = True  # its offenders are sources or their listings, so muting a source reaches it

    @property
    def name(self) -> str:
        return self.look.__name__

    def explained(self, table: Timetable) -> str:
        deadline = f" It fails after {_in_words(self.deadline(table))}." if self.deadline else ""
        return self.description + deadline

    def examine(self, survey: Survey) -> Finding:
        deadline = self.deadline(survey.timetable) if self.deadline else None
        result = self.look(survey, deadline) if deadline else self.look(survey)
        ages = {name: _waited(since, survey) for name, since in result.waiting.items()}
        age = max(ages.values(), default=None)
        ordered = self._in_order(result, ages, deadline, survey)
        offenders, muted, muting = self._apply_mutes(ordered, result.owners, survey)
        return Finding(
            rule=self.name,
            passed=not offenders,
            severity=self.severity,
            offenders=offenders,
            muted=muted,
            summary=result.summary + (_of_the_wait(result, ages, deadline) if deadline else "") + muting,
            deadline=str(deadline) if deadline else None,
            worst_age_hours=age,
            headroom_hours=round(deadline.limit / hours(1) - (age or 0), 2) if deadline else None,
            ages_hours=ages,
            notes={name: result.notes[name] for name in ordered if name in result.notes},
            owners=result.owners,
            unsettled=result.unsettled,
            reasons=result.reasons,
            remedy=self.remedy,
            usual_step=self.step,
        )

    def _in_order(
        self, result: Result, ages: Mapping[str, float], deadline: Deadline | None, survey: Survey
    ) -> list[str]:
        """Those late since yesterday, then the largest stock, then the newest: a list may be cut short."""
        old = ((deadline.limit if deadline else hours(0)) + REMIND_AFTER) / hours(1)

        def place(name: str) -> tuple[bool, int, int, str]:
            source = survey.standings.get(result.owners.get(name, name)) if self.of_sources else None
            stock = max(source.live_listings, source.stated_cars or 0) if source else 0
            return ages.get(name, 0) > old, -stock, int(ages.get(name, 0)), name

        return sorted(result.offenders, key=place)

    def _apply_mutes(
        self, names: list[str], owners: Mapping[str, str], survey: Survey
    ) -> tuple[list[str], list[str], str]:
        """The offenders that ring, those that do not, and words that say why."""
        zone = survey.settings.timezone
        if mute := survey.mutes.get(("rule", self.name)):
            return [], names, f" {mute.described(zone)}."
        offenders, muted, met = [], [], []
        for name in names:
            if self.of_sources and (mute := survey.mutes.get(("source", owners.get(name, name)))):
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


def _of_the_wait(result: Result, ages: Mapping[str, float], deadline: Deadline) -> str:
    if not ages:
        return ""
    name = max(ages, key=ages.__getitem__)
    if result.offenders:
        return f" The longest wait is {ages[name]:,.1f} h, and the limit is {_in_words(deadline)}."
    note = f" ({result.notes[name]})" if name in result.notes else ""
    return f" Nearest the limit of {spelled(deadline.limit)} is {name}, at {ages[name]:,.1f} h{note}."


def _in_words(deadline: Deadline) -> str:
    due = spelled(deadline.after + deadline.period)
    return (
        f"{spelled(deadline.limit)}: {due} that the schedule allows, and {spelled(deadline.slack)} of slack"
    )


def _waited(since: datetime, survey: Survey) -> float:
    return round(max((survey.now - since) / hours(1), 0.0), 2)
