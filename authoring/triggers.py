"""Database triggers that give the content a new version whenever any of it is written.

No code, shell session or SQL statement can therefore leave a process with a stale cache. A version
is random, because a count would repeat after a rollback or a restore.
"""

import secrets
from collections.abc import Iterator
from typing import Any

from django.db import connections

from courses.models import ContentVersion, Course, Lesson, LessonRevision, Module, Prerequisite
from quizzes.models import Edit, Question, QuestionRevision, Slot, Variant

CHANGING = (Course, Module, Lesson, Prerequisite, Question, Edit)
# A new row in these changes nothing until a row of a CHANGING table points at it.
APPEND_ONLY = (LessonRevision, QuestionRevision, Variant, Slot)

_VERSION_TABLE = ContentVersion._meta.db_table
# Ignore statements that matched no rows, such as those that Django sends when it deletes a learner.
_POSTGRESQL_FUNCTION = f"""
    CREATE OR REPLACE FUNCTION new_content_version() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
        IF EXISTS (SELECT FROM changed) THEN
            UPDATE {_VERSION_TABLE} SET stamp = md5(gen_random_uuid()::text);
        END IF;
        RETURN NULL;
    END $$
"""
_CREATE = {
    "postgresql": """
        CREATE OR REPLACE TRIGGER {name} AFTER {event} ON {table}
        REFERENCING {rows} TABLE AS changed EXECUTE FUNCTION new_content_version()
    """,
    "sqlite": f"""
        CREATE TRIGGER IF NOT EXISTS {{name}} AFTER {{event}} ON {{table}}
        BEGIN UPDATE {_VERSION_TABLE} SET stamp = hex(randomblob(16)); END
    """,
}


def create_triggers(using: str, **_: Any) -> None:
    """Runs after every `migrate`, since SQLite drops a table's triggers when the table changes."""
    connection = connections[using]
    tables = connection.introspection.table_names()
    if _VERSION_TABLE not in tables:
        return
    ContentVersion.objects.using(using).get_or_create(
        pk=1, defaults={"stamp": secrets.token_hex(16)}
    )
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(_POSTGRESQL_FUNCTION)
        for table, event in _list_watched_writes():
            if table in tables:
                name = f"{table}_{event.lower()}_version"
                rows = "OLD" if event == "DELETE" else "NEW"
                statement = _CREATE[connection.vendor]
                cursor.execute(statement.format(name=name, event=event, table=table, rows=rows))


def _list_watched_writes() -> Iterator[tuple[str, str]]:
    for model in (*CHANGING, *APPEND_ONLY):
        yield model._meta.db_table, "UPDATE"
        yield model._meta.db_table, "DELETE"
        if model in CHANGING:
            yield model._meta.db_table, "INSERT"
