import pytest

from authoring.insight.models import CourseFigures, QuestionFigures
from authoring.insight.surveying import advance_survey, request_survey


@pytest.fixture
def survey(db):
    """Work the figures out, and return the questions' by key and the course's as `T`."""

    def run():
        request_survey()
        advance_survey(seconds=60)
        return {row.question.key: row for row in QuestionFigures.objects.all()} | {
            row.course.code: row for row in CourseFigures.objects.all()
        }

    return run
