from typing import Any

import django.db.models.deletion
from django.db import migrations, models

# A document is inserted and deleted, but never updated.
CREATE_INDEX = {
    "sqlite": [
        """CREATE VIRTUAL TABLE search_index USING fts5(
            text, content=search_document, content_rowid=revision_id, tokenize=ascii)""",
        """CREATE TRIGGER search_index_insert AFTER INSERT ON search_document BEGIN
            INSERT INTO search_index (rowid, text) VALUES (new.revision_id, new.text); END""",
        """CREATE TRIGGER search_index_delete AFTER DELETE ON search_document BEGIN
            INSERT INTO search_index (search_index, rowid, text)
            VALUES ('delete', old.revision_id, old.text); END""",
    ],
    "postgresql": [
        # A vector can't pass 1 MB. The end of the text lists every word, so the middle can be spared.
        """ALTER TABLE search_document ADD COLUMN vector tsvector GENERATED ALWAYS AS (
            to_tsvector('simple', left(text, 200000) || ' ' || right(text, 400000))) STORED""",
        "CREATE INDEX search_index ON search_document USING gin (vector)",
    ],
}


def create_index(apps: Any, schema_editor: Any) -> None:
    for statement in CREATE_INDEX[schema_editor.connection.vendor]:
        schema_editor.execute(statement)


def drop_index(apps: Any, schema_editor: Any) -> None:
    if schema_editor.connection.vendor == "sqlite":
        schema_editor.execute("DROP TABLE search_index")


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("courses", "0002_content_version"),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="search_document",
                        serialize=False,
                        to="courses.lessonrevision",
                    ),
                ),
                ("title", models.TextField()),
                (
                    "key_terms",
                    models.TextField(help_text="Those of the front matter, and the title itself."),
                ),
                (
                    "bold_terms",
                    models.TextField(help_text="What the text puts in bold, or defines in a list."),
                ),
                ("headings", models.TextField()),
                (
                    "text",
                    models.TextField(
                        help_text="The blocks, the front matter, then each word once."
                    ),
                ),
            ],
        ),
        migrations.RunPython(create_index, drop_index),
    ]
