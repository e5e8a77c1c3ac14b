"""A real site: its own processes, data folder and database."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import time
import uuid
from contextlib import closing, suppress
from pathlib import Path

import psycopg
import requests

from tests.support.ports import find_free_port

REPOSITORY = Path(__file__).parents[2]


def wait_for(check, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.1)
    return result


class Site:
    def __init__(self, folder, postgres_url=None, copy_of="template1"):
        self.folder = folder
        self.home = folder / "home"
        self.command = [sys.executable, str(REPOSITORY / "manage.py")]
        self.processes = []
        self.timeout = 60
        self.environment = {**os.environ, "SLOPEWISE_HOME": str(self.home)}
        # Otherwise NumPy starts a thread for each core, and each spins for a while.
        self.environment["OPENBLAS_NUM_THREADS"] = "1"
        self.environment.pop("DJANGO_SETTINGS_MODULE", None)
        self.database_url = None
        if postgres_url:
            name = f"site_{uuid.uuid4().hex}"
            with psycopg.connect(postgres_url, autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of}")
            self.database_url = f"{postgres_url.rpartition('/')[0]}/{name}"
            self.environment["DATABASE_URL"] = self.database_url
        self._postgres_url = postgres_url

    def hurry(self):
        """Run the jobs more often, and hash passwords cheaply, in what is started from now on."""
        self.environment["DJANGO_SETTINGS_MODULE"] = "tests.hurried_settings"
        self.environment["PYTHONPATH"] = str(REPOSITORY)

    def run(self, *arguments):
        command = [*self.command, *map(str, arguments)]
        return subprocess.run(
            command,
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            timeout=180,
        )

    def start(self, *arguments):
        log = self.folder / f"{len(self.processes)}.log"
        with log.open("w") as output:
            process = subprocess.Popen(
                [*self.command, *arguments],
                env=self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                # A test run in the background would otherwise hand down an ignored Ctrl-C.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        process.log = log
        self.processes.append(process)
        return process

    def serve(self, *arguments):
        port = str(find_free_port())
        return self.wait_until_serving(self.start("serve", "--port", port, *arguments))

    def wait_until_serving(self, process, seconds=180):
        def find_address():
            assert process.poll() is None, process.log.read_text()
            return re.search(r"serving (http://\S+)/", process.log.read_text())

        self.url = wait_for(find_address, seconds)[1]
        if login := re.search(r"Admin login.*: (\S+) +password: (\S+)", process.log.read_text()):
            self.admin_login = login.groups()
        return process

    def call(self, path, body=None, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        method = "GET" if body is None else "POST"
        url = f"{self.url}/api/v1/{path}"
        return requests.request(method, url, json=body, headers=headers, timeout=self.timeout)

    def guest(self):
        return self.call("guests/", {}).json()["token"]

    def query(self, sql):
        if self.database_url:
            connection = psycopg.connect(self.database_url)
        else:
            connection = sqlite3.connect(self.home / "slopewise.sqlite3", timeout=30)
        with closing(connection), connection:
            return connection.execute(sql).fetchall()

    def kill(self):
        for process in self.processes:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        self.processes.clear()

    def close(self):
        self.kill()
        if self._postgres_url:
            with psycopg.connect(self._postgres_url, autocommit=True) as connection:
                connection.execute(f"DROP DATABASE {self.database_url.rpartition('/')[2]} (FORCE)")


def list_children(process):
    tasks = Path(f"/proc/{process.pid}/task").glob("*/children")
    return [int(child) for task in tasks for child in task.read_text().split()]


def is_group_gone(process):
    try:
        os.killpg(process.pid, 0)
    except ProcessLookupError:
        return True
    return False
