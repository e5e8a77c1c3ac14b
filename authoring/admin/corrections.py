"""Warns whoever publishes a corrected key that earlier answers still have their old marks."""

from collections.abc import Collection

from django.contrib import messages
from django.db.models import Exists, OuterRef
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from quizzes.models import Answer, Question
from quizzes.regrading.keys import list_waiting_questions, select_undecided_edits

_MOST_NAMED = 10


def mention_regrading(request: HttpRequest, lesson_codes: Collection[str]) -> None:
    if not request.user.has_perm("regrading.add_regrade"):
        return
    count = reverse("admin:regrading_regrade_add")
    places: dict[Question, str] = {
        question: f"{count}?question={question.pk}" for question in list_waiting_questions()
    }
    answered = Exists(Answer.objects.filter(question=OuterRef("question")))
    for edit in select_undecided_edits().filter(answered):
        places[edit.question] = reverse("admin:regrading_questionedit_change", args=[edit.pk])
    links = [(url, item.key) for item, url in places.items() if item.lesson.code in lesson_codes]
    if links:
        named = format_html_join(", ", '<a href="{}">{}</a>', links[:_MOST_NAMED])
        text = "A key has changed, and earlier answers keep their marks until you regrade: {}{}"
        more = f", and {len(links) - _MOST_NAMED} more." if len(links) > _MOST_NAMED else "."
        messages.warning(request, format_html(text, named, more))
