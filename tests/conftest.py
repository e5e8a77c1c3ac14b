import pytest
from hypothesis import HealthCheck, Phase, settings

from authoring.importing import import_courses
from config.operations import jobs
from tests.support import content
from tests.support.client import Api
from tests.support.mail import MailServer
from tests.support.needs import need_program, need_variable
from tests.support.site_templates import find_suite_postgres, make_migrated_site

settings.register_profile(
    "seeded",
    derandomize=True,
    # Shrinking a failure can take minutes here, and the seed repeats it anyway.
    phases=[Phase.explicit, Phase.generate],
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def publish(db, tmp_path):
    """Import lessons as a course. Calling it again edits the same folder."""

    def import_lessons(*lessons, code="T", settings="", files=None, **options):
        folder = content.write_course(tmp_path / code, lessons, code, settings, files)
        return import_courses([folder], **options)

    return import_lessons


@pytest.fixture
def anyone(db):
    return Api()


@pytest.fixture
def learner(db):
    return Api.guest()


@pytest.fixture
def asked(publish, anyone):
    """One published lesson's questions, by key."""
    publish(content.LINES)
    return anyone.questions("T.1")


@pytest.fixture
def clock(time_machine):
    """Move to a moment in UTC, from which time runs on."""

    def move_to(moment):
        time_machine.move_to(f"{moment}+00:00", tick=True)

    move_to("2030-03-01 12:00")
    return move_to


@pytest.fixture
def smtp(db, settings, monkeypatch):
    server = MailServer().start()
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
    monkeypatch.setattr(jobs, "_noted_at", {})
    yield server
    server.stop()


@pytest.fixture
def site(tmp_path):
    """An empty site, on the database that the suite is run on."""
    site = make_migrated_site(tmp_path, find_suite_postgres())
    yield site
    site.close()


@pytest.fixture
def production_site(tmp_path):
    """A site on PostgreSQL and Redis."""
    redis_url = need_variable("TEST_REDIS_URL", "a Redis server")
    site = make_migrated_site(tmp_path, need_variable("TEST_POSTGRES_URL", "a PostgreSQL server"))
    site.environment["REDIS_URL"] = redis_url
    yield site
    site.close()


@pytest.fixture
def page():
    from playwright.sync_api import sync_playwright

    program = need_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program)
        yield browser.new_page()
        browser.close()
