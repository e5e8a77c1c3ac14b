"""Settings. Every environment variable is optional; docs/deployment.md lists them."""

import os
from urllib.parse import urlsplit

import django_stubs_ext

from config import environment as env
from config.home import load_secret_key, load_served_url, locate_database, open_home

# Lets the admin's classes take the type arguments that mypy asks for.
django_stubs_ext.monkeypatch()

SLOPEWISE_HOME = env.read("SLOPEWISE_HOME", open_home)
SECRET_KEY = os.environ.get("SECRET_KEY") or load_secret_key(SLOPEWISE_HOME)
DEBUG = False
# Where links in e-mail point. It is never taken from a request, whose Host anyone can set.
SITE_URL = env.read("SITE_URL", env.parse_site_url, load_served_url(SLOPEWISE_HOME))
ALLOWED_HOSTS = env.read("ALLOWED_HOSTS", env.parse_hosts) or [
    *("localhost", "127.0.0.1", "[::1]"),
    str(urlsplit(SITE_URL).hostname),
]
if SITE_URL.startswith("https://"):
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_HSTS_SECONDS = 365 * 24 * 60 * 60
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
# Our middleware drops this header unless it comes from one of the trusted proxies.
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
TRUSTED_PROXIES = env.read("TRUSTED_PROXIES", env.parse_networks)
RATE_LIMIT_FACTOR = env.read("SLOPEWISE_RATE_LIMIT_FACTOR", env.parse_factor, "1")

globals().update(env.read("EMAIL_URL", env.parse_email_url, "consolemail://"))
EMAIL_TIMEOUT = 60
DEFAULT_FROM_EMAIL = (
    env.read("EMAIL_FROM", env.parse_sender)
    if os.environ.get("EMAIL_FROM")
    else f"Slopewise <slopewise@{urlsplit(SITE_URL).hostname}>"
)

INSTALLED_APPS = [
    "config",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "corsheaders",
    "django_ace",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "accounts",
    "accounts.mailing",
    "courses",
    "quizzes",
    "quizzes.search",
    "review",
    "review.placement",
    "review.practice",
    "review.progress",
    "review.sync",
    "feedback",
    "quizzes.regrading",
    "authoring.insight",
    "authoring",
    "classes",
    "classes.lti",
    "records",
    "web",
    "config.operations",
]

MIDDLEWARE = [
    "config.operations.middleware.FrontDoor",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "config.admin_middleware.Sessions",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "config.admin_middleware.Authentication",
    "api.bodies.BodyLimit",
    "api.guest_cookie.GuestCookie",
    "config.admin_middleware.Messages",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
]

ROOT_URLCONF = "config.urls"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

_database = env.read("DATABASE_URL", env.parse_database_url) or {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": locate_database(SLOPEWISE_HOME),
}
if _database["ENGINE"].endswith("sqlite3"):
    _database["OPTIONS"] = {
        # FULL makes an acknowledged answer survive a power cut, not only a crash.
        # On macOS that also takes fullfsync, which other systems ignore.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON"
        # One upload fills the default of 1,000 pages, and each would be copied straight away.
        "; PRAGMA wal_autocheckpoint=8000",
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
    }
else:
    _database["ENGINE"] = "common.postgresql"
    _database["OPTIONS"] = {
        "connect_timeout": 5,
        "prepare_threshold": 2,
        **_database.get("OPTIONS", {}),
    }
DATABASES = {"default": {"CONN_MAX_AGE": 600, "CONN_HEALTH_CHECKS": True, **_database}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

AUTH_USER_MODEL = "accounts.Learner"
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
PASSWORD_RESET_TIMEOUT = 2 * 60 * 60

TIME_ZONE = "UTC"
USE_I18N = False

STATIC_URL = "/static/"
# Serving from the installed packages spares every site a collectstatic step.
WHITENOISE_USE_FINDERS = True

DATA_UPLOAD_MAX_MEMORY_SIZE = 4 * 1024 * 1024

CORS_ALLOWED_ORIGINS = env.read("CORS_ALLOWED_ORIGINS", env.parse_origins)
CORS_EXPOSE_HEADERS = ["ETag", "Preference-Applied", "Retry-After"]
CORS_ALLOW_HEADERS = ["authorization", "content-type", "if-none-match", "prefer"]
CORS_URLS_REGEX = r"^/api/"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["api.authentication.BearerAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_PARSER_CLASSES": ["api.parsers.StrictJSONParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_SCHEMA_CLASS": "api.schema.ProblemAwareSchema",
    "EXCEPTION_HANDLER": "api.problems.handle_exception",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "Slopewise API",
    "DESCRIPTION": "Lessons, exact grading and spaced review. Start with `POST guests/`.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "SERVE_INCLUDE_SCHEMA": False,
    "SERVE_AUTHENTICATION": [],
    "OAS_VERSION": "3.1.0",
    "ENUM_GENERATE_CHOICE_DESCRIPTION": False,
    "POSTPROCESSING_HOOKS": ["api.shapes.hook.type_loose_fields"],
    "PATH_CONVERTER_OVERRIDES": {"id": int},
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
    "SWAGGER_UI_SETTINGS": {"deepLinking": True, "validatorUrl": None},
}

REDIS_URL = env.read("REDIS_URL", env.parse_redis_url)
CELERY_BROKER_URL = env.to_broker_url(REDIS_URL) or "memory://localhost/"
CELERY_TASK_ALWAYS_EAGER = not REDIS_URL
CELERY_TASK_IGNORE_RESULT = True
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_TRANSPORT_OPTIONS = {
    "socket_timeout": 5,
    "socket_connect_timeout": 5,
    # A lost message loses no work. With this on, a worker that holds one when Redis goes away
    # crashes as it tries to put the message back.
    "ack_emulation": False,
}
# Every job finds its own work in the database, so beat has nothing to remember.
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"
# The seconds between each job's runs. Without Celery, each group of jobs has a thread of its own,
# so a long job holds up only its own group.
JOB_GROUPS = {
    "mail": {"accounts.mailing.tasks.send_letters": 5},
    "short": {
        "review.tasks.find_unscheduled": 2,
        "review.tasks.send_reminders": 60,
        "feedback.tasks.send_daily_digest": 300,
    },
    "long": {
        "quizzes.regrading.tasks.advance_regrades": 2,
        "authoring.insight.tasks.update_statistics": 3,
        "review.practice.tasks.train_learner_model": 5,
        "records.tasks.clear_idle_guests": 600,
    },
    "lms": {
        "classes.lti.tasks.send_lms_scores": 5,
        "classes.lti.tasks.sync_lms_courses": 3,
        "classes.lti.tasks.tidy_lms_keys_and_launches": 600,
    },
}
# These wait for other people's servers, so `serve` runs them even where there is Celery. Then mail
# never queues behind other jobs, and an LMS that hangs can't take all of a worker's processes.
JOB_GROUPS_IN_SERVE = ("mail", "lms")
CELERY_BEAT_SCHEDULE = {
    # A run that nobody has picked up is dropped, since the next one does the same work.
    task: {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 30)}}
    for name, jobs in JOB_GROUPS.items()
    if name not in JOB_GROUPS_IN_SERVE
    for task, seconds in jobs.items()
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"json": {"()": "config.logs.JSONFormatter"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "json"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "WARNING"},
        "django.request": {"level": "ERROR"},
        "slopewise.requests": {
            "level": "INFO" if env.read("LOG_REQUESTS", env.parse_switch) else "WARNING"
        },
    },
}
