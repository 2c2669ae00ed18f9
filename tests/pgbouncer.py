"""A throwaway PgBouncer on loopback, in front of a test's database."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import make_url

from tests.missing import skip_without
from tests.webserver import free_port


@contextmanager
def running_pgbouncer(url, **options):
    """Gives the URL of the same database through it."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if not program:
        skip_without("PgBouncer")
    direct, port = make_url(url), free_port()
    options = {
        "listen_addr": "127.0.0.1",
        "listen_port": port,
        "unix_socket_dir": "",
        "auth_type": "any",
    } | options
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "pgbouncer.ini").write_text(
            f"[databases]\n{direct.database} = host=127.0.0.1 port={direct.port} user=postgres\n[pgbouncer]\n"
            + "".join(f"{name} = {value}\n" for name, value in options.items())
        )
        user = "nobody" if os.geteuid() == 0 else None
        with subprocess.Popen([program, "-q", "pgbouncer.ini"], cwd=folder, user=user) as process:
            try:
                while process.poll() is None and not _is_listening(port):
                    time.sleep(0.02)
                yield direct.set(port=port).render_as_string()
            finally:
                process.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
