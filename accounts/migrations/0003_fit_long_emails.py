from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor
from django.db.models.functions import Length

from accounts.emails import MAX_EMAIL_LENGTH, fit_email


def fit_long_emails(apps: Apps, editor: BaseDatabaseSchemaEditor) -> None:
    """SQLite stored addresses that had grown past their column when they were lower-cased."""
    for model, column in (("accounts.Learner", "email"), ("mailing.Letter", "to")):
        rows = apps.get_model(model).objects.using(editor.connection.alias)
        too_long = rows.alias(length=Length(column)).filter(length__gt=MAX_EMAIL_LENGTH)
        for row_id, email in list(too_long.values_list("pk", column)):
            rows.filter(pk=row_id).update(**{column: fit_email(email)})


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_confirmation_and_invitations"), ("mailing", "0001_initial")]

    operations = [migrations.RunPython(fit_long_emails, migrations.RunPython.noop)]
