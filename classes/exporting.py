"""A learner's own record of their classes. It holds nothing of classmates, and no key."""

from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet

from classes.models import Override, OwnVariant, Try
from classes.scores import Score, find_scores

Row = dict[str, Any]


def export_memberships(members: QuerySet[Any]) -> Iterator[Row]:
    for member in members.select_related("classroom__course").order_by("pk"):
        assignments = [item for item in member.classroom.assignments.order_by("pk") if item.is_open]
        scores = find_scores([member.pk], assignments).values()
        variants = OwnVariant.objects.filter(member=member).order_by("pk")
        yield {
            "class": member.classroom.title,
            "course": member.classroom.course.code,
            **{
                name: getattr(member, name)
                for name in ("role", "name", "student_number", "joined_at", "removed_at")
            },
            "assignments": list(map(_export_score, scores)),
            "variants": [
                {
                    "assignment": assignment,
                    "variant": name,
                    "hints_seen": hints,
                    "solution_seen_at": seen_at,
                    "sent_back": len(sent_back),
                }
                for assignment, name, hints, seen_at, sent_back in variants.values_list(
                    "assigned__assignment",
                    "variant__name",
                    "hints_seen",
                    "solution_seen_at",
                    "sent_back",
                )
            ],
            "overrides": list(
                Override.objects.filter(member=member)
                .order_by("pk")
                .values(
                    "assignment",
                    "assigned__question",
                    "score",
                    "reason",
                    "teacher_name",
                    "created_at",
                )
            ),
            "comments": list(
                Try.objects.filter(own_variant__member=member, marked_by_hand_at__isnull=False)
                .order_by("pk")
                .values("answer", "comment", "marked_by_hand_at")
            ),
        }


def _export_score(score: Score) -> Row:
    return {
        "id": score.assignment.pk,
        "title": score.assignment.title,
        "due_at": score.rules.due_at,
        "tries": score.rules.tries,
        "extended": score.is_extended,
        "score": score.value,
        "answers": [attempt.answer_id for attempt in score.tries],
    }
