"""A schedule for each job, on by default."""

import dagster as dg

from crawl_assets.cadence import timetable
from crawl_assets.defs.jobs import JOBS
from resources.settings import Settings


def schedules() -> list[dg.ScheduleDefinition]:
    settings = Settings.from_env()
    return [
        dg.ScheduleDefinition(
            job=JOBS[name],
            cron_schedule=cadence.cron,
            execution_timezone=settings.timezone.key,
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
        for name, cadence in timetable(settings).jobs.items()
    ]
