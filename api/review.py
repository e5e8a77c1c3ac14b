from http import HTTPStatus

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import LearnerView, Serializer
from api.fields import AnswerIdField
from api.paging import PageQuerySerializer, page_of, respond_with_all, respond_with_page
from api.questions import LessonLinkSerializer, QuestionSerializer
from api.writing import respond, write
from review.actions import set_suspended, undo_rating
from review.forecast import forecast
from review.practice.weakness import list_practice
from review.queue import list_due
from review.scheduling import catch_up
from review.summary import summarise_today


class LeechSerializer(Serializer):
    lesson = LessonLinkSerializer()
    prerequisites = LessonLinkSerializer(many=True)


class DueSerializer(Serializer):
    question = QuestionSerializer()
    due = serializers.DateField()
    again = serializers.BooleanField(help_text="Missed earlier today, and offered once more.")
    leech = LeechSerializer(allow_null=True, help_text="What to read again, if it keeps failing.")


class CardSerializer(Serializer):
    question_id = serializers.IntegerField()
    lesson = serializers.CharField(source="question.lesson.code")
    key = serializers.CharField(source="question.key")
    due = serializers.DateField()
    last_reviewed = serializers.DateField()
    stability = serializers.FloatField()
    difficulty = serializers.FloatField()
    reviews = serializers.IntegerField()
    lapses = serializers.IntegerField()
    suspended = serializers.BooleanField()
    retired = serializers.BooleanField(
        source="question.is_retired", help_text="Its question has left the course, so is never due."
    )


class ForecastQuerySerializer(Serializer):
    days = serializers.IntegerField(default=14, min_value=1, max_value=366)


class ForecastDaySerializer(Serializer):
    date = serializers.DateField()
    due = serializers.IntegerField()
    offered = serializers.IntegerField(
        help_text="What the daily limit lets through, with cards held back from earlier days."
    )


class ReviewSummarySerializer(Serializer):
    today = serializers.DateField(help_text="The learner's study date.")
    remembered = serializers.IntegerField(help_text="Today's reviews rated Hard or better.")
    missed = serializers.IntegerField(help_text="Cards whose first answer today was rated Again.")
    due_count = serializers.IntegerField(help_text="The length of `review/due/`.")
    held_back = serializers.IntegerField(help_text="Due, but beyond today's limit.")
    daily_limit = serializers.IntegerField()


class UndoSerializer(Serializer):
    answer = AnswerIdField(required=False, help_text="Name it, and a retry undoes nothing more.")


class UndoneSerializer(Serializer):
    answer = serializers.UUIDField(source="id")
    question = serializers.IntegerField(source="question_id")


class PracticeSerializer(Serializer):
    question = QuestionSerializer()
    chance = serializers.FloatField(help_text="That the learner gets it right.")


class DueView(LearnerView):
    @extend_schema(responses=page_of(DueSerializer))
    def get(self, request: Request) -> HttpResponse:
        """Today's reviews, ready to answer. A day's work is bounded, so it is all one page."""
        cards = [write(DueSerializer, card) for card in list_due(self.learner)]
        return respond({"results": cards, "next": None})


class SummaryView(LearnerView):
    @extend_schema(responses=ReviewSummarySerializer)
    def get(self, request: Request) -> Response:
        """How today's reviews have gone, on all of the learner's devices, and what is left."""
        return Response(ReviewSummarySerializer(summarise_today(self.learner)).data)


class CardsView(LearnerView):
    @extend_schema(parameters=[PageQuerySerializer], responses=page_of(CardSerializer))
    def get(self, request: Request) -> Response:
        """A card for each question that the learner has answered."""
        catch_up(self.learner.pk)
        cards = self.learner.cards.select_related("question__lesson")
        return respond_with_page(request, CardSerializer, cards, "question_id")


class SuspensionView(LearnerView):
    suspended = True

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, question: int) -> Response:
        """Keep a card out of the due queue, or let it back in."""
        set_suspended(self.learner, question, self.suspended)
        return Response(status=HTTPStatus.NO_CONTENT)


class UndoView(LearnerView):
    @extend_schema(request=UndoSerializer, responses=UndoneSerializer)
    def post(self, request: Request) -> Response:
        """Take back the latest self-rating. It stays in the log, but no longer counts."""
        answer = undo_rating(self.learner, self.read_body(UndoSerializer).get("answer"))
        return Response(UndoneSerializer(answer).data)


class ForecastView(LearnerView):
    @extend_schema(parameters=[ForecastQuerySerializer], responses=page_of(ForecastDaySerializer))
    def get(self, request: Request) -> Response:
        """How many cards come due on each day, starting with today and whatever is overdue."""
        days = forecast(self.learner, **self.read_query(ForecastQuerySerializer))
        return respond_with_all(ForecastDaySerializer, days)


class PracticeView(LearnerView):
    @extend_schema(responses=page_of(PracticeSerializer))
    def get(self, request: Request) -> Response:
        """Questions from the learner's weakest lessons, for when nothing is due."""
        return respond_with_all(PracticeSerializer, list_practice(self.learner))
