from django.apps import AppConfig


class LtiConfig(AppConfig):
    name = "classes.lti"
    verbose_name = "LTI"

    def ready(self) -> None:
        from classes.lti.outbox import note_change
        from classes.signals import scores_changed

        scores_changed.connect(note_change)
