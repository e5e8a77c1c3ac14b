import pytest

from authoring.insight.models import CourseStatistics, QuestionStatistics
from authoring.insight.updating import advance_run, request_run


@pytest.fixture
def gather(db):
    """Work the statistics out, and return the questions' by key and the course's as `T`."""

    def run():
        request_run()
        advance_run(seconds=60)
        return {row.question.key: row for row in QuestionStatistics.objects.all()} | {
            row.course.code: row for row in CourseStatistics.objects.all()
        }

    return run
