import os
import sys
from collections.abc import Callable
from contextlib import chdir
from importlib import import_module
from pathlib import Path
from typing import Any

from celery import Celery
from celery.loaders.app import AppLoader
from celery.signals import setup_logging

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")


class InstalledOnlyLoader(AppLoader):
    """Celery's own loader looks in the working folder first, which may be a stranger's course."""

    def import_from_cwd(
        self, module: str, imp: Callable[..., Any] | None = None, package: str | None = None
    ) -> Any:
        return (imp or import_module)(module, package=package)


# Celery's Django fix-up puts the working folder first on the path, and imports straight away.
_search_path = list(sys.path)
with chdir(Path(__file__).parents[1]):
    app = Celery("slopewise", loader="config.celery:InstalledOnlyLoader")
sys.path[:] = _search_path
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()


@setup_logging.connect
def keep_our_logging(**details: object) -> None:
    """Having any receiver stops Celery from replacing the log format in the settings."""
