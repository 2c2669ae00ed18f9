"""The Celery app. A message is a shard's number in JSON: all else goes through the database."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode

from celery import Celery
from kombu.exceptions import OperationalError
from redis import RedisError

from resources.errors import BadInput, YardwatchError
from resources.settings import Settings

TASK = "yardwatch.shard"
QUEUE = "yardwatch"
ROLL_CALL_SECONDS = 1.0
TIMEOUT_SECONDS = 10

_TROUBLE = (OperationalError, RedisError, OSError)


class BrokerDown(YardwatchError):
    pass


class Broker:
    def __init__(self, settings: Settings) -> None:
        self.app: Any = Celery(QUEUE, broker=_verified(settings.broker_url or ""), set_as_current=False)
        self.app.conf.update(
            task_default_queue=QUEUE,
            accept_content=["json"],
            task_ignore_result=True,
            worker_log_format="%(message)s",
            worker_task_log_format="%(message)s",
            # Together these keep a busy worker from holding back a shard that an idle one could run.
            task_acks_late=True,
            worker_prefetch_multiplier=1,
            broker_connection_retry_on_startup=True,
            broker_connection_max_retries=None,
            broker_transport_options={
                "socket_connect_timeout": TIMEOUT_SECONDS,
                "socket_timeout": TIMEOUT_SECONDS,
            },
        )

    def check(self) -> None:
        with self._connection():
            pass

    def slots(self) -> int:
        """How many shards the workers that answer can run at once."""
        with self._connection() as connection:
            workers = self.app.control.inspect(timeout=ROLL_CALL_SECONDS, connection=connection).stats() or {}
        return sum(
            each["pool"]["max-concurrency"] for name, each in workers.items() if name.startswith(QUEUE)
        )

    def offer(self, shard_id: int) -> bool:
        """Whether the message went."""
        with suppress(BrokerDown), self._connection() as connection:
            self.app.send_task(TASK, [shard_id], connection=connection, retry=False)
            return True
        return False

    def close(self) -> None:
        self.app.close()

    @contextmanager
    def _connection(self) -> Iterator[Any]:
        try:
            with self.app.connection_for_write(transport_options={"max_retries": 0}) as connection:
                yield connection.ensure_connection(max_retries=0)
        except _TROUBLE as error:
            raise BrokerDown(f"The broker cannot be reached ({str(error).rstrip('.')}).") from None
        except (ValueError, TypeError):  # their words could quote the password
            raise BadInput("YARDWATCH_BROKER_URL has a port or an option that Redis cannot use.") from None


def _verified(url: str) -> str:
    """Unless its URL says otherwise, Celery would take any certificate from a rediss:// server."""
    if not url.startswith("rediss:"):
        return url
    address, _, query = url.partition("?")
    options = {"ssl_cert_reqs": "required", "ssl_check_hostname": "true", **dict(parse_qsl(query))}
    return f"{address}?{urlencode(options)}"
