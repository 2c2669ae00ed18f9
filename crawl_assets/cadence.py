"""Every period, budget, deadline and slack. A deadline is a period plus slack, never a bare number."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from itertools import pairwise, takewhile
from zoneinfo import ZoneInfo

from cronsim import CronSim, CronSimError

from resources.errors import BadInput
from resources.settings import Settings

_NOTHING = timedelta(0)
_UNITS = {"d": "days", "h": "hours", "m": "minutes"}
_AMOUNT = r"(\d{1,5}(?:\.\d+)?)\s*(d(?:ays?)?|h(?:ours?)?|m(?:in(?:utes?)?)?)\s*"
# The days of the month and of the week that Dagster's reading of cron and ours agree on.
_PLAIN_DAYS = re.compile(r"[^W ]+ \*|\* \d#\d|(?!\*/)[^W ]+ [^/#L]+")


def hours(count: float) -> timedelta:
    return timedelta(hours=count)


def spelled(length: timedelta) -> str:
    """Such as "30 min", "12 h" or "2 d 16 h"."""
    minutes = round(length / timedelta(minutes=1))
    days = minutes // 1440 if length.days >= 2 else 0
    parts = zip((days, *divmod(minutes - days * 1440, 60)), ("d", "h", "min"), strict=True)
    return " ".join(f"{count} {unit}" for count, unit in parts if count) or "0 h"


@dataclass(frozen=True)
class Deadline:
    """How long something may wait before it is late: what the schedule allows, and then some."""

    period: timedelta
    slack: timedelta
    after: timedelta = _NOTHING  # the age at which the job takes the work up

    def __post_init__(self) -> None:
        if self.slack <= _NOTHING:
            raise ValueError("A deadline with no slack rings for a schedule that is doing what it says.")

    @property
    def limit(self) -> timedelta:
        return self.after + self.period + self.slack

    def __str__(self) -> str:
        return " + ".join(spelled(part) for part in (self.after, self.period, self.slack) if part)


@dataclass(frozen=True)
class Cadence:
    cron: str
    budget: timedelta | None = None
    slack: timedelta | None = None

    @cached_property
    def period(self) -> timedelta:
        """The longest gap between two runs, by the clock on the wall. The slack covers a change of clocks."""
        minute, hour, day, month, weekday = self.cron.split()
        times = _ticks(f"{minute} {hour} * * *", days=1)
        # A weekly pattern shows itself in two weeks, and any other within the calendar's 28-year cycle.
        weekly = day == month == "*" and not {"#", "L"} & set(weekday.upper())
        dates = _ticks(f"0 0 {day} {month} {weekday}", days=15 if weekly else 29 * 366)
        overnight = max(later - earlier for earlier, later in pairwise(dates)) - (times[-1] - times[0])
        return max([overnight, *(later - earlier for earlier, later in pairwise(times))])

    def deadline(self, *, after: timedelta = _NOTHING) -> Deadline:
        """For work that this job takes up once it is `after` old."""
        return Deadline(self.period, self.slack or _NOTHING, after)

    def budget_to_resume(self, since_start: timedelta) -> timedelta:
        """What is left of a dead pass's budget: a whole new one could run past the slack."""
        assert self.budget and self.slack
        if since_start >= self.slack:  # it is late already, so it may as well do all its work
            return self.budget
        return max(self.budget - since_start, min(self.budget / 4, (self.slack - since_start) / 2))


# Late at 15 h: a pass may take its whole budget, on the night that the clocks go back.
DEEP = Cadence("0 10,22 * * *", budget=hours(2), slack=hours(3))
# Over by ten to, so a deep pass never waits for it. Its slack covers the turns that it skips during one.
ROTATION = Cadence("20 * * * *", budget=hours(0.5), slack=hours(6))
LAPSE = Cadence("55 2,8,14,20 * * *", slack=hours(18))  # late at 15 d: three missed runs
BOARDS = Cadence("25 0,12 * * *", slack=hours(3))  # stale at 15 h: a long pass may delay a refresh
HEALTH = Cadence("*/15 * * * *")
CADENCES = {"deep": DEEP, "rotation": ROTATION, "lapse": LAPSE, "boards": BOARDS, "health": HEALTH}

ROTATION_TURNS = 24  # a rotation re-reads this fraction of a dealer's pages
REREAD_AFTER = hours(23)
FRESH_READ_AFTER = timedelta(days=6)  # without validators; the rotation comes round within a day of that
DELISTED_PAGE_WATCHED_FOR = timedelta(days=3)  # at each pass, while the index still names it
SOLD_PAGE_REREAD_AFTER = timedelta(days=7)
GONE_FOR = hours(24)  # how long a page must look gone to outweigh an index that names it
DOUBT_PATIENCE = hours(48)  # after which a car in doubt is no longer offered to buyers
FLAP_WINDOW = hours(48)
LAPSE_AFTER = timedelta(days=14)
HOLD_AT_LEAST = hours(6)
SECOND_READING_AFTER = hours(6)
MASS_DELISTING_WINDOW = hours(24)
MOVE_PATIENCE = hours(24)  # how long a car at a new URL waits for its old URL to answer
REMIND_AFTER = hours(24)


@dataclass(frozen=True)
class Timetable:
    """The schedules and deadlines in force."""

    jobs: Mapping[str, Cadence]

    @property
    def deep_deadline(self) -> Deadline:
        return self.jobs["deep"].deadline()

    @property
    def hold_deadline(self) -> Deadline:
        return self.jobs["deep"].deadline(after=HOLD_AT_LEAST)

    @property
    def page_deadline(self) -> Deadline:
        rotation = self.jobs["rotation"].deadline()
        return replace(rotation, period=REREAD_AFTER + rotation.period)

    @property
    def marketplace_deadline(self) -> Deadline:
        return self.jobs["lapse"].deadline(after=LAPSE_AFTER)

    @property
    def board_deadline(self) -> Deadline:
        return self.jobs["boards"].deadline()

    def delays(self, job: str) -> dict[str, timedelta]:
        """What may hold a run's work back although nothing is wrong."""
        skipped = self.jobs["deep"].budget if job == "rotation" else None
        delays = {"its budget": self.jobs[job].budget, "a deep pass that it gives way to": skipped}
        return {cause: length for cause, length in delays.items() if length}


def timetable(settings: Settings) -> Timetable:
    """The usual cadences with the operator's changes. Refuses any that would ring with nothing wrong."""
    return _timetable(settings.timing, settings.timezone, settings.clock.now().year)


@cache
def _timetable(timing: tuple[tuple[str, str], ...], zone: ZoneInfo, year: int) -> Timetable:
    known = {
        f"YARDWATCH_{job}_{word}".upper(): (job, field)
        for job, usual in CADENCES.items()
        for word, field in (("schedule", "cron"), ("budget", "budget"), ("slack", "slack"))
        if getattr(usual, field)
    }
    jobs = dict(CADENCES)
    for variable, text in timing:
        if variable not in known:
            raise BadInput(f"{variable} is not a setting. Those for timing are {', '.join(known)}.")
        job, field = known[variable]
        value = _cron(variable, text) if field == "cron" else parse_length(variable, text)
        if field == "budget" and not value:
            raise BadInput(f"{variable} must be more than nothing.")
        jobs[job] = replace(jobs[job], **{field: value})  # type: ignore[arg-type]
    table = Timetable(jobs)
    for job in jobs:
        _require_room(table, job, zone, year)
    return table


def parse_length(name: str, text: str) -> timedelta:
    if text != "0" and not re.fullmatch(f"(?:{_AMOUNT})+", text.lower()):
        raise BadInput(f"{name} must be a length of time, such as 45m, 3h or 1d12h.")
    amounts = re.findall(_AMOUNT, text.lower())
    return sum((timedelta(**{_UNITS[unit[0]]: float(count)}) for count, unit in amounts), _NOTHING)


def _cron(variable: str, text: str) -> str:
    cron = " ".join(text.split())
    try:
        _ = Cadence(cron).period
    except (CronSimError, ValueError) as error:
        reason = f" ({str(error).lower()})" if isinstance(error, CronSimError) else ""
        raise BadInput(
            f'{variable} must be a five-field cron schedule that recurs, such as "{DEEP.cron}"{reason}.'
        ) from None
    _, _, day, _, weekday = cron.upper().split()
    if not _PLAIN_DAYS.fullmatch(f"{day} {weekday}"):
        raise BadInput(
            f'{variable} names its days in a way that schedulers read differently. List them, as in "1,3,5".'
        )
    return cron


def _require_room(table: Timetable, job: str, zone: ZoneInfo, year: int) -> None:
    cadence, variable = table.jobs[job], f"YARDWATCH_{job.upper()}_SLACK"
    if cadence.slack is None:
        return
    deadline = f"{spelled(cadence.period)} + {spelled(cadence.slack)}"
    if not cadence.slack:
        raise BadInput(
            f"{variable} leaves no slack. Runs of {job} are up to {spelled(cadence.period)} apart, "
            f"so a deadline of {deadline} would ring for a schedule that is doing what it says."
        )
    delays = table.delays(job)
    work, change = sum(delays.values(), _NOTHING), _change_of_clocks(zone, year)
    if max(work, change) >= cadence.slack or work + change > cadence.slack:
        delays |= {f"daylight saving in {zone.key}": change} if change else {}
        terms = " + ".join(f"{spelled(length)} ({cause})" for cause, length in delays.items())
        raise BadInput(
            f"The {job} job does not fit inside its slack: {spelled(cadence.period)} between runs + {terms} "
            f"= {spelled(cadence.period + work + change)}, against a deadline of {deadline} "
            f"= {spelled(cadence.period + cadence.slack)}. Raise {variable} above {spelled(work + change)}."
        )


def _change_of_clocks(zone: ZoneInfo, year: int) -> timedelta:
    weeks = (datetime(year, 1, 1, tzinfo=zone) + timedelta(weeks=week) for week in range(53))
    offsets = {week.utcoffset() or _NOTHING for week in weeks}
    return max(offsets) - min(offsets)


def _ticks(cron: str, days: int) -> list[datetime]:
    start = datetime(2001, 1, 1, tzinfo=UTC)
    end = start + timedelta(days=days)
    return list(takewhile(lambda tick: tick < end, CronSim(cron, start - timedelta(seconds=1))))
