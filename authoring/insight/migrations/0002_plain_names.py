from typing import Any

from django.db import migrations, models


def rename_permissions(apps: Any, schema_editor: Any) -> None:
    """Whoever was given one keeps it."""
    permissions = apps.get_model("auth", "Permission").objects
    for subject in ("course", "question"):
        permissions.filter(
            content_type__app_label="insight", codename=f"view_{subject}figures"
        ).update(codename=f"view_{subject}statistics")


class Migration(migrations.Migration):
    dependencies = [("insight", "0001_initial"), ("auth", "0012_alter_user_first_name_max_length")]

    operations = [
        migrations.RenameModel("QuestionFigures", "QuestionStatistics"),
        migrations.RenameModel("CourseFigures", "CourseStatistics"),
        migrations.RemoveConstraint("Survey", "one_survey"),
        migrations.RenameModel("Survey", "StatisticsRun"),
        migrations.RenameField("StatisticsRun", "figures_at", "statistics_at"),
        migrations.AddConstraint(
            "StatisticsRun",
            models.CheckConstraint(condition=models.Q(("id", 1)), name="one_statistics_run"),
        ),
        migrations.AlterField(
            "StatisticsRun",
            "began_at",
            models.DateTimeField(help_text="Empty between runs.", null=True),
        ),
        migrations.AlterField(
            "StatisticsRun",
            "log_ends",
            models.JSONField(default=list, help_text="How far the log went as the run began."),
        ),
        migrations.AlterField(
            "StatisticsRun",
            "statistics_at",
            models.DateTimeField(help_text="When the last whole run began.", null=True),
        ),
        migrations.RunPython(rename_permissions, migrations.RunPython.noop),
    ]
