from celery import shared_task

from authoring.insight.surveying import advance_survey


@shared_task
def survey_learners() -> None:
    advance_survey()
