from typing import Any

from django.db import migrations, models


def drop_renamed_jobs(apps: Any, schema_editor: Any) -> None:
    runs = apps.get_model("operations", "JobRun").objects
    runs.filter(name__regex=r"^(insight|mailing|practice|regrading)\.").delete()


class Migration(migrations.Migration):
    dependencies = [
        ("operations", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="WriteProbe",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("filler", models.BinaryField()),
            ],
        ),
        migrations.RunPython(drop_renamed_jobs, migrations.RunPython.noop),
    ]
