"""Draws numbers for homework, apart from those that self-study shows.

Anyone can get the solution for a draw in a question's pool. So homework draws from the same ranges
with a secret seed, and leaves out whatever the pool has.
"""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from django.db import transaction
from django.utils.crypto import salted_hmac

from classes.models import AssignedQuestion, Draws
from quizzes.grading.kinds.base import Kind
from quizzes.grading.pools import draw_pool
from quizzes.models import QuestionRevision, Variant
from quizzes.variants import load_kind

Changes = dict[str, Any]

# In a class with more members than this, some get the same numbers.
_MOST_DRAWS = 500
# A round that finds fewer new draws than this has nearly used the ranges up.
_FEWEST_NEW_DRAWS = 10
_KEYS_COMPARED = 20


@dataclass(frozen=True)
class FirstRound:
    changes: list[Changes]
    secrecy: Draws.Secrecy
    exhausted: bool


def find_draws(assigned: AssignedQuestion, revision: QuestionRevision, seats: int) -> Draws:
    """Return the stored draws, first adding more until there is one for each seat, if possible.

    Drawing is slow, so call this outside a transaction.
    """
    draws = Draws.objects.filter(assigned=assigned, revision=revision).first()
    if draws is None:
        first = _draw_first_round(revision, _make_seed(assigned, 0))
        draws, _ = Draws.objects.get_or_create(
            assigned=assigned, revision=revision, defaults=vars(first)
        )
    while not draws.exhausted and len(draws.changes) < min(seats, _MOST_DRAWS):
        draws = _draw_another_round(draws, assigned, revision)
    return draws


def foresee_draws(revision: QuestionRevision) -> FirstRound:
    """Return sample draws, like those that setting the question would give.

    No student gets them.
    """
    return _foresee_draws(revision, revision.digest)


@lru_cache(maxsize=200)
def _foresee_draws(revision: QuestionRevision, digest: str) -> FirstRound:
    """`digest` is for the cache's key, since a restored database can reuse a revision's id."""
    return _draw_first_round(revision, seed="a trial")


def _make_seed(assigned: AssignedQuestion, drawn_so_far: int) -> str:
    """Make a seed without the revision, so that rewording keeps each seat's numbers."""
    return salted_hmac("homework", f"{assigned.pk} {drawn_so_far}", algorithm="sha256").hexdigest()


def _draw_first_round(revision: QuestionRevision, seed: str) -> FirstRound:
    kind = load_kind(revision)
    drawn = _draw(kind, seed)
    private = _leave_out(drawn, _list_in_pools(revision))
    if not _does_key_vary(kind, drawn):
        return FirstRound(private or drawn or [{}], Draws.Secrecy.FIXED, exhausted=True)
    if not private:
        return FirstRound(drawn, Draws.Secrecy.SHARED, exhausted=True)
    return FirstRound(private, Draws.Secrecy.PRIVATE, len(private) < _FEWEST_NEW_DRAWS)


def _draw_another_round(
    draws: Draws, assigned: AssignedQuestion, revision: QuestionRevision
) -> Draws:
    drawn = _draw(load_kind(revision), _make_seed(assigned, len(draws.changes)))
    new = _leave_out(drawn, [*_list_in_pools(revision), *draws.changes])
    with transaction.atomic():
        stored = Draws.objects.select_for_update().get(pk=draws.pk)
        # If the length has changed, another request has already added this round.
        if len(stored.changes) == len(draws.changes):
            stored.changes += new
            stored.exhausted = len(new) < _FEWEST_NEW_DRAWS
            stored.save()
    return stored


def _draw(kind: Kind, seed: str) -> list[Changes]:
    """Variants that only shuffle choices have no changes, and don't count."""
    try:
        return [changes for changes in draw_pool(kind, seed).changes if changes]
    except ValueError:
        return []


def _list_in_pools(revision: QuestionRevision) -> list[Changes]:
    """List the draws in all of a question's pools. Earlier revisions' can still be revealed."""
    variants = Variant.objects.filter(revision__question=revision.question_id, number__isnull=False)
    return list(variants.values_list("changes", flat=True))


def _leave_out(drawn: Sequence[Changes], taken: Sequence[Changes]) -> list[Changes]:
    known = {numbers for changes in taken for numbers in _list_numbers(changes)}
    return [changes for changes in drawn if known.isdisjoint(_list_numbers(changes))]


def _list_numbers(changes: Changes) -> Iterator[str]:
    """Yield a draw as text. Parts that draw data of their own each give their own text."""
    for part in changes.get("part_changes", {"": changes}).items():
        if part[1]:
            yield json.dumps(part, sort_keys=True)


def _does_key_vary(kind: Kind, drawn: Sequence[Changes]) -> bool:
    first = kind.pose().model_response()
    return any(kind.pose(changes).model_response() != first for changes in drawn[:_KEYS_COMPARED])
