"""Shards on other machines. Nothing here is imported unless YARDWATCH_BROKER_URL is set."""

import re
from importlib.util import find_spec

from resources.database import database_url
from resources.errors import BadInput
from resources.settings import Settings

_REDIS_URL = re.compile(r"rediss?://([^/?#\s]*@)?([\w.-]+|\[[\w:.]+\])(:\d{1,5})?(/\d*)?(\?\S*)?")


def check_setup(settings: Settings) -> None:
    if not _REDIS_URL.fullmatch(settings.broker_url or ""):
        raise BadInput("Workers need YARDWATCH_BROKER_URL, which must look like redis://host:6379/0.")
    if database_url(settings).get_backend_name() == "sqlite":
        raise BadInput("YARDWATCH_BROKER_URL needs a Postgres YARDWATCH_DATABASE_URL: workers share no disk.")
    if not (find_spec("dagster_celery") and find_spec("redis")):
        raise BadInput("YARDWATCH_BROKER_URL needs the celery extra: install yardwatch[celery].")
