"""The product's settings, in a data folder of their own and cut off from any real site."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

_home = tempfile.mkdtemp(prefix="slopewise-tests-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in ("DATABASE_URL", "REDIS_URL", "SECRET_KEY", "ALLOWED_HOSTS", "EMAIL_URL", "SITE_URL"):
    os.environ.pop(_name, None)
os.environ["SLOPEWISE_HOME"] = _home
if os.environ.get("TEST_DATABASE") == "postgresql":
    os.environ["DATABASE_URL"] = os.environ["TEST_POSTGRES_URL"]

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

os.environ.pop("DATABASE_URL", None)
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, because threads in the tests have to contend for it as they do in a server.
    DATABASES["default"]["TEST"] = {"NAME": f"{_home}/test.sqlite3"}
    # No test here outlives a power cut. Sites that run as real processes keep the real setting.
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"
# Otherwise every test client lists all the static files as it starts.
WHITENOISE_AUTOREFRESH = True
STATICFILES_DIRS = [Path(__file__).parent / "static"]
RATE_LIMIT_FACTOR = 10_000
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
