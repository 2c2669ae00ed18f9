"""A schedule for each job, on by default."""

import dagster as dg
from cronsim import CronSim

from crawl_assets.cadence import timetable
from crawl_assets.defs.jobs import SCHEDULED
from resources.settings import Settings


def schedules() -> list[dg.ScheduleDefinition]:
    settings = Settings.from_env()
    return [
        dg.ScheduleDefinition(
            job=SCHEDULED[name],
            cron_schedule=cadence.cron,
            execution_timezone=settings.timezone.key,
            default_status=dg.DefaultScheduleStatus.RUNNING,
            description=f"{CronSim(cadence.cron, settings.clock.now()).explain()}, {settings.timezone.key} "
            f"time. {SCHEDULED[name].description} YARDWATCH_{name.upper()}_SCHEDULE changes when.",
        )
        for name, cadence in timetable(settings).jobs.items()
    ]
