"""A private PostgreSQL, in a temporary folder and on a free loopback port."""

import os
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import psycopg

from tests.serving import free_port


def find_programs():
    """Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self, programs, folder, is_durable):
        self.programs, self._folder, self._is_durable = programs, folder, is_durable
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self._run("initdb", "--no-sync", "--auth=trust", "--username=teem", "--encoding=UTF8")
        self._port, self.is_running = free_port(), False

    def start(self):
        if not self.is_running:
            options = f"-h 127.0.0.1 -p {self._port} -k '' {'' if self._is_durable else '-F'}"
            self._run("pg_ctl", "start", "--wait", "--log=log", f"--options={options}")
        self.is_running = True

    def stop(self):
        if self.is_running:
            self._run("pg_ctl", "stop", "--wait", "--mode=fast")
        self.is_running = False

    def processes(self):
        first = psutil.Process(int(self._pid_file.read_text().split()[0]))
        return [first, *first.children()]

    def send_signal(self, number):
        """To all its processes."""
        for each in self.processes():
            with suppress(psutil.NoSuchProcess):
                each.send_signal(number)

    def kill(self):
        self.send_signal(signal.SIGSTOP)  # so that it starts no more
        processes = self.processes()
        self.send_signal(signal.SIGKILL)
        while any(map(_is_alive, processes)):
            time.sleep(0.01)
        self._pid_file.unlink()  # it would take a zombie for a server
        self.is_running = False

    @property
    def _pid_file(self):
        return Path(self._folder, "data", "postmaster.pid")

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


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def private_postgres(programs, is_durable=False):
    with tempfile.TemporaryDirectory() as folder:  # only their owner can enter pytest's own
        server = Postgres(programs, folder, is_durable)
        try:
            yield server
        finally:
            server.stop()
