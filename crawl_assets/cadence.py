"""Every period, budget, deadline and slack. A deadline is a period plus slack, never a bare number."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import cached_property
from itertools import islice, pairwise

from cronsim import CronSim

from resources.settings import Settings


def hours(count: float) -> timedelta:
    return timedelta(hours=count)


@dataclass(frozen=True)
class Deadline:
    """How long something may wait before it is late: what the schedule allows, and then some."""

    allowed: timedelta
    slack: timedelta

    def __post_init__(self) -> None:
        if self.slack <= timedelta(0):
            raise ValueError("A deadline with no slack rings for a schedule that is doing what it says.")

    @property
    def limit(self) -> timedelta:
        return self.allowed + self.slack


@dataclass(frozen=True)
class Cadence:
    cron: str
    budget: timedelta | None = None

    @cached_property
    def period(self) -> timedelta:
        """The longest gap between two runs."""
        ticks = islice(CronSim(self.cron, datetime(2001, 1, 1, tzinfo=UTC)), 32)
        return max(later - earlier for earlier, later in pairwise(ticks))

    def deadline(self, *, slack: timedelta, after: timedelta = timedelta(0)) -> Deadline:
        """For work that this job takes up once it is `after` old."""
        return Deadline(after + self.period, slack)


DEEP = Cadence("0 10,22 * * *", budget=hours(2))
ROTATION = Cadence("20 * * * *", budget=hours(0.5))  # over by ten to, so a deep pass never waits for it
LAPSE = Cadence("55 2,8,14,20 * * *")
BOARDS = Cadence("25 0,12 * * *")
HEALTH = Cadence("*/15 * * * *")
CADENCES = {"deep": DEEP, "rotation": ROTATION, "lapse": LAPSE, "boards": BOARDS, "health": HEALTH}

ROTATION_TURNS = 24  # a rotation re-reads this fraction of a dealer's pages
REREAD_AFTER = hours(23)
SOLD_PAGE_REREAD_AFTER = timedelta(days=7)
LAPSE_AFTER = timedelta(days=14)
HOLD_AT_LEAST = hours(6)
SECOND_READING_AFTER = hours(6)
MASS_DELISTING_WINDOW = hours(24)
MOVE_PATIENCE = hours(24)  # how long a car at a new URL waits for its old URL to answer

DEEP_DEADLINE = DEEP.deadline(slack=hours(3))  # 15 h: a pass may take its whole budget
BOARD_DEADLINE = BOARDS.deadline(slack=hours(3))  # 15 h: a long pass may delay a refresh
PAGE_DEADLINE = ROTATION.deadline(after=REREAD_AFTER, slack=hours(6))  # 30 h: rotations yield to a pass
MARKETPLACE_DEADLINE = LAPSE.deadline(after=LAPSE_AFTER, slack=hours(18))  # 15 d: three missed lapses
HOLD_DEADLINE = DEEP.deadline(after=HOLD_AT_LEAST, slack=hours(3))  # 21 h: the next pass after the wait


@dataclass(frozen=True)
class Timetable:
    """The schedules and deadlines in force."""

    jobs: dict[str, Cadence]
    deep_deadline: Deadline
    board_deadline: Deadline


def timetable(settings: Settings) -> Timetable:
    return Timetable(CADENCES, DEEP_DEADLINE, BOARD_DEADLINE)
