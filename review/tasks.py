"""Background jobs. Each finds its work in the database, so a lost message loses nothing."""

import logging

from celery import shared_task

from quizzes.models import Unscheduled
from review.reminders import queue_reminders
from review.scheduling import catch_up

LEARNERS_PER_TASK = 50

logger = logging.getLogger(__name__)


@shared_task
def find_unscheduled() -> None:
    learner_ids = list(Unscheduled.objects.values_list("learner_id", flat=True).distinct())
    for start in range(0, len(learner_ids), LEARNERS_PER_TASK):
        batch = learner_ids[start : start + LEARNERS_PER_TASK]
        schedule_learners.apply_async((batch,), expires=60)


@shared_task
def schedule_learners(learner_ids: list[int]) -> None:
    try:
        catch_up(*learner_ids)
    except Exception:
        if len(learner_ids) == 1:
            # Their `Unscheduled` rows stay, so the next run tries again.
            logger.exception("Could not schedule the answers of learner %s.", *learner_ids)
            return
        # One at a time, so that one learner's failure holds up nobody else.
        for learner_id in learner_ids:
            schedule_learners([learner_id])


@shared_task
def send_reminders() -> None:
    queue_reminders()
