"""Finds words in what learners can read: never in drafts, hints, keys or solutions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from django.db.models import Case, When

from courses.graph import natural_key
from courses.markup.readable import to_readable_text, to_searchable_text
from courses.models import Lesson
from quizzes.lessons import Block

MOST_RESULTS = 20
_MOST_LESSONS_READ = 100
_SNIPPET_REACH = 70


@dataclass(frozen=True)
class Hit:
    code: str
    title: str
    block: str | None
    snippet: str


def search_lessons(query: str, closed: Collection[str] = ()) -> list[Hit]:
    """Return the lessons that hold every word, best first. Of `closed` ones, only titles count."""
    words = query.lower().split()[:8]
    lessons = Lesson.objects.public()
    # The source only narrows the search. SQLite can't ignore case outside ASCII.
    for word in filter(str.isascii, words):
        lessons = lessons.filter(live__source__icontains=word)
    by_title = Case(When(live__title__icontains=query.strip(), then=0), default=1)
    rows = lessons.order_by(by_title, "code").values_list("code", "live__title", "live__blocks")
    ranked = []
    for code, title, blocks in rows[:_MOST_LESSONS_READ] if words else ():
        heading = f"{code} {title}".lower()
        shown = [] if code in closed else blocks
        texts = [to_searchable_text(block["html"]).lower() for block in shown]
        whole = " ".join([heading, *texts])
        if all(word in whole for word in words):
            rank = -sum(word in heading for word in words), -sum(map(whole.count, words))
            ranked.append((rank, natural_key(code), code, title, _pick(shown, texts, words)))
    return [
        Hit(code, title, block["id"], _quote(block, words)) if block else Hit(code, title, None, "")
        for *_, code, title, block in sorted(ranked, key=lambda item: item[:2])[:MOST_RESULTS]
    ]


def _pick(blocks: Sequence[Block], texts: Sequence[str], words: list[str]) -> Block | None:
    """Return the first block with the whole phrase, or else with the most words."""
    scores = [(" ".join(words) in text, sum(word in text for word in words)) for text in texts]
    best = max(scores, default=(False, 0))
    return blocks[scores.index(best)] if best[1] else None


def _quote(block: Block, words: list[str]) -> str:
    text = to_readable_text(block["html"])
    at = min((found for word in words if (found := text.lower().find(word)) >= 0), default=0)
    start, end = max(at - _SNIPPET_REACH, 0), at + 2 * _SNIPPET_REACH
    shown = text[start:end].split(" ")[bool(start) : -1 if end < len(text) else None]
    return ("… " if start else "") + " ".join(shown) + (" …" if end < len(text) else "")
