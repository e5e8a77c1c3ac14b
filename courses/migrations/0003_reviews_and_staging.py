import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("courses", "0002_content_version"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Review",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[("approved", "Approved"), ("sent_back", "Sent back")],
                        max_length=10,
                    ),
                ),
                ("reviewer_name", models.CharField(max_length=500)),
                ("comment", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SentForm",
            fields=[
                ("digest", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("next_url", models.TextField()),
                ("sent_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.RenameField(
            model_name="course",
            old_name="imported_marks",
            new_name="imported_fingerprints",
        ),
        migrations.AddField(
            model_name="asset",
            name="staged",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="course",
            name="staged",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="lesson",
            name="kept_files",
            field=models.JSONField(
                default=dict,
                help_text="Restored assets that it keeps, by path, where other lessons use a newer one.",
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="staged",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AddField(
            model_name="lessonrevision",
            name="signer_name",
            field=models.CharField(
                blank=True, help_text="Stays if the signer's account is deleted.", max_length=500
            ),
        ),
        migrations.AddField(
            model_name="lessonrevision",
            name="staged",
            field=models.BooleanField(db_default=False, default=False, editable=False),
        ),
        migrations.AlterField(
            model_name="lesson",
            name="proposed",
            field=models.BooleanField(
                default=False,
                help_text="Its author has said that its latest text is ready for review.",
            ),
        ),
        migrations.AddIndex(
            model_name="asset",
            index=models.Index(
                condition=models.Q(("staged", True)), fields=["digest"], name="staged_assets"
            ),
        ),
        migrations.AddIndex(
            model_name="lessonrevision",
            index=models.Index(
                condition=models.Q(("staged", True)), fields=["lesson"], name="staged_revisions"
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="reviewer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="review",
            name="revision",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="reviews",
                to="courses.lessonrevision",
            ),
        ),
        migrations.AddField(
            model_name="lesson",
            name="sent_back",
            field=models.ForeignKey(
                help_text="The review that its author has yet to answer by asking again.",
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="courses.review",
            ),
        ),
        migrations.AddConstraint(
            model_name="lesson",
            constraint=models.CheckConstraint(
                condition=models.Q(("proposed", False), ("sent_back", None), _connector="OR"),
                name="waiting_or_sent_back",
            ),
        ),
    ]
