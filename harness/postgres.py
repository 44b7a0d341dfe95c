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

from harness.ports import free_port


def find_programs():
    """Return the folder of PostgreSQL's programs, or None. Debian keeps them off the PATH."""
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    return found and Path(found).resolve().parent


class Postgres:
    def __init__(self, programs, folder, is_durable, primary=None):
        """Create a new server, or with `primary`, start a streaming replica of that one."""
        self.programs, self._folder, self._is_durable = programs, folder, is_durable
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        if self._user:
            shutil.chown(folder, self._user)
        self.port, self.is_running = free_port(), False
        if primary:
            self.follow(primary)
        else:
            self._run("initdb", "--no-sync", "--auth=trust", "--username=teem", "--encoding=UTF8")

    def follow(self, primary):
        """Discard this server's data, and start it as a replica of `primary`."""
        shutil.rmtree(Path(self._folder, "data"), ignore_errors=True)
        source = f"--dbname={primary.url('postgres')}"
        self._run(
            "pg_basebackup", source, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"
        )
        self.start()

    def catch_up_with(self, primary):
        ((written,),) = primary.rows("SELECT pg_current_wal_flush_lsn()::text")
        self._wait_for(f"SELECT pg_last_wal_replay_lsn() >= '{written}'")

    def fall_behind(self):
        """Stop receiving changes from the primary."""
        self.set("primary_conninfo", "")
        self._wait_for("SELECT count(*) = 0 FROM pg_stat_wal_receiver")

    def promote(self):
        self.rows("SELECT pg_promote(wait => false)")
        self._wait_for("SELECT NOT pg_is_in_recovery()")

    def set(self, name, value):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute("SET default_transaction_read_only = off")
            connection.execute(f"ALTER SYSTEM SET {name} = '{value}'")
            connection.execute("SELECT pg_reload_conf()")
        self._wait_for(f"SELECT current_setting('{name}') = '{value}'")

    def rows(self, query):
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            return connection.execute(query).fetchall()

    def _wait_for(self, query):
        until = time.monotonic() + 60
        while self.rows(query) != [(True,)]:
            assert time.monotonic() < until, query
            time.sleep(0.01)

    def start(self):
        if not self.is_running:
            options = f"-h 127.0.0.1 -p {self.port} -k '' {'' if self._is_durable else '-F'}"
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
        """Send a signal to all of the server's processes."""
        for each in self.processes():
            with suppress(psutil.NoSuchProcess):
                each.send_signal(number)

    def kill(self):
        self.send_signal(signal.SIGSTOP)  # so that it forks no more children
        processes = self.processes()
        self.send_signal(signal.SIGKILL)
        while any(map(_is_alive, processes)):
            time.sleep(0.01)
        self._pid_file.unlink()  # or a restart would mistake the zombie for a live server
        self.is_running = False

    @property
    def _pid_file(self):
        return Path(self._folder, "data", "postmaster.pid")

    def new_database(self, options=""):
        """Replace the database `world` with an empty one, and return its URL."""
        self.start()
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute("DROP DATABASE IF EXISTS world WITH (FORCE)")
            connection.execute(f"CREATE DATABASE world {options}")
        return self.url("world")

    def url(self, name, *others):
        hosts = ",".join(f"127.0.0.1:{each.port}" for each in (self, *others))
        return f"postgresql://teem@{hosts}/{name}"

    def _run(self, program, *arguments):
        command = [self.programs / program, "--pgdata=data", *arguments]
        done = subprocess.run(
            command, cwd=self._folder, user=self._user, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr


class Pair:
    """A primary and its streaming replica, which change places at each failover."""

    def __init__(self, primary, replica):
        self.primary, self.replica = primary, replica
        self.db = primary.url("world", replica)

    def make_synchronous(self):
        """Make replication synchronous until the next failover."""
        self.primary.set("synchronous_standby_names", "*")
        self.primary._wait_for("SELECT sync_state = 'sync' FROM pg_stat_replication")

    def stop_replicating(self):
        """Cut the replica off, so that the failover loses every commit from now on."""
        self.replica.catch_up_with(self.primary)
        self.replica.fall_behind()

    def fail_over(self, seconds=0):
        self.primary.kill()
        time.sleep(seconds)
        self.replica.promote()
        self.primary, self.replica = self.replica, self.primary

    def rebuild_replica(self):
        self.replica.follow(self.primary)


@contextmanager
def replicated(primary):
    """Yield a `Pair` of `primary` and a new replica. Afterwards, `primary` is a primary again."""
    with private_postgres(primary.programs, primary._is_durable, primary) as replica:
        try:
            yield Pair(primary, replica)
        finally:
            primary.start()
            if primary.rows("SELECT pg_is_in_recovery()") == [(True,)]:
                primary.promote()
            primary.set("synchronous_standby_names", "")


def _is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def private_postgres(programs, is_durable=False, primary=None):
    with tempfile.TemporaryDirectory() as folder:  # pytest's folders admit only their owner
        server = Postgres(programs, folder, is_durable, primary)
        try:
            yield server
        finally:
            server.stop()
