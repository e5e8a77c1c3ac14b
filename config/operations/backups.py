"""A whole site as one file that any supported database can take back.

The file is gzipped JSON, a value a line: a header, then each table's columns and its rows, then an
end line. The header names the migrations in force, so a later version can restore it and migrate.
"""

import base64
import gzip
import json
import os
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from accounts.emails import fit_email

FORMAT = "slopewise backup 1"

_CHUNK_SIZE = 500
# A site is empty if it has none of these. Migrating fills some other tables.
_SIGNS_OF_USE = ("accounts_learner", "courses_course")


class BackupError(Exception):
    pass


def write_backup(path: Path) -> int:
    """Write the database as it is at one moment, while the site serves. Return the row count."""
    if path.exists():
        raise BackupError(f"{path} exists already. Choose another name.")
    rows = 0
    # Written privately and then renamed, so a backup that stops half-way leaves no file.
    with tempfile.NamedTemporaryFile(dir=path.parent) as draft:
        with gzip.open(draft, "wt", compresslevel=3) as file, _one_moment():
            loader = MigrationExecutor(connection).loader
            if not (applied := sorted(loader.applied_migrations)):
                raise BackupError("There is no site here. Check SLOPEWISE_HOME or DATABASE_URL.")
            print(json.dumps({"format": FORMAT, "migrations": applied}), file=file)
            for model in _list_tables(loader, applied).values():
                columns = [field.attname for field in model._meta.concrete_fields]
                print(json.dumps({"table": model._meta.db_table, "columns": columns}), file=file)
                for row in (
                    model._base_manager.order_by().values_list(*columns).iterator(_CHUNK_SIZE)
                ):
                    print(json.dumps(row, default=_write_value), file=file)
                    rows += 1
            print(json.dumps({"end": rows}), file=file)
        draft.flush()
        os.fsync(draft.fileno())
        os.link(draft.name, path)
    return rows


def restore_backup(path: Path) -> int:
    """Load a backup into a database that holds no site. Return the row count."""
    _refuse_a_site_in_use()
    # Read through once first, so that a damaged file changes nothing.
    header = _check_file(path)
    executor = MigrationExecutor(connection)
    wanted = [(app, name) for app, name in header["migrations"]]
    if set(wanted) - set(executor.loader.graph.nodes):
        raise BackupError("This backup is from a later Slopewise. Upgrade, then restore it.")
    if set(executor.loader.applied_migrations) - set(wanted):
        raise BackupError(
            "This backup is from an earlier Slopewise. Restore it into a new database."
        )
    executor.migrate(list({app: (app, name) for app, name in sorted(wanted)}.values()))
    tables = _list_tables(executor.loader, wanted)
    with transaction.atomic():
        connection.ops.execute_sql_flush(connection.ops.sql_flush(no_style(), list(tables)))
        rows = _load_rows(islice(_read_lines(path), 1, None), tables)
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
                cursor.execute(statement)
    call_command("migrate", interactive=False, verbosity=0)
    return rows


def _list_tables(
    loader: MigrationLoader, migrations: list[tuple[str, str]]
) -> dict[str, type[models.Model]]:
    """Return the models as those migrations left them, which may be behind this version's."""
    found = loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in found if not model._meta.proxy}


@contextmanager
def _one_moment() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # Our own transactions take SQLite's write lock, which would hold up every answer.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _write_value(value: object) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def _refuse_a_site_in_use() -> None:
    with connection.cursor() as cursor:
        for table in set(_SIGNS_OF_USE) & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {table} LIMIT 1")
            if cursor.fetchone():
                raise BackupError(
                    "This database holds a site already. "
                    "Point SLOPEWISE_HOME or DATABASE_URL at a new one."
                )


def _read_lines(path: Path) -> Iterator[Any]:
    with gzip.open(path, "rt") as file:
        yield from map(json.loads, file)


def _check_file(path: Path) -> dict[str, Any]:
    try:
        lines = _read_lines(path)
        header = last = next(lines, None)
        rows = 0
        for last in lines:
            rows += isinstance(last, list)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError):
        header = None
    if not isinstance(header, dict) or header.get("format") != FORMAT or last != {"end": rows}:
        raise BackupError(f"{path} isn't a whole Slopewise backup.")
    return header


def _load_rows(lines: Iterator[Any], tables: dict[str, type[models.Model]]) -> int:
    count = 0
    heading: dict[str, Any] = {}
    for is_row, group in groupby(lines, key=lambda line: isinstance(line, list)):
        if not is_row:
            *_, heading = group
            continue
        model = tables[heading["table"]]
        fields = {field.attname: field for field in model._meta.concrete_fields}
        readers = {name: _prepare_field(fields[name]) for name in heading["columns"]}
        while chunk := list(islice(group, _CHUNK_SIZE)):
            model._base_manager.bulk_create(
                model(
                    **{
                        name: read(value)
                        for (name, read), value in zip(readers.items(), row, strict=True)
                    }
                )
                for row in chunk
            )
            count += len(chunk)
    return count


def _prepare_field(field: "models.Field[Any, Any]") -> Callable[[Any], Any]:
    if isinstance(field, models.DateField):
        # Otherwise saving would stamp it with the present time.
        field.auto_now = field.auto_now_add = False
    if isinstance(field, models.EmailField):
        # On SQLite, 0.1.0 could store an address that is too long for PostgreSQL's column.
        return lambda email: email and fit_email(email)
    return field.to_python
