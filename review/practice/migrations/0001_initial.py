import django.db.models.deletion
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
            name="Prediction",
            fields=[
                (
                    "answer",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="prediction",
                        serialize=False,
                        to="quizzes.answer",
                    ),
                ),
                ("probability", models.FloatField()),
                (
                    "correct",
                    models.BooleanField(help_text="Right, and without having seen the solution."),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Weights",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("weights", models.JSONField()),
                ("covariance", models.JSONField()),
                ("learned_until", models.DateTimeField(null=True)),
                (
                    "turns",
                    models.PositiveBigIntegerField(
                        default=0, help_text="How many batches it has learned."
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("id", 1)), name="one_regression")
                ],
            },
        ),
        migrations.CreateModel(
            name="Estimate",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "name",
                    models.CharField(
                        help_text="`ability`, `question ID` or `skill LESSON_ID`.", max_length=40
                    ),
                ),
                (
                    "rating",
                    models.FloatField(help_text="In logits. Higher is more likely to be right."),
                ),
                ("seen", models.PositiveIntegerField()),
                ("fast_residuals", models.FloatField()),
                ("slow_residuals", models.FloatField()),
                ("day_residuals", models.FloatField()),
                ("last_day", models.IntegerField()),
                (
                    "learner",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="estimates",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("learner", "name"), name="one_own_estimate"),
                    models.UniqueConstraint(
                        condition=models.Q(("learner", None)),
                        fields=("name",),
                        name="one_shared_estimate",
                    ),
                ],
            },
        ),
    ]
