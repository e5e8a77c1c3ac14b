from http import HTTPStatus
from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from api.base import LearnerView, Serializer
from api.fields import AnswerIdField
from api.paging import PageQuerySerializer, page_of, respond_with_all, respond_with_page
from api.questions import HelpSerializer, LessonLinkSerializer, QuestionSerializer
from api.writing import respond, write
from courses.outlines import find_public_course
from review.actions import set_suspended, undo_rating
from review.ahead import Ahead, list_ahead
from review.forecast import forecast
from review.practice.follow_ups import Link, follow_up_miss, list_lesson_practice
from review.practice.weakness import list_practice
from review.queue import list_due, select_visible_cards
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
    covers = serializers.ListField(
        child=serializers.IntegerField(),
        help_text="The other waiting questions that a right, unaided answer can cover.",
    )
    placed = serializers.BooleanField(
        help_text="It checks a placed lesson, and has no card to suspend until it is answered."
    )


class CourseQuerySerializer(Serializer):
    course = serializers.CharField(required=False, help_text="A course's code: only its cards.")


class AheadQuerySerializer(CourseQuerySerializer):
    days = serializers.IntegerField(
        default=7, min_value=0, max_value=60, help_text="How many days after today to include."
    )
    after = serializers.IntegerField(
        default=0, min_value=0, max_value=2**63 - 1, help_text="Taken from `next`."
    )
    with_help = serializers.BooleanField(default=False, help_text="Whether to fill `help`.")


class LaterReviewSerializer(Serializer):
    date = serializers.DateField()
    question = QuestionSerializer()


class ComingCardSerializer(DueSerializer):
    offered_on = serializers.DateField(
        allow_null=True,
        help_text="When Review asks it if every review is right and unaided. Null if it is then "
        "covered, or held back by the daily limit, for all of these days.",
    )
    later = LaterReviewSerializer(many=True, help_text="Its further reviews, on those terms.")


class AheadSerializer(Serializer):
    results = ComingCardSerializer(many=True)
    help = serializers.DictField(
        child=HelpSerializer(), help_text="By `ID/VARIANT`, for each question on this page."
    )
    next = serializers.URLField(allow_null=True)
    today = serializers.DateField(help_text="The learner's study date.")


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
    covered_on = serializers.DateField(
        allow_null=True, help_text="When a review of another question last stood in for its own."
    )
    covered_by = serializers.IntegerField(
        source="covered_by_id",
        allow_null=True,
        help_text="That question. Both are null again once this one is answered.",
    )


class ForecastQuerySerializer(CourseQuerySerializer):
    days = serializers.IntegerField(default=14, min_value=1, max_value=366)


class ForecastDaySerializer(Serializer):
    date = serializers.DateField()
    due = serializers.IntegerField()
    offered = serializers.IntegerField(
        help_text="What the daily limit lets through, with cards held back from earlier days."
    )


class CourseQueueSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    due_count = serializers.IntegerField(help_text="The length of `review/due/` for this course.")


class ReviewSummarySerializer(Serializer):
    today = serializers.DateField(help_text="The learner's study date.")
    remembered = serializers.IntegerField(help_text="Today's reviews rated Hard or better.")
    missed = serializers.IntegerField(help_text="Cards whose first answer today was rated Again.")
    covered = CardSerializer(many=True, help_text="The cards that today's reviews have covered.")
    due_count = serializers.IntegerField(help_text="The length of `review/due/`.")
    held_back = serializers.IntegerField(help_text="Due, but beyond today's limit.")
    daily_limit = serializers.IntegerField()
    courses = CourseQueueSerializer(many=True, help_text="Every course in the learner's Review.")


class UndoSerializer(Serializer):
    answer = AnswerIdField(required=False, help_text="Name it, and a retry undoes nothing more.")


class UndoneSerializer(Serializer):
    answer = serializers.UUIDField(source="id")
    question = serializers.IntegerField(source="question_id")


class PracticeSerializer(Serializer):
    question = QuestionSerializer()
    chance = serializers.FloatField(help_text="That the learner gets it right.")


class PracticeQuerySerializer(CourseQuerySerializer):
    lesson = serializers.CharField(required=False, help_text="A lesson's code: its questions.")


class StepBackSerializer(Serializer):
    question = QuestionSerializer()
    link = serializers.ChoiceField(
        [link.value for link in Link], help_text="What it is to the question that was missed."
    )


class AfterMissSerializer(Serializer):
    misses = serializers.IntegerField(help_text="Today's wrong answers since the last right one.")
    retry = QuestionSerializer(
        allow_null=True, help_text="The question with numbers not seen today, if it has any."
    )
    step_back = StepBackSerializer(
        allow_null=True, help_text="From the second miss: the weakest question that it builds on."
    )


class CourseQueueView(LearnerView):
    def read_query(self, serializer: type[Serializer]) -> dict[str, Any]:
        """Refuse a course that the learner can't see, whose queue would only look empty."""
        query = super().read_query(serializer)
        if "course" in query:
            find_public_course(query["course"], self.learner, field="course")
        return query


class DueView(CourseQueueView):
    @extend_schema(parameters=[CourseQuerySerializer], responses=page_of(DueSerializer))
    def get(self, request: Request) -> HttpResponse:
        """Today's reviews, ready to answer. A day's work is bounded, so it is all one page."""
        cards = list_due(self.learner, **self.read_query(CourseQuerySerializer))
        return respond({"results": [write(DueSerializer, card) for card in cards], "next": None})


class AheadView(CourseQueueView):
    @extend_schema(parameters=[AheadQuerySerializer], responses=AheadSerializer)
    def get(self, request: Request) -> HttpResponse:
        """The cards of today and the coming days, each with the variant that it will show."""
        query = self.read_query(AheadQuerySerializer)
        with_help = query.pop("with_help")
        ahead = list_ahead(self.learner, **query)
        address, after = request.build_absolute_uri(), ahead.more_after
        return respond(
            {
                "results": [write(ComingCardSerializer, card) for card in ahead.cards],
                "help": _write_help(ahead) if with_help else {},
                "next": after and replace_query_param(address, "after", after),
                "today": ahead.today,
            }
        )


def _write_help(ahead: Ahead) -> dict[str, Any]:
    questions = [card.question for card in ahead.cards]
    questions += [review.question for card in ahead.cards for review in card.later]
    writer = HelpSerializer()
    return {
        f"{shown.variant.question_id}/{shown.variant.name}": writer.to_representation(shown)
        for shown in questions
    }


class SummaryView(CourseQueueView):
    @extend_schema(parameters=[CourseQuerySerializer], responses=ReviewSummarySerializer)
    def get(self, request: Request) -> Response:
        """How today's reviews have gone, on all of the learner's devices, and what is left."""
        summary = summarise_today(self.learner, **self.read_query(CourseQuerySerializer))
        return Response(ReviewSummarySerializer(summary).data)


class CardsView(LearnerView):
    @extend_schema(parameters=[PageQuerySerializer], responses=page_of(CardSerializer))
    def get(self, request: Request) -> Response:
        """A card for each question that the learner has answered."""
        catch_up(self.learner.pk)
        cards = select_visible_cards(self.learner).select_related("question__lesson")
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


class ForecastView(CourseQueueView):
    @extend_schema(parameters=[ForecastQuerySerializer], responses=page_of(ForecastDaySerializer))
    def get(self, request: Request) -> Response:
        """How many cards come due on each day, starting with today and whatever is overdue."""
        days = forecast(self.learner, **self.read_query(ForecastQuerySerializer))
        return respond_with_all(ForecastDaySerializer, days)


class PracticeView(CourseQueueView):
    @extend_schema(parameters=[PracticeQuerySerializer], responses=page_of(PracticeSerializer))
    def get(self, request: Request) -> Response:
        """Questions from one lesson, or from the weakest. Answer them with `practice` set."""
        query = self.read_query(PracticeQuerySerializer)
        if "lesson" in query:
            questions = list_lesson_practice(self.learner, query["lesson"])
        else:
            questions = list_practice(self.learner, query.get("course"))
        return respond_with_all(PracticeSerializer, questions)


class AfterMissView(LearnerView):
    @extend_schema(responses=AfterMissSerializer)
    def get(self, request: Request, question: int) -> Response:
        """What to practise after missing this question. Answer it with `practice` set."""
        return Response(AfterMissSerializer(follow_up_miss(self.learner, question)).data)
