from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SearchConfig(AppConfig):
    name = "quizzes.search"

    def ready(self) -> None:
        from quizzes.search.indexing import index_after_migrating

        post_migrate.connect(index_after_migrating, sender=self)
