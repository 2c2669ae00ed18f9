"""The words of a health message, which reads as plain mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, tzinfo

from crawl_assets.integrity.incidents import Incident
from crawl_assets.integrity.rules import Finding

MOST_NAMED = 20
LONGEST_LINE = 500

# What could end a line, reorder its text, make a tag or call a chat channel together.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_MARKUP = str.maketrans({"<": "‹", ">": "›", "`": "'"})


@dataclass(frozen=True, slots=True)
class Failure:
    incident: Incident
    finding: Finding
    new: list[str]  # the subjects that the channel has not heard of
    first: bool  # it has not heard of the incident at all
    stalled_since: datetime | None = None


@dataclass(frozen=True, slots=True)
class Recovery:
    incident: Incident
    announced: bool  # the channel heard of the failure


def compose(failures: Sequence[Failure], recoveries: Sequence[Recovery], zone: tzinfo) -> tuple[str, str]:
    """A title and a body, with errors ahead of warnings."""
    failures = sorted(failures, key=lambda failure: failure.finding.severity != "error")
    headlines = {
        "failing": [failure.finding.rule for failure in failures if failure.first],
        "spreading": [failure.finding.rule for failure in failures if not failure.first],
        "recovered": list(dict.fromkeys(recovery.incident.rule for recovery in recoveries)),
    }
    title = "; ".join(f"{', '.join(rules)} {state}" for state, rules in headlines.items() if rules)
    items = [*(_failure(each, zone) for each in failures), *(_recovery(each, zone) for each in recoveries)]
    return f"Yardwatch: {title}", "\n\n".join("\n".join(lines) for lines in items)


def shortened(names: Sequence[str]) -> list[str]:
    """The first names, and how many of how many that is."""
    if len(names) <= MOST_NAMED:
        return list(names)
    rest = f"({MOST_NAMED} of {len(names):,} shown; `yardwatch check --format jsonl` lists them all)"
    return [*names[:MOST_NAMED], rest]


def _failure(failure: Failure, zone: tzinfo) -> list[str]:
    finding, new = failure.finding, set(failure.new)
    state = "failing" if failure.first else "has new offenders, and has been failing"
    lines = [
        f"{finding.severity.upper()} {finding.rule} {state} since {_local(failure.incident.opened_at, zone)}",
        _inert(finding.summary),
    ]
    if failure.stalled_since:
        lines.append(
            f"The crawler stopped after {_local(failure.stalled_since, zone)}. Is Dagster's daemon running? "
            "What else goes stale for this reason will not be sent."
        )
    # A listing's note is its source's key.
    named = [name for name in finding.offenders if name in new or finding.notes.get(name) in new]
    lines += _listed([f"{name}: {finding.notes[name]}" if name in finding.notes else name for name in named])
    return [*lines, f"Next: {finding.advice}"]


def _recovery(recovery: Recovery, zone: tzinfo) -> list[str]:
    incident = recovery.incident
    assert incident.closed_at
    span = f"from {_local(incident.opened_at, zone)} to {_local(incident.closed_at, zone)}"
    lines = [f"RECOVERED {incident.rule}, which failed {span}"]
    if not recovery.announced:
        lines += [f"Its alert could not be sent at the time. {_inert(incident.summary)}"]
        lines += _listed(incident.offenders)
    return lines


def _listed(names: Sequence[str]) -> list[str]:
    shown = shortened(names)
    return [f"- {_inert(name)}" for name in shown[:MOST_NAMED]] + shown[MOST_NAMED:]


def _inert(text: str) -> str:
    """Sites' words and addresses stay text, whatever the channel makes of markup."""
    text = _ACTIVE.sub(" ", text).translate(_MARKUP).replace("](", "] (")
    text = re.sub(r"@(?=everyone|here|channel|all\b)", "@ ", text)
    return text if len(text) <= LONGEST_LINE else f"{text[:LONGEST_LINE]}…"


def _local(moment: datetime, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M %Z}"
