import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("quizzes", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="QuestionEdit",
            fields=[],
            options={
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("quizzes.edit",),
        ),
        migrations.CreateModel(
            name="Regrade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("counting", "Counting"),
                            ("counted", "Counted, not started"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("stopped", "Stopped"),
                        ],
                        db_index=True,
                        max_length=10,
                    ),
                ),
                ("lowers_marks", models.BooleanField(default=False)),
                (
                    "notice",
                    models.TextField(blank=True, help_text="Why it stopped, or is counting again."),
                ),
                (
                    "keys",
                    models.JSONField(
                        help_text="A digest of each question's corrections, by its id."
                    ),
                ),
                ("grader_version", models.PositiveSmallIntegerField()),
                ("reached_mark", models.BigIntegerField(default=0)),
                ("last_mark", models.BigIntegerField()),
                ("tally", models.JSONField()),
                ("learners_up", models.BinaryField(default=b"")),
                ("learners_down", models.BinaryField(default=b"")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("worked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("started_at", models.DateTimeField(null=True)),
                (
                    "question",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="quizzes.question",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("reached_mark__lte", models.F("last_mark"))),
                        name="a_walk_ends_at_its_last_mark",
                    )
                ],
            },
        ),
    ]
