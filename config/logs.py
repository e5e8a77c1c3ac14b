"""One JSON object a line, with nothing in it that a learner sent."""

import json
import logging
import traceback
from datetime import UTC, datetime

from django.db import InterfaceError, OperationalError

# Any other error's message may quote a row or a request, so only its type and place are logged.
_SAFE_TO_QUOTE = (OSError, OperationalError, InterfaceError, ImportError, AttributeError)


class JSONFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        entry: dict[str, object] = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
        }
        if request := getattr(record, "request", None):
            # Log the route and not the URL, which can hold a search or an unsubscribe code.
            match = getattr(request, "resolver_match", None)
            entry |= {"method": request.method, "route": match.route if match else None}
            entry |= {
                name: vars(record)[name] for name in ("status_code", "ms") if name in vars(record)
            }
        elif record.name == "celery.app.trace":
            # Celery's message repeats the error's, so log only the task's name.
            entry["task"] = vars(record).get("data", {}).get("name")
        else:
            entry["message"] = record.getMessage()
        if record.exc_info and (error := record.exc_info[1]):
            entry["error"] = type(error).__name__
            if isinstance(error, _SAFE_TO_QUOTE):
                entry["cause"] = str(error)
            frames = traceback.extract_tb(error.__traceback__)
            entry["stack"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
        return json.dumps(entry)
