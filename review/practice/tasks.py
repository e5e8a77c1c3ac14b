import time

from celery import shared_task

from review.practice.training import take_turn

# Bounded, so that a backlog doesn't keep a worker from its other jobs.
SECONDS_PER_RUN = 2


@shared_task
def train_learner_model() -> None:
    deadline = time.monotonic() + SECONDS_PER_RUN
    while take_turn() and time.monotonic() < deadline:
        pass
