"""For a real site whose test would otherwise wait for jobs' turns and for password hashes."""

from config.settings import *  # noqa: F403
from config.settings import JOB_GROUPS

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Only the timer in `serve` follows these. Celery's schedule is made already, and keeps its pace.
for _jobs in JOB_GROUPS.values():
    _jobs.update({task: seconds / 4 for task, seconds in _jobs.items()})
