from celery import shared_task

from quizzes.regrading.services import advance_next


@shared_task
def advance_regrades() -> None:
    advance_next()
