"""The ready-made groups: those of the staff, and teachers."""

from typing import Any

from django.apps import AppConfig, apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db import connections
from django.db.migrations.executor import MigrationExecutor
from django.db.models import Q

from accounts.invitations import TEACHER_GROUP

_READ_LESSONS = ("courses.view_lesson", "courses.view_lessonrevision")
_LOOK_AFTER_QUESTIONS = (
    *("regrading.view_*", "regrading.add_*", "regrading.change_*"),
    *("insight.view_*", "feedback.view_*"),
)
GRANTS = {
    "author": (
        *_READ_LESSONS,
        *_LOOK_AFTER_QUESTIONS,
        *(
            f"courses.{action}_{model}"
            for action in ("view", "add", "change")
            for model in ("course", "module", "lesson", "coursefile")
        ),
        "courses.delete_module",
    ),
    "reviewer": (
        *_READ_LESSONS,
        *_LOOK_AFTER_QUESTIONS,
        *("courses.view_course", "courses.view_module", "courses.view_coursefile"),
        "courses.sign_off_lesson",
    ),
    "support": (*_READ_LESSONS, "feedback.view_*", "feedback.change_*", "quizzes.view_answer"),
}


def create_groups(sender: AppConfig, using: str, **_: Any) -> None:
    """Runs after migrating. It only adds, so whatever else a site has granted stays."""
    executor = MigrationExecutor(connections[using])
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return  # Only part of the schema is there.
    for label in {grant.partition(".")[0] for grants in GRANTS.values() for grant in grants}:
        # Django creates permissions app by app, and may not have reached these apps yet.
        create_permissions(apps.get_app_config(label), verbosity=0, using=using)
    for name, grants in GRANTS.items():
        wanted = Q()
        for grant in grants:
            label, _dot, codename = grant.partition(".")
            named = Q(codename__startswith=codename[:-1]) if "*" in grant else Q(codename=codename)
            wanted |= Q(content_type__app_label=label) & named
        group, _created = Group.objects.using(using).get_or_create(name=name)
        group.permissions.add(*Permission.objects.using(using).filter(wanted))
    Group.objects.using(using).get_or_create(name=TEACHER_GROUP)
