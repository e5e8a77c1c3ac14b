"""Migrating and importing take seconds, so most sites start as a copy of one made once in a run."""

import fcntl
import os
import shutil
from pathlib import Path

import psycopg

from authoring.bundled import list_bundled_folders
from tests.support.content import LINES, write_course
from tests.support.site import Site

# Names a folder that all the processes of one run share.
FOLDER_VARIABLE = "TEST_TEMPLATES"
_COMMANDS = {
    "nothing": lambda folder: ["migrate"],
    "lines": lambda folder: ["import_course", write_course(folder / "course", [LINES])],
    "library": lambda folder: ["import_course", *list_bundled_folders()],
}


def find_suite_postgres():
    on_postgres = os.environ.get("TEST_DATABASE") == "postgresql"
    return os.environ["TEST_POSTGRES_URL"] if on_postgres else None


def make_migrated_site(folder, postgres_url=None, holding="nothing"):
    """`holding` is "nothing", "lines" for the lesson `LINES`, or "library" for the bundled ones."""
    template = _make_template_once(postgres_url, holding)
    if postgres_url:
        return Site(folder, postgres_url, copy_of=(template / "made").read_text())
    site = Site(folder)
    shutil.copytree(template / "home", site.home, ignore=shutil.ignore_patterns("secret_key"))
    return site


def remove_templates(folder):
    for note in Path(folder).glob("postgresql-*/made"):
        with psycopg.connect(os.environ["TEST_POSTGRES_URL"], autocommit=True) as connection:
            connection.execute(f"DROP DATABASE {note.read_text()} (FORCE)")
    shutil.rmtree(folder)


def _make_template_once(postgres_url, holding):
    engine = "postgresql" if postgres_url else "sqlite"
    folder = Path(os.environ[FOLDER_VARIABLE], f"{engine}-{holding}")
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (folder / "made").exists():
            shutil.rmtree(folder, ignore_errors=True)
            folder.mkdir()
            make_site = Site if holding == "nothing" else make_migrated_site
            site = make_site(folder, postgres_url)
            result = site.run(*_COMMANDS[holding](folder))
            if result.returncode:
                site.close()
            assert result.returncode == 0, result.stderr
            (folder / "made").write_text((site.database_url or "").rpartition("/")[2])
    return folder
