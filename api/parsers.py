"""Reads request bodies, and finds whatever in them a database could not store."""

import json
import math
import re
from collections.abc import Mapping
from typing import IO, Any

from rest_framework.parsers import JSONParser

from common.refusal import Refusal
from quizzes.grading.regression.fit import MAX_POINTS

MAX_DEPTH = 10
# Counted before parsing, which would turn 4 MiB of empty lists into 90 MiB.
_MOST_VALUES = 500_000

_NOT_TEXT = re.compile("[\0\ud800-\udfff]")


class StrictJSONParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        content = stream.read()
        if sum(map(content.count, (b",", b"[", b"{"))) > _MOST_VALUES:
            message = f"This holds more than {_MOST_VALUES:,} values. Send less at once."
            raise Refusal("invalid", message, field="body")
        try:
            data = json.loads(content)
        except (ValueError, RecursionError) as error:
            raise Refusal("parse_error", f"This isn't JSON: {error}.", field="body") from error
        if not isinstance(data, dict):
            raise Refusal("invalid", "Send a JSON object.", field="body")
        return data


def check_storable(value: object, path: tuple[object, ...] = ()) -> None:
    if len(path) > MAX_DEPTH:
        raise _refuse(path, "This is nested too deeply.")
    if isinstance(value, str):
        if _NOT_TEXT.search(value):
            raise _refuse(path, "This holds a null character, or half of a surrogate pair.")
    elif isinstance(value, float):
        if not math.isfinite(value):
            raise _refuse(path, "This isn't a finite number.")
    elif isinstance(value, dict):
        for key, item in value.items():
            check_storable(key, path)
            check_storable(item, (*path, key[:80]))
    elif isinstance(value, list):
        if len(value) > MAX_POINTS:
            raise _refuse(path, f"A list can have at most {MAX_POINTS:,} items.")
        for index, item in enumerate(value):
            check_storable(item, (*path, index))


def _refuse(path: tuple[object, ...], message: str) -> Refusal:
    return Refusal("invalid", message, field=".".join(map(str, path)) or "body")
