"""Scores the learner model on a log: predict each row from earlier ones, then learn from it."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from review.practice.learner_model import Encounter, LearnerModel

REQUIRED_COLUMNS = ("learner", "question", "skill", "day", "correct")
_TRUTH = {"1": True, "1.0": True, "true": True, "0": False, "0.0": False, "false": False}


@dataclass(frozen=True)
class Row:
    encounter: Encounter
    correct: bool
    scored: bool


def read_log(path: Path) -> list[Row]:
    """Raises ValueError, naming the line, for a log that can't be read."""
    try:
        lines = io.StringIO(path.read_text(encoding="utf-8-sig")).readlines()
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} isn't UTF-8 text. Save it as UTF-8.") from error
    start, delimiter, names = _find_header(lines, path)
    reader = csv.reader(lines[start:], delimiter=delimiter)
    rows = []
    try:
        for cells in reader:
            cells = [cell.strip() for cell in cells]
            if any(cells):
                rows.append(_read_row(dict(zip(names, cells, strict=False)), "scored" in names))
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{path}:{start + reader.line_num}: {error}") from error
    if not any(row.scored for row in rows):
        raise ValueError(f"{path} has no row to score.")
    return rows


def predict_in_order(rows: Iterable[Row]) -> list[float]:
    model = LearnerModel()
    return [model.learn(row.encounter, row.correct) for row in rows]


def measure_log_loss(rows: Sequence[Row], chances: Iterable[float]) -> float:
    losses = [
        -math.log(chance if row.correct else 1 - chance)
        for row, chance in zip(rows, chances, strict=True)
        if row.scored
    ]
    return sum(losses) / len(losses)


def _find_header(lines: list[str], path: Path) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:20], start=1):
        for delimiter in ",;\t|":
            names = [name.strip().strip('"').lower() for name in line.split(delimiter)]
            if set(REQUIRED_COLUMNS) <= set(names):
                return number, delimiter, names
    raise ValueError(f"{path} needs a header with the columns {', '.join(REQUIRED_COLUMNS)}.")


def _read_row(cells: dict[str, str], has_scored: bool) -> Row:
    for name in REQUIRED_COLUMNS:
        if not cells.get(name):
            raise ValueError(f"`{name}` is empty.")
    encounter = Encounter(
        cells["learner"], cells["question"], cells["skill"], _read_day(cells["day"])
    )
    return Row(
        encounter, _read_truth(cells, "correct"), not has_scored or _read_truth(cells, "scored")
    )


def _read_truth(cells: dict[str, str], name: str) -> bool:
    text = cells.get(name, "")
    if text.lower() not in _TRUTH:
        raise ValueError(f"`{name}` is “{text}”, and should be 0 or 1.")
    return _TRUTH[text.lower()]


def _read_day(text: str) -> int:
    try:
        return date.fromisoformat(text).toordinal() if "-" in text[1:] else math.floor(float(text))
    except (ValueError, OverflowError) as error:
        raise ValueError(f"`day` is “{text}”, and should be a number or YYYY-MM-DD.") from error
