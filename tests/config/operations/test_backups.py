import gzip
import json
import stat

import pytest

from tests.support.client import answer_body
from tests.support.needs import need_variable
from tests.support.site import Site, wait_for
from tests.support.site_templates import make_migrated_site


@pytest.fixture
def new_site(tmp_path):
    sites = []

    def make(postgres_url=None, holding=None):
        folder = tmp_path / f"site-{len(sites)}"
        folder.mkdir()
        if holding:
            sites.append(make_migrated_site(folder, postgres_url, holding))
        else:
            sites.append(Site(folder, postgres_url))
        return sites[-1]

    yield make
    for site in sites:
        site.close()


def back_up(site):
    path = site.folder / "site.backup"
    result = site.run("backup", path)
    assert result.returncode == 0, result.stderr
    return path


def read_tables(path):
    tables = {}
    for line in map(json.loads, gzip.decompress(path.read_bytes()).splitlines()):
        if isinstance(line, dict):
            rows = tables[line.get("table")] = []
        else:
            rows.append(json.dumps(line, sort_keys=True))
    return {name: sorted(rows) for name, rows in tables.items()}


def test_a_site_moves_from_sqlite_to_postgres_and_back_with_every_row(new_site):
    first, second, third = (
        new_site(holding="library"),
        new_site(need_variable("TEST_POSTGRES_URL", "PostgreSQL")),
        new_site(),
    )
    first.hurry()
    first.serve()
    token, lesson = first.guest(), first.call("lessons/ML01.4.2/").json()
    shown = next(item for item in lesson["questions"] if item["key"] == "hours-and-scores")
    body = answer_body(shown, {"slope": "9", "intercept": "33", "mse": "8"})
    assert first.call("answers/", body, token).status_code == 201
    wait_for(lambda: first.query("SELECT 1 FROM practice_prediction"))
    cards = first.call("review/cards/", token=token).json()
    original = back_up(first)
    assert stat.S_IMODE(original.stat().st_mode) == 0o600

    assert second.run("restore", original).returncode == 0
    assert third.run("restore", back_up(second)).returncode == 0
    assert read_tables(back_up(third)) == read_tables(original)

    second.serve("--demo")
    assert second.call("lessons/ML01.4.2/").json() == lesson
    assert second.call("review/cards/", token=token).json() == cards
    assert second.call("answers/", body, token).status_code == 200
    assert second.call("answers/", answer_body(shown, body["response"]), second.guest()).ok


def test_nothing_is_overwritten_and_a_damaged_backup_is_refused(new_site):
    used, empty = new_site(holding="nothing"), new_site()
    assert "no site here" in new_site().run("backup", "nothing.backup").stderr
    used.serve()
    path = back_up(used)
    assert "exists already" in used.run("backup", path).stderr
    assert "holds a site already" in used.run("restore", path).stderr
    path.write_bytes(path.read_bytes()[:-20])
    assert "isn't a whole Slopewise backup" in empty.run("restore", path).stderr
    assert empty.query("SELECT name FROM sqlite_master") == []
