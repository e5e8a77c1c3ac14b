import runpy
import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from tests.support.content import LINES, write_course
from tests.support.site import REPOSITORY

PASSWORDS = ["a/b", "a?b=c", "12/34", "p@ss/w:rd#1", "$x+y z", "[x]", "a,b", "50%", "é"]


@pytest.fixture
def load(monkeypatch):
    def load_settings(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        return runpy.run_path(REPOSITORY / "config/settings.py")

    return load_settings


@pytest.mark.parametrize("key", ["$abc-" + "k" * 50, r"\$x", " spaced "])
def test_a_secret_key_is_taken_as_it_is(load, key):
    assert load(SECRET_KEY=key)["SECRET_KEY"] == key


@pytest.mark.parametrize(
    ("written", "meant"), [*zip(PASSWORDS, PASSWORDS, strict=True), ("a%2Fb%40", "a/b@")]
)
def test_a_password_may_be_pasted_into_a_url(load, written, meant):
    settings = load(
        DATABASE_URL=f"postgres://me:{written}@db.example:6432/site?sslmode=require",
        EMAIL_URL=f"smtp+tls://me@example.org:{written}@mail.example",
    )
    database = settings["DATABASES"]["default"]
    found = [database[name] for name in ("USER", "PASSWORD", "HOST", "PORT", "NAME")]
    assert found == ["me", meant, "db.example", 6432, "site"]
    assert database["OPTIONS"]["sslmode"] == "require"
    found = [settings[f"EMAIL_{name}"] for name in ("HOST_USER", "HOST_PASSWORD", "HOST", "PORT")]
    assert found == ["me@example.org", meant, "mail.example", 587]


@pytest.mark.parametrize("login", ["", "me:pw@"])
def test_an_at_sign_in_an_option_is_no_login(load, login):
    url = f"postgres://{login}db.example:5432/site?application_name=a@b"
    database = load(DATABASE_URL=url)["DATABASES"]["default"]
    assert (database["HOST"], database["OPTIONS"]["application_name"]) == ("db.example", "a@b")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "postgres://me:secret@host:port/site"),
        ("DATABASE_URL", "postgres://me:secret@host"),
        ("DATABASE_URL", "mysql://me:secret@host/site"),
        ("DATABASE_URL", "site.sqlite3"),
        ("EMAIL_URL", "mail.example.org:587"),
        ("EMAIL_URL", "smtp://me:secret@host:99999"),
        ("EMAIL_URL", "smtp://"),
        ("EMAIL_FROM", "Slopewise"),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("REDIS_URL", "redis://:secret@host/first"),
        ("REDIS_URL", "unix://run/redis.sock"),
        ("SITE_URL", "learn.example.org"),
        ("SITE_URL", "https://[oops"),
        ("ALLOWED_HOSTS", "https://learn.example.org"),
        ("TRUSTED_PROXIES", "proxy.example.org"),
        ("CORS_ALLOWED_ORIGINS", "app.example.org"),
        ("SLOPEWISE_RATE_LIMIT_FACTOR", "lots"),
        ("SLOPEWISE_RATE_LIMIT_FACTOR", "nan"),
        ("SLOPEWISE_HOME", "/dev/null/home"),
        ("LOG_REQUESTS", "perhaps"),
    ],
)
def test_a_bad_value_names_its_variable_and_keeps_the_password(load, name, value):
    with pytest.raises(ImproperlyConfigured, match=f"^{name} ") as caught:
        load(**{name: value})
    assert "secret" not in str(caught.value)


@pytest.mark.parametrize("command", ["serve", "check", "help"])
def test_a_command_says_so_in_one_line(site, command):
    site.environment["TRUSTED_PROXIES"] = "proxy"
    result = site.run(command)
    (line,) = (result.stdout + result.stderr).splitlines()
    assert (result.returncode, line[:38]) == (1, "Slopewise can't start: TRUSTED_PROXIES")


def test_no_command_imports_from_the_folder_that_it_is_run_in(site):
    folder = write_course(site.folder / "course", [LINES])
    # Ours, the standard library's and those that libraries only try to import.
    modules = {*sys.stdlib_module_names, *(name.partition(".")[0] for name in sys.modules)}
    for name in modules | {"common", "celeryconfig", "psycopg2", "simplejson", "tasks"}:
        (folder / f"{name}.py").write_text(f"import posix; posix.mkdir('ran-{name}')")
    result = subprocess.run(
        [*site.command, "check_course", "."], cwd=folder, env=site.environment, capture_output=True
    )
    assert (result.returncode, list(folder.glob("ran-*"))) == (0, [])
