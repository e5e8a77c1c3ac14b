"""Marks one typed number. The first rule that fits decides; docs/grading.md lists them."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from html import escape

from courses.markup.readable import to_readable_text
from quizzes.grading.figures import unit
from quizzes.grading.precision import Fit, Precision, Target, compare_figures, is_exact
from quizzes.grading.results import AskAgain, PartFault, PartMark, Verdict
from quizzes.grading.typed.numbers import Reading


@dataclass(frozen=True)
class Mistake:
    code: str
    value: Fraction
    # `{yours}` stands for what the learner typed.
    feedback_html: str


@dataclass(frozen=True)
class Carried:
    """A value worked correctly from the learner's own earlier parts."""

    value: Fraction
    from_right_parts: bool


class Expected:
    """What a part's answer is compared with. All but the key is worked out only if needed."""

    def __init__(
        self, key: Target, mistakes: Sequence[Mistake] = (), carried: Sequence[Carried] = ()
    ) -> None:
        self.key = key
        self._carried = carried
        self._mistakes = mistakes

    def mistakes(self) -> Iterable[Mistake]:
        return self._mistakes

    def carried(self) -> Iterable[Carried]:
        return self._carried

    def rounded_on_the_way(self, *, roughly: bool) -> Iterable[float]:
        """The results of correct working rounded to two decimals or more, or `roughly`, to one."""
        return ()


@dataclass(frozen=True)
class Judged:
    mark: PartMark
    # What the learner may have gone on with: the value as typed, then as it was before rounding.
    own_values: tuple[Fraction, ...]


def judge(part: str, reading: Reading, expected: Expected, precision: Precision) -> Judged:
    """Mark a reading, or raise AskAgain where a mark would be unfair."""

    def give(verdict: Verdict, values: Iterable[Fraction], html: str | None = None) -> Judged:
        mark = mark_with_feedback(verdict, reading.read_as, html)
        return Judged(mark, tuple(dict.fromkeys([reading.value, *values])))

    def ask_again(code: str, message: str) -> AskAgain:
        return AskAgain(PartFault(part, code, message, reading.read_as))

    key = expected.key
    fit = precision.compare(reading, key)
    if fit is Fit.EXACT or (fit is Fit.CLOSE and precision.tolerance is not None):
        return give(Verdict.RIGHT, [key.value])

    mistakes = [
        mistake
        for mistake in expected.mistakes()
        if mistake.value != key.value and resembles(reading, Target(mistake.value, key.scale))
    ]
    if fit is Fit.CLOSE and not mistakes:
        return give(Verdict.RIGHT, [key.value])

    carried = [
        item
        for item in expected.carried()
        if item.value != key.value
        and precision.compare(reading, Target(item.value, key.scale)) in (Fit.EXACT, Fit.CLOSE)
        # Where the exact value is asked for, a rounded earlier part is no excuse.
        and not (item.from_right_parts and precision.figures == "exact")
    ]
    # After a wrong slope, an intercept of 30 that follows exactly is no rounding of 33.
    follows_exactly = any(
        item.value == reading.value and not item.from_right_parts for item in carried
    )
    if fit is Fit.CLOSE:
        raise ask_again(
            "too_coarse",
            f"{reading.read_as} has too few figures to tell the right value from a common "
            "mistake. Give more figures, or a fraction.",
        )
    if fit is Fit.COARSE and not follows_exactly:
        raise ask_again(
            "too_coarse", f"{reading.read_as} has too few figures. {precision.state_precision()}"
        )

    if carried:
        values = [item.value for item in carried]
        if any(item.from_right_parts for item in carried):
            return give(Verdict.RIGHT, values)
        return give(
            Verdict.FOLLOW_THROUGH,
            values,
            "This follows correctly from your earlier answer. Fix that one, then redo this.",
        )

    # Careful working that happens to land on a named mistake gets the benefit of the doubt.
    if _is_rounded_early(reading, key.value, expected.rounded_on_the_way(roughly=not mistakes)):
        raise ask_again(
            "rounded_early",
            f"{reading.read_as} is what you get by rounding on the way. Keep fractions or more "
            "figures in your working, and round only at the end.",
        )
    return Judged(
        mark_mistakes(reading.read_as, [(item.code, item.feedback_html) for item in mistakes]),
        tuple(dict.fromkeys([reading.value, *(mistake.value for mistake in mistakes)])),
    )


def resembles(reading: Reading, target: Target) -> bool:
    return is_exact(reading, target) or compare_figures(reading, target.value) is Fit.CLOSE


def mark_with_feedback(verdict: Verdict, read_as: str, html: str | None) -> PartMark:
    return PartMark(verdict, read_as, feedback=html and to_readable_text(html), feedback_html=html)


def mark_mistakes(read_as: str, mistakes: Iterable[tuple[str, str]]) -> PartMark:
    """Given the code and feedback of each mistake that fits, name the only one or offer all."""
    by_code: dict[str, str] = {}
    for code, feedback in mistakes:
        by_code.setdefault(code, feedback.replace("{yours}", escape(read_as)))
    if not by_code:
        return PartMark(Verdict.WRONG, read_as)
    codes = tuple(by_code)
    if len(codes) == 1:
        html = by_code[codes[0]]
        return PartMark(Verdict.WRONG, read_as, codes[0], (), to_readable_text(html), html)
    items = "".join(f"<li>{feedback}</li>\n" for feedback in by_code.values())
    html = f"<p>More than one slip leads there. Check which is yours:</p>\n<ul>{items}</ul>"
    return PartMark(Verdict.WRONG, read_as, None, codes, to_readable_text(html), html)


def _is_rounded_early(reading: Reading, key: Fraction, results: Iterable[float]) -> bool:
    if reading.from_decimals and abs(reading.value - key) <= abs(key) / 200:
        return True
    if compare_figures(reading, key) is not Fit.MISS:
        return False  # A plain rounding gets here only by missing the author's tolerance.
    place = reading.last_place
    if abs(reading.value) > unit(300) or (place or 0) > 300:
        return False
    slack = 0.0
    if place is not None and (place <= -2 or abs(reading.value) >= unit(place + 1)):
        slack = float(unit(place)) / 2
    typed, exact = float(reading.value), float(key)
    return any(
        abs(typed - result) <= slack + 1e-10 * abs(result)
        and not math.isclose(result, exact, rel_tol=1e-10)
        for result in results
    )
