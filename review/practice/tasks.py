from celery import shared_task

from review.practice.training import learn_from_new_answers

# Bounded, so that a backlog doesn't keep the embedded timer from its other jobs.
BATCHES_PER_TURN = 4


@shared_task
def train_learner_model() -> None:
    for _ in range(BATCHES_PER_TURN):
        if not learn_from_new_answers():
            return
