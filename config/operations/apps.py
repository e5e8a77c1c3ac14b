from celery.signals import task_postrun
from django.apps import AppConfig


class OperationsConfig(AppConfig):
    name = "config.operations"

    def ready(self) -> None:
        from config.operations.jobs import note_run

        task_postrun.connect(note_run)
