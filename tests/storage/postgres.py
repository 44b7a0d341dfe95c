"""A private PostgreSQL, in a temporary folder and on a free loopback port."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import psycopg


def find_programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self, programs, folder):
        self.programs, self._folder = programs, folder
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=teem", "--encoding=UTF8")
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self.is_running = False

    def start(self):
        if not self.is_running:
            options = f"-h 127.0.0.1 -p {self._port} -k '' -F"
            self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")
        self.is_running = True

    def stop(self):
        if self.is_running:
            self._run("pg_ctl", "stop", "--wait", "--mode=fast")
        self.is_running = False

    def new_database(self):
        """In place of the last."""
        self.start()
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute("DROP DATABASE IF EXISTS world WITH (FORCE)")
            connection.execute("CREATE DATABASE world")
        return self._url("world")

    def _url(self, name):
        return f"postgresql://teem@127.0.0.1:{self._port}/{name}"

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata=data", *arguments]
        done = subprocess.run(
            command, cwd=self._folder, user=self._user, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def private_postgres(programs):
    with tempfile.TemporaryDirectory() as folder:  # only their owner can enter pytest's own
        server = Postgres(programs, folder)
        try:
            yield server
        finally:
            server.stop()
