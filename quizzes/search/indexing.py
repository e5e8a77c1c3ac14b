"""Indexes what learners can read: never drafts, hints, keys or solutions."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import escape
from typing import Any

from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from courses.markup.html import fill_question_slots
from courses.markup.readable import to_searchable_text
from courses.models import Lesson, LessonRevision
from quizzes.models import QuestionRevision, Slot
from quizzes.search.models import Document
from quizzes.search.words import list_words, to_ascii, to_name, to_term
from quizzes.variants import write_first_prompt

# Each turn is one short write, so answers don't wait for SQLite's lock.
_LESSONS_PER_TURN = 20

_BOLD = re.compile(r"<(strong|b|dt|dfn)\b[^>]*>(.{1,2000}?)</\1>", re.DOTALL)
_HEADING = re.compile(r"<(h[1-6]|summary)\b[^>]*>(.{1,2000}?)</\1>", re.DOTALL)
_END_OF_SYMBOL = re.compile(r"</m(?:i|n|o|text)>")


def update_index() -> None:
    """Index each live revision that isn't yet, and drop the rest. Safe to run twice at once."""
    live = Lesson.objects.public().values("live")
    missing = LessonRevision.objects.filter(pk__in=live, search_document=None)
    ids = list(missing.values_list("pk", flat=True))
    for start in range(0, len(ids), _LESSONS_PER_TURN):
        turn = ids[start : start + _LESSONS_PER_TURN]
        revisions = list(LessonRevision.objects.filter(pk__in=turn).select_related("lesson"))
        documents = map(_write_document, revisions, list_block_html(revisions))
        Document.objects.bulk_create(list(documents), ignore_conflicts=True)
    ids = list(Document.objects.exclude(pk__in=live).values_list("pk", flat=True))
    for start in range(0, len(ids), _LESSONS_PER_TURN):
        Document.objects.filter(pk__in=ids[start : start + _LESSONS_PER_TURN]).delete()


def index_after_migrating(**details: Any) -> None:
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        update_index()


def list_block_html(revisions: Sequence[LessonRevision]) -> list[list[str]]:
    """Return each revision's blocks with its own prompts. Borrowed questions are left out."""
    prompts: dict[int, dict[int, str]] = defaultdict(dict)
    rows = Slot.objects.filter(lesson_revision__in=revisions).values_list(
        "lesson_revision", "position", "question_revision", "question_revision__prompt_html"
    )
    templates = QuestionRevision.objects.in_bulk(
        [pk for *_, pk, html in rows if "{{" in (html or "")]
    )
    for revision_id, position, pk, html in rows:
        prompts[revision_id][position] = (
            write_first_prompt(templates[pk]) if pk in templates else html or ""
        )
    return [
        [fill_question_slots(block["html"], prompts[revision.pk]) for block in revision.blocks]
        for revision in revisions
    ]


def list_bold_terms(html: str) -> list[str]:
    return [to_name(_read_words(inner)) for _, inner in _BOLD.findall(html)]


def _write_document(revision: LessonRevision, blocks: Sequence[str]) -> Document:
    front, html = revision.front, "".join(blocks)
    title = list_words(f"{revision.lesson.code} {revision.title}")
    key_terms = [list_words(item["term"]) for item in front["terms"]]
    about = [escape(front["summary"] or ""), *front["objectives"]]
    about += [item["html"] for item in front["terms"]]
    pieces = [*map(_read_words, blocks), title, *key_terms, *map(_read_words, about)]
    # Whole words too, since an unfinished "derivat" doesn't start the term "deriv".
    words = {word for piece in pieces for word in piece}
    vocabulary = sorted({*map(to_ascii, words), *map(to_term, words)})
    return Document(
        revision=revision,
        title=_write_lines([title]),
        key_terms="\n".join(map(to_name, [*key_terms, list_words(revision.title)])),
        bold_terms="\n".join(list_bold_terms(html)),
        headings=_write_lines(_read_words(inner) for _, inner in _HEADING.findall(html)),
        text="\n".join([_write_lines(pieces), *vocabulary]),
    )


def _read_words(html: str) -> list[str]:
    return list_words(to_searchable_text(_END_OF_SYMBOL.sub(r" \g<0> ", html)))


def _write_lines(pieces: Iterable[list[str]]) -> str:
    """With a space on both sides of every term, so that a phrase can be found as a substring."""
    return "\n".join(f" {' '.join(map(to_term, words))} " for words in pieces)
