"""A throwaway Postgres server on loopback."""

import os
import shutil
import subprocess
import tempfile
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import psycopg2

from tests.missing import skip_without
from tests.webserver import free_port


@dataclass
class Server:
    port: int

    def create_database(self, name, template="template1"):
        with closing(psycopg2.connect(host="127.0.0.1", port=self.port, user="postgres")) as connection:
            connection.autocommit = True
            connection.cursor().execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"


def _programs():
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"), reverse=True), shutil.which("initdb")]
    if not found[0]:
        skip_without("Postgres")
    return Path(found[0]).parent


@contextmanager
def running_postgres():
    programs, port = _programs(), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, capture_output=True)

        call("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off -c timezone=America/Denver"
        call("pg_ctl", "-o", options, "-l", f"{folder}/log", "-w", "start")
        try:
            yield Server(port)
        finally:
            call("pg_ctl", "-m", "immediate", "stop")
