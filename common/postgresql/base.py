"""Django's PostgreSQL backend, made safe behind a pooler such as PgBouncer.

In transaction mode a pooler may give each transaction another server session, so nothing that
belongs to a session can be kept between two of them.
"""

from typing import Any

from django.db.backends.postgresql import base


class DatabaseWrapper(base.DatabaseWrapper):
    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        connection = super().get_new_connection(conn_params)
        (server_pid,) = connection.execute("SELECT pg_backend_pid()").fetchone()
        connection.commit()
        # A pooler makes up the process id that it reports. Not all can keep prepared statements.
        if server_pid != connection.info.backend_pid:
            connection.prepare_threshold = None
        return connection

    def chunked_cursor(self) -> Any:
        """Use a server-side cursor only inside a transaction, which stays in one session."""
        return super().chunked_cursor() if self.in_atomic_block else self.cursor()
