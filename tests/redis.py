"""A throwaway Redis server on loopback."""

import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from importlib.util import find_spec

from tests.missing import skip_without
from tests.webserver import free_port


@contextmanager
def running_redis(tls=None):
    """Gives its URL. `tls` is the paths of a certificate and its key."""
    if not (shutil.which("redis-server") and find_spec("celery") and find_spec("redis")):
        skip_without("Redis or the celery extra")
    port = free_port()
    command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    if tls:
        command += ["--port", "0", "--tls-port", str(port), "--tls-auth-clients", "no"]
        command += ["--tls-cert-file", tls[0], "--tls-key-file", tls[1]]
    with (
        tempfile.TemporaryDirectory() as folder,
        subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            assert any("Ready to accept connections" in line for line in server.stdout)
            yield f"{'rediss' if tls else 'redis'}://127.0.0.1:{port}/0"
        finally:
            server.kill()
