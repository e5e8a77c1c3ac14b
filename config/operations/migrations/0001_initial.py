from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="JobRun",
            fields=[
                ("name", models.CharField(max_length=100, primary_key=True, serialize=False)),
                ("last_ran_at", models.DateTimeField()),
                ("last_failed_at", models.DateTimeField(null=True)),
                (
                    "failure",
                    models.CharField(blank=True, help_text="The log has the rest.", max_length=100),
                ),
            ],
            options={
                "verbose_name": "background job",
            },
        ),
    ]
