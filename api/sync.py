"""What changed for a learner, for clients that keep a copy."""

from collections.abc import Iterator, Sequence
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from api.answers import LoggedAnswerSerializer
from api.base import LearnerView, Serializer
from api.paging import MOST_PAGE_BYTES
from api.progress import StandingSerializer
from api.review import CardSerializer
from api.writing import write
from quizzes.log import list_marked
from review.progress.states import list_standings
from review.queue import select_visible_cards
from review.sync.models import Entry
from review.sync.reading import read_changes
from review.sync.updating import GONE, Snapshot, refuse_ended_token

# Few, because each may hold a long response.
_ANSWERS_AT_ONCE = 50


class SyncQuerySerializer(Serializer):
    since = serializers.CharField(
        required=False, allow_blank=True, help_text="The last reply's `cursor`. None at first."
    )
    limit = serializers.IntegerField(default=500, min_value=1, max_value=1000)


class SyncSerializer(Serializer):
    answers = LoggedAnswerSerializer(many=True, help_text="New or changed, in order of arrival.")
    cards = CardSerializer(many=True)
    lessons = StandingSerializer(many=True)
    removed_cards = serializers.ListField(
        child=serializers.IntegerField(), help_text="The ids of their questions."
    )
    removed_lessons = serializers.ListField(child=serializers.CharField(), help_text="Their codes.")
    cursor = serializers.CharField(help_text="Store it with the changes, and send it as `since`.")
    more = serializers.BooleanField(help_text="Whether to ask again at once.")


class SyncView(LearnerView):
    @extend_schema(parameters=[SyncQuerySerializer], responses=SyncSerializer)
    def get(self, request: Request) -> HttpResponse:
        """The answers, cards and lesson states that have changed since a cursor, each in full."""
        query = self.read_query(SyncQuerySerializer)
        changes = read_changes(
            self.learner, query.get("since", ""), query["limit"], self._take_snapshot
        )
        lists = "answers", "cards", "lessons", "removed_cards", "removed_lessons"
        body: dict[str, Any] = {name: [] for name in lists}
        count = size = 0
        for name, item in self._write_entries(changes.entries, changes.snapshot):
            size += len(JSONRenderer().render(item)) if name == "answers" else 0
            if count and size > MOST_PAGE_BYTES:
                break
            body[name].append(item)
            count += 1
        body["cursor"], body["more"] = changes.write_cursor(count)
        return Response(body)

    def _take_snapshot(self) -> Snapshot:
        # This also brings the cards up to date.
        standings = list_standings(self.learner)
        cards = select_visible_cards(self.learner).select_related("question__lesson")
        return Snapshot(
            {str(card.question_id): write(CardSerializer, card) for card in cards.order_by("pk")},
            {item.lesson.code: write(StandingSerializer, item) for item in standings},
        )

    def _write_entries(
        self, entries: Sequence[Entry], snapshot: Snapshot
    ) -> Iterator[tuple[str, object]]:
        """Yield what to send for each entry, with the name of its list."""
        answers = self._write_answers([one.key for one in entries if one.kind == Entry.Kind.ANSWER])
        for entry in entries:
            match entry.kind, entry.digest == GONE:
                case Entry.Kind.ANSWER, _:
                    yield "answers", next(answers)
                case Entry.Kind.CARD, False:
                    yield "cards", snapshot.cards[entry.key]
                case Entry.Kind.CARD, True:
                    yield "removed_cards", int(entry.key)
                case Entry.Kind.LESSON, False:
                    yield "lessons", snapshot.lessons[entry.key]
                case Entry.Kind.LESSON, True:
                    yield "removed_lessons", entry.key

    def _write_answers(self, answer_ids: Sequence[str]) -> Iterator[object]:
        writer = LoggedAnswerSerializer()
        rows = self.learner.answers.select_related("variant", "question__lesson")
        for start in range(0, len(answer_ids), _ANSWERS_AT_ONCE):
            wanted = answer_ids[start : start + _ANSWERS_AT_ONCE]
            marked = list_marked(list(rows.filter(pk__in=wanted)))
            if len(marked) < len(wanted):
                raise refuse_ended_token()
            by_id = {str(item.answer.pk): item for item in marked}
            yield from (writer.to_representation(by_id[key]) for key in wanted)
