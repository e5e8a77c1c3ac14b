"""What each release stored still opens, whole. A folder beside this file holds one release's work.

`make.py` in it made a site with every table in use, and `record.json` has what its API replied.
"""

import gzip
import json
import subprocess
from pathlib import Path

import pytest

from tests.support.needs import need_program, need_variable
from tests.support.site import REPOSITORY, Site

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/record.json"))
# These hold only what the site works out for itself, so an upgrade may empty or rename them.
DERIVED = ("courses_edition", "insight_", "operations_", "practice_")


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture(params=["migrated", "restored to SQLite", "restored to PostgreSQL"])
def upgraded(request, release, tmp_path):
    on_postgres = request.param.endswith("PostgreSQL")
    site = Site(tmp_path, need_variable("TEST_POSTGRES_URL", "PostgreSQL") if on_postgres else None)
    site.environment |= {"SECRET_KEY": "upgrade-test", "PYTHONPATH": str(REPOSITORY)}
    if request.param == "migrated":
        site.home.mkdir()
        stored = gzip.decompress((release / "site.sqlite3.gz").read_bytes())
        (site.home / "slopewise.sqlite3").write_bytes(stored)
        result = site.run("migrate")
    else:
        result = site.run("restore", release / "backup.gz")
    assert result.returncode == 0, result.stderr
    yield site
    site.close()


def test_a_released_site_keeps_its_rows_and_gives_the_same_replies(upgraded, release):
    record = json.loads((release / "record.json").read_text())
    for table, count in record["counts"].items():
        if not table.startswith(DERIVED):
            assert upgraded.query(f"SELECT count(*) FROM {table}")[0][0] >= count, table
    script = f"from tests.upgrades.checks import check_site; check_site({str(release)!r})"
    result = upgraded.run("shell", "-v", "0", "-c", script)
    assert result.returncode == 0, result.stderr


def test_a_released_course_folder_and_readme_still_work(library_site, release):
    site = library_site
    site.serve()
    result = site.run("import_course", release / "course")
    assert result.returncode == 0, result.stderr
    assert len(site.call("lessons/T.2/").json()["questions"]) == 7

    script = (release / "readme-calls.sh").read_text().replace("http://127.0.0.1:8000", site.url)
    need_program("curl")
    calls = subprocess.run(["sh", "-euc", script], capture_output=True, text=True, timeout=60)
    assert calls.returncode == 0, calls.stderr
    assert '"about:blank"' not in calls.stdout
    assert '"correct":true' in calls.stdout
    assert site.query("SELECT message FROM feedback_report") == [("The springs made it click.",)]
