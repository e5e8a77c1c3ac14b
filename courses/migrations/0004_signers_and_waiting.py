from django.conf import settings
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.migrations.state import StateApps


def copy_signers_names(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    revisions = apps.get_model("courses", "LessonRevision").objects
    learners = apps.get_model(settings.AUTH_USER_MODEL).objects
    for pk, email in learners.filter(pk__in=revisions.values("signed_off_by")).values_list(
        "pk", "email"
    ):
        revisions.filter(signed_off_by=pk).update(signer_name=email or "")


def keep_lessons_waiting(apps: StateApps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """A live lesson that was in review, and had no draft, used to wait without the flag."""
    lessons = apps.get_model("courses", "Lesson").objects
    lessons.filter(draft=None, live__status="in_review").update(proposed=True)


class Migration(migrations.Migration):
    dependencies = [("courses", "0003_reviews_and_staging")]

    operations = [
        migrations.RunPython(copy_signers_names, migrations.RunPython.noop),
        migrations.RunPython(keep_lessons_waiting, migrations.RunPython.noop),
    ]
