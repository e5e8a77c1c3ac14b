"""The statistics as CSV."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from authoring.insight.items import QuestionDetail
from authoring.insight.journeys import CourseDetail
from authoring.insight.models import CourseStatistics, QuestionStatistics

Row = Sequence[object]

# A spreadsheet runs a cell that starts with one of these, even after spaces.
_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def write_csv(rows: Iterable[Row]) -> bytes:
    text = io.StringIO()
    # With every text in quotes, a semicolon in one can't start a cell either.
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_write_cell(cell) for cell in row] for row in rows)
    # Excel reads a file as UTF-8 only if it starts with a byte-order mark.
    return text.getvalue().encode("utf-8-sig")


def list_questions(questions: Iterable[QuestionStatistics]) -> Iterator[Row]:
    measures = ["learners", "first_try_rate", "difficulty", "discrimination", "stopped"]
    yield ["lesson", "question", *measures, "flagged", "named_mistakes"]
    for row in questions:
        mistakes = QuestionDetail.model_validate(row.detail).mistakes
        yield [
            *(row.question.lesson.code, row.question.key),
            *(getattr(row, name) for name in measures),
            int(row.is_flagged),
            ", ".join(f"{name}: {count}" for name, count in mistakes),
        ]


def list_wrong_answers(questions: Iterable[QuestionStatistics]) -> Iterator[Row]:
    yield [
        *("lesson", "question", "variant", "part", "read_as", "mistake"),
        *("learners", "strong_learners", "flagged"),
    ]
    for row in questions:
        for wrong in QuestionDetail.model_validate(row.detail).wrong_answers:
            yield [
                *(row.question.lesson.code, row.question.key, wrong.variant, wrong.part),
                *(
                    wrong.read_as,
                    wrong.mistake_name,
                    wrong.learners,
                    wrong.strong,
                    int(wrong.is_suspect),
                ),
            ]


def list_lessons(courses: Iterable[CourseStatistics]) -> Iterator[Row]:
    yield ["course", "lesson", "title", "started", "finished", "stopped"]
    for row in courses:
        for stage in CourseDetail.model_validate(row.detail).stages:
            counts = stage.started, stage.finished, stage.stopped
            yield [row.course.code, stage.code, stage.title, *counts]


def list_recall(courses: Iterable[CourseStatistics]) -> Iterator[Row]:
    yield ["course", "model", "answers", "predicted", "actual"]
    for row in courses:
        detail = CourseDetail.model_validate(row.detail)
        for model, own in [("memory", detail.memory_model), ("learner", detail.learner_model)]:
            for point in own.rows:
                yield [row.course.code, model, point.answers, point.predicted, point.actual]


def _write_cell(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return round(cell, 4) if isinstance(cell, float) else cell
