from celery import shared_task

from authoring.insight.updating import advance_run


@shared_task
def update_statistics() -> None:
    advance_run()
