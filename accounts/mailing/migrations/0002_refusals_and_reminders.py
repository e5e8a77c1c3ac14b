from typing import Any

from django.db import migrations, models


def flag_reminders(apps: Any, schema_editor: Any) -> None:
    letters = apps.get_model("mailing", "Letter").objects
    letters.filter(name__startswith="reminder ").update(is_reminder=True)


class Migration(migrations.Migration):
    dependencies = [
        ("mailing", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="letter",
            name="is_reminder",
            field=models.BooleanField(
                default=False,
                help_text="Sent only if its learner still wants reminders at this address.",
            ),
        ),
        migrations.AddField(
            model_name="letter",
            name="refused_at",
            field=models.DateTimeField(help_text="When it was refused for good.", null=True),
        ),
        migrations.RunPython(flag_reminders, migrations.RunPython.noop),
    ]
