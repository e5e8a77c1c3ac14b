"""Everything that the site holds about one learner, as JSON that is written as it is read."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F, Model, QuerySet
from django.utils import timezone

from accounts.models import PREFERENCES, Learner
from feedback.services import export_reports
from quizzes.log import list_marked
from quizzes.models import Answer
from review.practice.models import Prediction
from review.progress.states import list_standings

FORMAT_VERSION = 1
_CHUNK_SIZE = 500


def export_learner(learner: Learner) -> Iterator[str]:
    standings = list_standings(learner)
    about = {name: getattr(learner, name) for name in ("email", "joined_at", *PREFERENCES)}
    named = {"lesson_code": F("question__lesson__code"), "question_key": F("question__key")}
    sections: dict[str, Iterable[object]] = {
        "answers": _export_answers(learner),
        "events": _export_rows(
            learner.events.annotate(lesson_code=F("lesson__code"), question_key=F("question__key"))
        ),
        "cards": _export_rows(learner.cards.annotate(**named)),
        "progress": ({"lesson": item.lesson.code, "state": item.state} for item in standings),
        "reports": export_reports(learner),
        "estimates": _export_rows(learner.estimates.all()),
        "devices": learner.tokens.values("device", "created_at", "last_used_on"),
        "letters": learner.letters.values("to", "subject", "sent_at"),
    }
    head = {"format": FORMAT_VERSION, "exported_at": timezone.now(), "learner": about}
    yield _write(head).removesuffix("}")
    for name, rows in sections.items():
        yield f',\n"{name}": ['
        for position, row in enumerate(rows):
            yield f"{',' if position else ''}\n{_write(row)}"
        yield "]"
    yield "}\n"


def _export_answers(learner: Learner) -> Iterator[dict[str, Any]]:
    answers = learner.answers.select_related("variant", "question__lesson")
    ids = list(answers.order_by("answered_at", "id").values_list("pk", flat=True))
    for start in range(0, len(ids), _CHUNK_SIZE):
        chunk = ids[start : start + _CHUNK_SIZE]
        predictions = Prediction.objects.filter(answer__in=chunk)
        chances = dict(predictions.values_list("answer", "probability"))
        for item in list_marked(list(answers.filter(pk__in=chunk).order_by("answered_at", "id"))):
            answer: Answer = item.answer
            yield {
                **_list_fields(answer, "id", "response", "hints_used", "saw_solution"),
                **_list_fields(answer, "answered_at", "study_date", "received_at", "question_id"),
                "lesson_code": answer.question.lesson.code,
                "question_key": answer.question.key,
                "variant": answer.variant.name,
                "predicted_chance": chances.get(answer.pk),
                "marks": [
                    _list_fields(mark, "correct", "score", "parts", "created_at")
                    for mark in (*item.earlier_marks, item.mark)
                ],
            }


def _export_rows(rows: QuerySet[Any]) -> Iterator[dict[str, Any]]:
    last_id = 0
    while chunk := list(rows.filter(pk__gt=last_id).order_by("pk").values()[:_CHUNK_SIZE]):
        last_id = chunk[-1]["id"]
        for row in chunk:
            yield {name: value for name, value in row.items() if name not in ("id", "learner_id")}


def _list_fields(row: Model, *names: str) -> dict[str, Any]:
    return {name: getattr(row, name) for name in names}


def _write(value: object) -> str:
    return json.dumps(value, cls=DjangoJSONEncoder, ensure_ascii=False)
