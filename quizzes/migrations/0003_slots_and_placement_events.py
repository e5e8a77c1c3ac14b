import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    """Changes names only. No table or row is touched."""

    dependencies = [("quizzes", "0002_index_the_log_by_study_date")]

    operations = [
        migrations.AlterModelTable(name="placement", table="quizzes_placement"),
        migrations.RenameModel(old_name="Placement", new_name="Slot"),
        migrations.AlterField(
            model_name="slot",
            name="lesson_revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="slots",
                to="courses.lessonrevision",
            ),
        ),
        migrations.AlterField(
            model_name="slot",
            name="question",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="slots",
                to="quizzes.question",
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="kind",
            field=models.CharField(
                choices=[
                    ("hint", "Hint"),
                    ("solution", "Solution"),
                    ("undo", "Undo"),
                    ("suspend", "Suspend"),
                    ("resume", "Resume"),
                    ("visit", "Visit"),
                    ("read", "Read"),
                    ("known", "Known"),
                    ("not_known", "Not Known"),
                    ("placement", "Placement"),
                ],
                max_length=12,
            ),
        ),
    ]
