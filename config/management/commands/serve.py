import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandError

from accounts.services import create_first_admin
from authoring.bundled import load_bundled_courses
from common.database import prepare_database
from config.serving.server import Server, claim_address


class Command(BaseCommand):
    help = "Migrate the database, then serve the site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--workers", type=int, default=1, help="number of web processes")
        parser.add_argument(
            "--demo", action="store_true", help="load the bundled courses into an empty database"
        )

    def handle(self, *, host: str, port: int, workers: int, demo: bool, **options: Any) -> None:
        try:
            address, port = claim_address(host, port)
        except (OSError, OverflowError) as error:
            raise CommandError(
                f"Can't listen on {host}:{port}: {error}. "
                "Choose another with --host and --port, or `make run PORT=8001`."
            ) from error
        prepare_database()
        if demo and (count := load_bundled_courses()):
            self._say(f"Loaded {count} bundled lessons.")
        if login := create_first_admin():
            self._say(f"Admin login (shown only now): {login.email}  password: {login.password}")

        shown_host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
        if ":" in shown_host:
            shown_host = f"[{shown_host}]"
        if not os.environ.get("ALLOWED_HOSTS"):
            # The address that we print has to work. Workers that aren't forked read the variable.
            settings.ALLOWED_HOSTS.append(shown_host)
            os.environ["ALLOWED_HOSTS"] = ",".join(settings.ALLOWED_HOSTS)
        url = f"http://{shown_host}:{port}"
        if not os.environ.get("SITE_URL"):
            settings.SITE_URL = os.environ["SITE_URL"] = url
        Server(address, port, workers, on_ready=lambda: self._announce(url)).serve()

    def _announce(self, url: str) -> None:
        self._say(
            f"Slopewise is serving {url}/ (Ctrl-C stops it)\n"
            f"  Lessons   {url}/\n"
            f"  API docs  {url}/api/v1/docs/\n"
            f"  Admin     {url}/admin/\n"
            f"  Data      {settings.SLOPEWISE_HOME}"
        )

    def _say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()
