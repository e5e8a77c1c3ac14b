"""Asks the database's full-text index which live lessons hold a query."""

from dataclasses import dataclass

from django.db import connection

from courses.models import PUBLIC_STATUSES


@dataclass(frozen=True)
class Match:
    revision_id: int
    code: str
    course: str
    title: str
    key_terms: str
    bold_terms: str
    headings: str
    # The database's own measure. Higher is better.
    relevance: float


_SELECT = """
    SELECT d.revision_id, l.code, c.code, d.title, d.key_terms, d.bold_terms, d.headings,
        {relevance}
    FROM {source}
    JOIN courses_lesson l ON l.live_id = d.revision_id
    JOIN courses_course c ON c.id = l.course_id
    JOIN courses_lessonrevision r ON r.id = d.revision_id
    WHERE {match} AND r.status IN (%s, %s)
"""
_SQL = {
    "sqlite": _SELECT.format(
        relevance="-bm25(search_index)",
        source="search_index CROSS JOIN search_document d ON d.revision_id = search_index.rowid",
        match="search_index MATCH %s",
    ),
    "postgresql": _SELECT.format(
        relevance="ts_rank(d.vector, query, 1)",
        source="to_tsquery('simple', %s) query CROSS JOIN search_document d",
        match="d.vector @@ query",
    ),
}


def find_matches(phrases: list[list[str]], prefix: str | None = None) -> list[Match]:
    """Terms hold only the letters a to z, so they can't be taken for the query language."""
    star, both = ("*", " AND ") if connection.vendor == "sqlite" else (":*", " & ")
    terms = {term for phrase in phrases for term in phrase} | ({prefix + star} if prefix else set())
    # Match phrases with LIKE, since PostgreSQL's index has no positions after the 16,383rd word.
    patterns = [f"% {' '.join(phrase)} %" for phrase in phrases if len(phrase) > 1]
    with connection.cursor() as cursor:
        cursor.execute(
            _SQL[connection.vendor] + " AND d.text LIKE %s" * len(patterns),
            [both.join(sorted(terms)), *map(str, PUBLIC_STATUSES), *patterns],
        )
        return [Match(*row) for row in cursor.fetchall()]
