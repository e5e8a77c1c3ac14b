from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("courses", "0001_initial")]

    operations = [
        migrations.RemoveConstraint("Edition", "one_edition"),
        migrations.RenameModel("Edition", "ContentVersion"),
        migrations.AddConstraint(
            "ContentVersion",
            models.CheckConstraint(condition=models.Q(("id", 1)), name="one_content_version"),
        ),
    ]
