"""Ranks the lessons that match a query, and quotes the best block of each."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import accumulate, chain

from courses.content_version import cached_until_content_changes
from courses.graph import measure_depths, natural_key
from courses.markup.readable import to_readable_text
from courses.models import LessonRevision, Prerequisite
from quizzes.search.indexing import list_block_html, list_bold_terms, update_index
from quizzes.search.matching import Match, find_matches
from quizzes.search.models import Document
from quizzes.search.words import Query, list_terms, read_query

MOST_RESULTS = 20
_SNIPPET_REACH = 70


@dataclass(frozen=True)
class Hit:
    code: str
    title: str
    block: str | None
    snippet: str


def search_lessons(
    text: str, closed: Collection[str] = (), hidden_courses: Collection[str] = ()
) -> list[Hit]:
    """Return the lessons that hold every word, best first. Of `closed` ones, only titles count."""
    query = read_query(text)
    if not query.phrases:
        return []
    depths = _prepare_search()

    def find(phrases: list[list[str]], prefix: str | None = None) -> list[Match]:
        wanted = [*map(_join, phrases), f" {prefix or ''}"]
        return [
            match
            for match in find_matches(phrases, prefix)
            if match.course not in hidden_courses
            if match.code not in closed or all(piece in match.title for piece in wanted)
        ]

    matches = find(query.phrases)
    if not matches and query.unfinished:
        matches = find(query.phrases[:-1], query.unfinished)
    whole = _join(query.terms)
    together = {match.code for match in find([query.terms])} if len(query.phrases) > 1 else set()

    def rank(match: Match) -> tuple[object, ...]:
        is_key_term = query.name in match.key_terms.splitlines()
        defines = is_key_term or query.name in match.bold_terms.splitlines()
        return (
            not is_key_term,
            not defines,
            # Later lessons often repeat a definition, so prefer the earliest lesson that has it.
            depths.get(match.code, 0) if defines else 0,
            -sum(f" {term} " in match.title for term in query.terms),
            whole not in match.headings,
            match.code not in together,
            -match.relevance,
            natural_key(match.code),
        )

    return _describe(sorted(matches, key=rank)[:MOST_RESULTS], query, closed)


@cached_until_content_changes(1)
def _prepare_search() -> dict[str, int]:
    """Bring the index up to date, and return how deep each lesson lies among prerequisites."""
    update_index()
    needs = defaultdict(list)
    for code, needed in Prerequisite.objects.values_list("lesson__code", "needs__code"):
        needs[code].append(needed)
    return measure_depths(needs)


def _describe(matches: list[Match], query: Query, closed: Collection[str]) -> list[Hit]:
    ids = [match.revision_id for match in matches]
    by_id = LessonRevision.objects.only("title", "blocks").in_bulk(ids)
    revisions = [by_id[revision_id] for revision_id in ids]
    texts = dict(Document.objects.filter(pk__in=ids).values_list("pk", "text"))
    hits = []
    for match, revision, html in zip(matches, revisions, list_block_html(revisions), strict=True):
        lines = [] if match.code in closed else texts.get(revision.pk, "").split("\n")
        best = _pick_block(lines[: len(html)], html, query)
        if best is None:
            hits.append(Hit(match.code, revision.title, None, ""))
        else:
            block_id = revision.blocks[best]["id"]
            hits.append(Hit(match.code, revision.title, block_id, _quote(html[best], query)))
    return hits


def _pick_block(lines: list[str], html: list[str], query: Query) -> int | None:
    """Return a block with the whole query, or else with the most of its words.

    Among those, the first that defines it wins, and then the first that spells it as it was typed.
    """
    starts = _list_starts(query)
    scores = [
        (
            _join(query.terms) in line,
            sum(f" {term} " in line for term in query.terms),
            sum(start in line for start in starts),
        )
        for line in lines
    ]
    best = max(scores, default=(False, 0, 0))
    if not any(best):
        return None
    candidates = [position for position, score in enumerate(scores) if score == best]
    typed = re.compile(rf"(?<!\w){re.escape(query.typed)}(?!\w)", re.IGNORECASE)
    defining = (at for at in candidates if query.name in list_bold_terms(html[at]))
    as_typed = (at for at in candidates if typed.search(html[at]))
    return next(chain(defining, as_typed, candidates))


def _quote(html: str, query: Query) -> str:
    text, starts = to_readable_text(html), _list_starts(query)
    # A phrase of several words is quoted from its first.
    starts += [_join(phrase[:1]) for phrase in query.phrases]
    words = text.split(" ")
    offsets = accumulate((len(word) + 1 for word in words), initial=0)
    found = (
        # In a script without spaces, a "word" can be the whole paragraph.
        offset + (_find_letter(word, query) if len(word) > _SNIPPET_REACH else 0)
        for word, offset in zip(words, offsets, strict=False)
        if any(start in _join(list_terms(word)) for start in starts)
    )
    at = next(found, 0)
    start, end = max(at - _SNIPPET_REACH, 0), at + 2 * _SNIPPET_REACH
    if start and " " in text[start:at]:
        start = text.index(" ", start) + 1
    if end < len(text) and " " in text[at:end]:
        end = text.rindex(" ", at, end)
    return ("… " if start else "") + text[start:end] + (" …" if end < len(text) else "")


def _find_letter(word: str, query: Query) -> int:
    phrase = query.phrases[0]
    places = (at for at in range(len(word)) if list_terms(word[at : at + len(phrase)]) == phrase)
    return next(places, 0)


def _list_starts(query: Query) -> list[str]:
    """Return what a line holds if it has one of the query's phrases, or its unfinished word."""
    starts = list(map(_join, query.phrases))
    if typed := query.unfinished:
        # Typing may have gone past the end of the word's stem.
        starts += [f" {typed}", *(f" {typed[:end]} " for end in range(4, len(typed)))]
    return starts


def _join(terms: list[str]) -> str:
    return f" {' '.join(terms)} "
