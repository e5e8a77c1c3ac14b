"""Chooses a placement's next question."""

from collections import Counter
from collections.abc import Sequence

from accounts.models import Learner
from quizzes.variants import LoadedVariant, load_variants, show_for_review
from review.numbers import Position
from review.placement.credit import Reply, Result, infer
from review.placement.inference import Outcome
from review.placement.questions import OwnQuestion, list_marked_questions
from review.placement.scopes import load_scope
from review.progress.states import Standing

MOST_QUESTIONS = 30
_MOST_FROM_A_LESSON = 3
# A question is put off if it is easier to guess than this, or has more boxes, or three stars.
_EASY_GUESS, _MANY_PARTS, _HARDEST = 0.1, 3, 3


def choose_question(
    learner: Learner, result: Result, standings: Sequence[Standing]
) -> tuple[int, LoadedVariant] | None:
    """Return a lesson's id and a question from it, or None when the placement should end."""
    placement, replies = result.placement, result.replies
    if len(replies) >= MOST_QUESTIONS:
        return None
    scope = load_scope(placement.scope_id)
    asked = {item.question_id: item for item in load_variants(r.variant for r in replies).values()}
    questions = _list_askable(result, standings, asked)
    askable = {
        scope.numbers[lesson_id]: min(question.usual_guess_chance for question in own)
        for lesson_id, own in questions.items()
    }
    belief = infer(placement, replies)
    number = belief.choose_lesson(askable)
    if number is None:
        # Inference alone opens no binding lock, so a likely lesson there is still worth a question.
        guarded = {item.lesson.id for item in standings if not item.can_skip}
        unproved = (guarded & questions.keys()) - result.answered_right
        likely = (n for n in askable if scope.lesson_ids[n] in unproved and belief.chances[n] > 0.5)
        number = next(likely, None)
    if number is None:
        return None
    lesson_id = scope.lesson_ids[number]
    positions = [
        # With the placement's id, so that a second placement starts from other numbers.
        Position(item.id, placement.pk, asked[item.id].number if item.id in asked else None)
        for item in questions[lesson_id]
    ]
    shown = show_for_review(learner.pk, positions)
    variants = [shown[item.id].variant for item in questions[lesson_id] if item.id in shown]
    variants.sort(key=lambda item: (item.question_id in asked, *_list_flaws(item)))
    return (lesson_id, variants[0]) if variants else None


def _list_askable(
    result: Result, standings: Sequence[Standing], asked: dict[int, LoadedVariant]
) -> dict[int, Sequence[OwnQuestion]]:
    """Return the questions that may be asked now, by their lesson's id."""
    numbers, credit = load_scope(result.placement.scope_id).numbers, set(result.placement.credit)
    spent_lessons = _find_spent_lessons(result.replies)
    times = Counter(reply.question_id for reply in result.replies)
    # A question comes a second time only with other numbers.
    spent = {key for key, item in asked.items() if times[key] > 1 or not _has_other_numbers(item)}
    questions = dict(list_marked_questions())
    for lesson_id in {reply.lesson_id for reply in result.replies} & questions.keys():
        questions[lesson_id] = [item for item in questions[lesson_id] if item.id not in spent]
    in_doubt = (
        item.lesson.id
        for item in standings
        if not item.is_closed and ((item.placed and item.lesson.id in credit) or not item.is_done)
    )
    return {
        key: questions[key]
        for key in in_doubt
        if key in numbers and key not in spent_lessons and questions.get(key)
    }


def _find_spent_lessons(replies: Sequence[Reply]) -> set[int]:
    times = Counter(reply.lesson_id for reply in replies)
    return {
        reply.lesson_id
        for reply in replies
        if reply.outcome is Outcome.UNKNOWN or times[reply.lesson_id] >= _MOST_FROM_A_LESSON
    }


def _has_other_numbers(variant: LoadedVariant) -> bool:
    return bool(variant.number) and not variant.is_reshuffle


def _list_flaws(variant: LoadedVariant) -> tuple[bool, ...]:
    kind = variant.kind
    return (
        kind.guess_chance > _EASY_GUESS,
        kind.stars == _HARDEST,
        len(variant.display.parts) > _MANY_PARTS,
    )
