"""A schedule for each job, on by default."""

import dagster as dg

from crawl_assets.cadence import CADENCES
from crawl_assets.defs.jobs import JOBS
from resources.settings import Settings


def schedules() -> list[dg.ScheduleDefinition]:
    timezone = Settings.from_env().timezone.key
    return [
        dg.ScheduleDefinition(
            job=JOBS[name],
            cron_schedule=cadence.cron,
            execution_timezone=timezone,
            default_status=dg.DefaultScheduleStatus.RUNNING,
        )
        for name, cadence in CADENCES.items()
    ]
