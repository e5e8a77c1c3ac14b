import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("courses", "0001_initial"),
        ("quizzes", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CourseFigures",
            fields=[
                (
                    "course",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="courses.course",
                    ),
                ),
                ("learners", models.PositiveIntegerField()),
                ("finished", models.PositiveIntegerField(verbose_name="reached the end")),
                ("stopped", models.PositiveIntegerField()),
                ("detail", models.JSONField()),
            ],
            options={
                "verbose_name": "course",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="QuestionFigures",
            fields=[
                (
                    "question",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="quizzes.question",
                    ),
                ),
                ("learners", models.PositiveIntegerField()),
                ("first_try_rate", models.FloatField(null=True)),
                ("difficulty", models.FloatField(null=True)),
                ("discrimination", models.FloatField(null=True)),
                ("stopped", models.PositiveIntegerField()),
                ("is_flagged", models.BooleanField(verbose_name="flag")),
                ("detail", models.JSONField()),
            ],
            options={
                "verbose_name": "question",
                "default_permissions": ["view"],
            },
        ),
        migrations.CreateModel(
            name="Subtotal",
            fields=[
                ("name", models.CharField(max_length=40, primary_key=True, serialize=False)),
                (
                    "sums",
                    models.TextField(help_text="JSON, which is parsed only if a slice adds to it."),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Survey",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("began_at", models.DateTimeField(help_text="Empty between walks.", null=True)),
                ("reached_learner", models.BigIntegerField(default=0)),
                ("work_seconds", models.FloatField(default=0)),
                (
                    "log_ends",
                    models.JSONField(
                        default=list, help_text="How far the log went as the walk began."
                    ),
                ),
                (
                    "figures_at",
                    models.DateTimeField(help_text="When the last whole walk began.", null=True),
                ),
                ("rests_until", models.DateTimeField(null=True)),
            ],
            options={
                "default_permissions": (),
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_survey")
                ],
            },
        ),
    ]
