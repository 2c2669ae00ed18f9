"""The words of a health message, which reads as plain mail."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from crawl_assets.integrity.findings import Finding
from crawl_assets.integrity.incidents import CRAWLER, Incident
from crawl_assets.integrity.mutes import Mute
from crawl_assets.integrity.news import Item, News
from resources.notifier import inert

MOST_NAMED = 20
LONGEST_LINE = 500


@dataclass(frozen=True, slots=True)
class Situation:
    findings: Mapping[str, Finding]
    idle: Mapping[str, str]  # the crawl jobs that have missed a turn or a source, in words
    mutes: Collection[Mute]
    dropped: Mapping[str, str]  # the keys that are "disabled" or "removed"
    zone: tzinfo

    def local(self, moment: datetime) -> str:
        return f"{moment.astimezone(self.zone):%Y-%m-%d %H:%M %Z}"

    def broken(self, item: Item) -> list[Finding]:
        """The rules that the item's causes break, errors first."""
        ringing = item.incident.ringing
        broken = [self.findings[rule] for rule in ringing if ringing[rule] & item.causes]
        return sorted(broken, key=lambda finding: (finding.severity, finding.rule != item.incident.rule))


def compose(news: News, situation: Situation) -> tuple[str, str]:
    """A title and a body, with errors ahead of warnings."""
    standing = [(item, "spreading" if item.told.known else "failing") for item in news.alerts]
    standing += [(item, "still failing") for item in news.reminders]
    standing.sort(key=lambda each: _lead(each[0], situation).severity)
    headlines: dict[str, list[str]] = {"failing": [], "spreading": [], "still failing": [], "recovered": []}
    for item, state in standing:
        headlines[state].append(_lead(item, situation).rule)
    for item in news.recoveries:
        headlines["recovered"] += _rules_of(item.incident)
    title = "; ".join(
        f"{', '.join(dict.fromkeys(rules))} {state}" for state, rules in headlines.items() if rules
    )
    parts = [_failure(item, state, situation) for item, state in standing]
    parts += [_recovery(item, situation) for item in news.recoveries]
    if situation.mutes:
        mutes = [mute.described(situation.zone) for mute in situation.mutes]
        parts.append(iter(["MUTED", *_listed(mutes, "yardwatch mute")]))
    return f"Yardwatch: {title}", "\n\n".join("\n".join(lines) for lines in parts)


def shortened(names: Sequence[str], command: str = "yardwatch check --format jsonl") -> list[str]:
    """The first names, and how many of how many that is."""
    if len(names) <= MOST_NAMED:
        return list(names)
    return [*names[:MOST_NAMED], f"({MOST_NAMED} of {len(names):,} shown; `{command}` lists them all)"]


def _lead(item: Item, situation: Situation) -> Finding:
    return next(iter(situation.broken(item)), situation.findings[item.incident.rule])


def _rules_of(incident: Incident) -> list[str]:
    return incident.causes[incident.job].rules if incident.job else [incident.rule]


def _failure(item: Item, state: str, situation: Situation) -> Iterator[str]:
    incident, lead = item.incident, _lead(item, situation)
    words = "has new offenders, and has been failing" if state == "spreading" else state
    yield f"{lead.severity.upper()} {lead.rule} {words} since {situation.local(incident.opened_at)}"
    if incident.job == CRAWLER and situation.idle:
        yield from situation.idle.values()
        yield "`yardwatch status` shows whether the daemon and its schedules are running."
    yield _line(lead.summary)
    named = [name for name in lead.offenders if incident.job or lead.subject_of(name) in item.causes]
    yield from _listed([f"{name}: {lead.notes[name]}" if name in lead.notes else name for name in named])
    for finding in situation.broken(item)[1:]:
        yield f"For the same cause, {finding.rule}: {_line(finding.summary)}"
        if finding.rule == "job_failures":
            yield from _listed([f"{job}: {note}" for job, note in finding.notes.items()])
    if passed := sorted(item.causes - incident.audible):
        yield "These failed while no message could be sent, and pass now:"
        yield from _listed(passed)
    if incident.job == CRAWLER:
        yield "Whatever else goes stale for this cause will not be a new alert."
    if named:
        yield from lead.remedies_for(list(dict.fromkeys(map(lead.subject_of, named))))
        yield f"Next: {lead.step_for(named[0]).command}"


def _recovery(item: Item, situation: Situation) -> Iterator[str]:
    incident = item.incident
    assert incident.closed_at
    span = f"from {situation.local(incident.opened_at)} to {situation.local(incident.closed_at)}"
    yield f"RECOVERED {', '.join(_rules_of(incident))}, which failed {span}"
    if item.causes:
        yield "The alert for these could not be sent at the time:"
    named = sorted(item.causes or (() if incident.job else incident.causes))
    dropped = {} if incident.job else situation.dropped
    yield from _listed(
        [
            f"{name}: {dropped[name]}, so it is no longer checked" if name in dropped else name
            for name in named
        ]
    )


def _listed(names: Sequence[str], *command: str) -> list[str]:
    shown = shortened(names, *command)
    return [f"- {_line(name)}" for name in shown[:MOST_NAMED]] + shown[MOST_NAMED:]


def _line(text: str) -> str:
    return inert(text if len(text) <= LONGEST_LINE else f"{text[:LONGEST_LINE]}…")
