from django.apps import AppConfig, apps
from django.db.models.signals import post_migrate


class AuthoringConfig(AppConfig):
    name = "authoring"

    def ready(self) -> None:
        from authoring.groups import create_groups
        from authoring.triggers import create_triggers

        # Django sends this only for apps that have models.
        post_migrate.connect(create_groups, sender=apps.get_app_config("courses"))
        post_migrate.connect(create_triggers, sender=apps.get_app_config("courses"))
