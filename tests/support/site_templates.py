"""Migrating takes seconds, so most sites in tests start from a copy of one migrated database."""

import atexit
import os
import shutil
import tempfile
from functools import cache
from pathlib import Path

import psycopg

from tests.support.site import Site


def find_suite_postgres():
    on_postgres = os.environ.get("TEST_DATABASE") == "postgresql"
    return os.environ["TEST_POSTGRES_URL"] if on_postgres else None


def make_migrated_site(folder, postgres_url=None):
    template, site = _migrate_once(postgres_url), Site(folder, postgres_url)
    if postgres_url:
        source, name = (item.database_url.rpartition("/")[2] for item in (template, site))
        with psycopg.connect(postgres_url, autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {name}")
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {source}")
    else:
        shutil.copytree(template.home, site.home, ignore=shutil.ignore_patterns("secret_key"))
    return site


@cache
def _migrate_once(postgres_url):
    site = Site(Path(tempfile.mkdtemp(prefix="slopewise-template-")), postgres_url)
    atexit.register(shutil.rmtree, site.folder)
    atexit.register(site.close)
    result = site.run("migrate")
    assert result.returncode == 0, result.stderr
    return site
