from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from api.base import LearnerView, Serializer
from api.paging import page_of, respond_with_all
from api.writing import respond, write
from courses.catalogue import find_public_lesson
from review.practice.weakness import list_weakest
from review.progress.activity import describe_activity, list_usual_mistakes
from review.progress.home import describe_home
from review.progress.paths import find_path
from review.progress.states import State, list_standings


class StandingSerializer(Serializer):
    code = serializers.CharField(source="lesson.code")
    title = serializers.CharField(source="lesson.title")
    course = serializers.CharField(source="lesson.course")
    minutes = serializers.IntegerField(source="lesson.minutes", allow_null=True)
    state = serializers.ChoiceField([state.value for state in State])
    missing = serializers.ListField(
        child=serializers.CharField(), help_text="The prerequisites that aren't completed."
    )
    question_count = serializers.IntegerField(source="lesson.question_count")
    questions_known = serializers.IntegerField()
    questions_recalled = serializers.IntegerField()
    already_known = serializers.BooleanField()
    placed = serializers.BooleanField(help_text="It is completed because a placement credited it.")
    can_skip = serializers.BooleanField(
        help_text="Whether `known` completes it. It doesn't where a binding lock is involved."
    )


class ResumeSerializer(Serializer):
    lesson = serializers.CharField()
    block = serializers.CharField(allow_null=True)


class CourseProgressSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    lessons = serializers.IntegerField()
    completed = serializers.IntegerField(help_text="Mastered lessons count here too.")
    mastered = serializers.IntegerField()
    minutes_left = serializers.IntegerField()
    chosen = serializers.BooleanField(help_text="It is in `me/courses/`.")


class HomeSerializer(Serializer):
    today = serializers.DateField(help_text="The learner's study date.")
    resume = ResumeSerializer(allow_null=True)
    next_lesson = serializers.CharField(allow_null=True, help_text="A lesson's code.")
    goal = serializers.CharField(allow_null=True, help_text="As in `me/courses/`.")
    due_count = serializers.IntegerField()
    streak = serializers.IntegerField()
    courses = CourseProgressSerializer(many=True)
    lessons = StandingSerializer(many=True)


class ActivityQuerySerializer(Serializer):
    days = serializers.IntegerField(default=365, min_value=1, max_value=36_500)


class ActiveDaySerializer(Serializer):
    date = serializers.DateField()
    answers = serializers.IntegerField()
    right = serializers.IntegerField()


class ActiveDayPageSerializer(Serializer):
    results = ActiveDaySerializer(many=True, source="days")
    next = serializers.URLField(allow_null=True, help_text="Always null: it is all one page.")
    today = serializers.DateField(help_text="The learner's study date.")
    first_date = serializers.DateField(help_text="The first date that `days` covers.")
    last_date = serializers.DateField(help_text="Today, or later after a change of time zone.")


class UsualMistakeSerializer(Serializer):
    code = serializers.CharField(help_text="For programs. Show `title` or `example`.")
    title = serializers.CharField(allow_null=True, help_text="Null if an author named it.")
    count = serializers.IntegerField()
    example = serializers.CharField(help_text="The feedback from the last time.")
    lesson = serializers.CharField()


class WeakLessonSerializer(Serializer):
    code = serializers.CharField()
    title = serializers.CharField()
    chance = serializers.FloatField(help_text="Of getting one of its questions right today.")


class PathSerializer(Serializer):
    lessons = StandingSerializer(many=True)
    minutes = serializers.IntegerField()


class HomeView(LearnerView):
    @extend_schema(responses=HomeSerializer)
    def get(self, request: Request) -> HttpResponse:
        """Where the learner stands, and what to do next."""
        return respond(write(HomeSerializer, describe_home(self.learner)))


class ActivityView(LearnerView):
    @extend_schema(parameters=[ActivityQuerySerializer], responses=ActiveDayPageSerializer)
    def get(self, request: Request) -> Response:
        """The recent study dates that have an answer, oldest first. Undone ones don't count."""
        activity = describe_activity(self.learner, **self.read_query(ActivityQuerySerializer))
        return Response(ActiveDayPageSerializer(activity).data)


class MistakesView(LearnerView):
    @extend_schema(responses=page_of(UsualMistakeSerializer))
    def get(self, request: Request) -> Response:
        """The learner's named mistakes, most frequent first."""
        return respond_with_all(UsualMistakeSerializer, list_usual_mistakes(self.learner))


class WeakestView(LearnerView):
    @extend_schema(responses=page_of(WeakLessonSerializer))
    def get(self, request: Request) -> Response:
        """The lessons in which the learner has answered marked questions, weakest first."""
        return respond_with_all(WeakLessonSerializer, list_weakest(self.learner))


class PathView(LearnerView):
    @extend_schema(responses=PathSerializer)
    def get(self, request: Request, code: str) -> Response:
        """The lessons still needed to reach a goal, in an order that works."""
        goal, _ = find_public_lesson(code, self.learner)
        return Response(PathSerializer(find_path(list_standings(self.learner), goal.code)).data)
