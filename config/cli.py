"""The `slopewise` command."""

import gc
import os
import sys

import django
from django.core.exceptions import ImproperlyConfigured
from django.core.management import execute_from_command_line


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "config.settings")
    try:
        if not any(argument.startswith("--settings") for argument in sys.argv):
            _set_up()
        execute_from_command_line(sys.argv)
    except ImproperlyConfigured as error:
        sys.exit(f"Slopewise can't start: {error}")


def _set_up() -> None:
    """Set Django up now, so that a bad setting stops every command with a clear error."""
    # What is imported stays for good, so looking through it for garbage is wasted time.
    gc.disable()
    django.setup()
    gc.freeze()
    # The default of 700 collects several times in one request or one draw, and finds little.
    gc.set_threshold(10_000)
    gc.enable()
