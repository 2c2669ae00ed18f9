"""What one channel has yet to hear."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from crawl_assets.cadence import REMIND_AFTER
from crawl_assets.integrity.findings import Finding
from crawl_assets.integrity.incidents import Incident, Told


@dataclass(frozen=True, slots=True)
class Item:
    incident: Incident
    told: Told
    causes: set[str]  # those to speak of


@dataclass
class News:
    channel: str
    alerts: list[Item] = field(default_factory=list)  # opened, or grown
    reminders: list[Item] = field(default_factory=list)
    recoveries: list[Item] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.alerts or self.reminders or self.recoveries)

    def mark_delivered(self, now: datetime) -> None:
        for item in (*self.alerts, *self.reminders):
            told = item.told
            told.at, told.owed = now, []
            told.known = sorted(item.incident.audible.union(told.known))
        for item in self.recoveries:
            del item.incident.told[self.channel]


def gather_news(
    channel: str, incidents: Sequence[Incident], findings: Mapping[str, Finding], now: datetime
) -> News:
    """Marks what is new as owed, so that it is told even if it has passed before a message gets through."""
    news, errors = News(channel), []
    for incident in incidents:
        told = incident.told.get(channel, Told())
        if incident.closed_at:
            if channel in incident.told:
                news.recoveries.append(Item(incident, told, set(told.owed)))
            continue
        # A cause that has recovered, or been muted, is news again when it next rings.
        told.known = sorted((incident.causes.keys() - incident.silenced).intersection(told.known))
        if new := incident.audible.difference(told.known).union(told.owed) - incident.silenced:
            told.owed = sorted(new)
            incident.told[channel] = told
            news.alerts.append(Item(incident, told, new))
        elif any(findings[rule].severity == "error" for rule in incident.ringing):
            errors.append(Item(incident, told, incident.audible))
    # All together, so that several errors are still one reminder a day.
    if any(item.told.at and abs(now - item.told.at) >= REMIND_AFTER for item in errors):
        news.reminders = errors
    return news


def pass_on_undelivered(incidents: Sequence[Incident], channels: Collection[str]) -> None:
    """A broken URL is mended by changing it, which makes it another channel. What it missed is still owed."""
    for incident in incidents:
        if not incident.closed_at or not channels:
            continue
        for former in [each for each, told in incident.told.items() if told.owed and each not in channels]:
            owed = incident.told.pop(former).owed
            for channel in channels:
                incident.told.setdefault(channel, Told(owed=owed))
