"""Adds one learner's first tries to the questions' sums."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from fractions import Fraction
from functools import cache

from authoring.insight.items import QuestionSums, WrongPart
from authoring.insight.logs import Attempt, Log
from authoring.insight.syllabus import Syllabus
from courses.digest import digest_of
from quizzes.grading.results import Verdict
from quizzes.models import Variant

_NUMBER = re.compile(r"-?\d{1,30}(\.\d{1,30}|/[1-9]\d{0,29})?", re.ASCII)
_LONGEST_READING = 400


class FirstTries:
    def __init__(self, syllabus: Syllabus, sums_of: Callable[[int], QuestionSums]) -> None:
        self._items = syllabus.items
        self._sums_of = sums_of
        self._number_data = cache(_number_data)
        self._list_wrong_parts = cache(self._read_wrong_parts)

    def add(self, log: Log) -> None:
        tries = self._find_first(log.attempts)
        # A run of predictions scores the share of its steps that were right.
        scores = {
            question_id: sum(attempt.is_recalled for attempt in steps) / len(steps)
            for question_id, steps in tries.items()
        }
        marked: Counter[int] = Counter()
        right: dict[int, float] = defaultdict(float)
        for question_id, score in scores.items():
            if not (item := self._items[question_id]).is_self_rated:
                marked[item.course_id] += 1
                right[item.course_id] += score
        for question_id, score in scores.items():
            item = self._items[question_id]
            others_right, others = right[item.course_id], marked[item.course_id]
            wrong_parts = []
            if not item.is_self_rated:
                others_right, others = others_right - score, others - 1
                for attempt in tries[question_id]:
                    if attempt.wrong_parts:
                        variant = self._number_data(attempt.variant_id)
                        wrong_parts += self._list_wrong_parts(
                            attempt.wrong_parts, attempt.step, variant
                        )
            self._sums_of(question_id).add(score, others_right, others, wrong_parts)

    def _find_first(self, attempts: Iterable[Attempt]) -> dict[int, list[Attempt]]:
        first: dict[int, dict[str | None, Attempt]] = defaultdict(dict)
        for attempt in attempts:
            item = self._items.get(attempt.question_id)
            if item and attempt.revision_id in item.revisions:
                # Only a run has steps. In another question, `step` is the name of a part.
                own = (
                    replace(attempt, step=None)
                    if attempt.step is not None and item.makes_card
                    else attempt
                )
                first[item.id].setdefault(own.step, own)
        return {question_id: list(steps.values()) for question_id, steps in first.items()}

    @staticmethod
    def _read_wrong_parts(parts: str, step: str | None, variant: int) -> list[WrongPart]:
        wrong_parts = []
        for name, part in json.loads(parts).items():
            if part["verdict"] == Verdict.WRONG:
                label = f"step {step}" if step else name
                read_as = part["read_as"]
                value = Fraction(read_as) if _NUMBER.fullmatch(read_as) else read_as.casefold()
                identity = digest_of(f"{variant} {label} {value}")[:20]
                mistakes = part["mistake"], tuple(part["candidates"])
                wrong_parts.append(
                    WrongPart(identity, label, read_as[:_LONGEST_READING], variant, *mistakes)
                )
        return wrong_parts


def _number_data(variant_id: int) -> int:
    """Return a number for the variant's data: 0 for the author's own, even with shuffled choices.

    All students' own variants in homework count as one more set, -1.
    """
    variant = Variant.objects.only("number", "changes").get(pk=variant_id)
    if not variant.changes:
        return 0
    return -1 if variant.number is None else variant.number
