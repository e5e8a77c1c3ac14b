"""On SQLite, 0.1.0 stored an address that had grown past its column when it was lower-cased."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from django.contrib.auth.hashers import make_password

from accounts.models import Learner
from tests.accounts.people import PASSWORD, log_in
from tests.support.needs import need_variable
from tests.support.site import Site

TYPED = "İ" * 200 + "@x.example"


@pytest.mark.parametrize("way", ["migrated", "restored to PostgreSQL"])
def test_such_an_address_is_brought_back_to_the_length_that_was_typed(tmp_path, way):
    release = Path(__file__).parent / "0.1.0"
    is_migrated = way == "migrated"
    site = Site(tmp_path, None if is_migrated else need_variable("TEST_POSTGRES_URL", "PostgreSQL"))
    try:
        if is_migrated:
            site.home.mkdir()
            stored = gzip.decompress((release / "site.sqlite3.gz").read_bytes())
            (site.home / "slopewise.sqlite3").write_bytes(stored)
            with closing(sqlite3.connect(site.home / "slopewise.sqlite3")) as database, database:
                for table, column in (("accounts_learner", "email"), ("mailing_letter", '"to"')):
                    sql = f"UPDATE {table} SET {column} = ? WHERE {column} = 'learner@example.com'"
                    database.execute(sql, [TYPED.lower()])
            result = site.run("migrate")
        else:
            text = gzip.decompress((release / "backup.gz").read_bytes()).decode()
            text = text.replace('"learner@example.com"', json.dumps(TYPED.lower()))
            (tmp_path / "backup.gz").write_bytes(gzip.compress(text.encode()))
            result = site.run("restore", "backup.gz")
        assert result.returncode == 0, result.stderr
        assert (TYPED,) in site.query("SELECT email FROM accounts_learner")
        assert (TYPED,) in site.query('SELECT "to" FROM mailing_letter')
    finally:
        site.close()


def test_its_owner_still_logs_in_with_what_they_typed(anyone):
    Learner.objects.bulk_create([Learner(email=TYPED, password=make_password(PASSWORD))])
    assert log_in(TYPED).get("me/")["email"] == TYPED
