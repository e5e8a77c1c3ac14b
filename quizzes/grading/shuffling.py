"""Options whose keys and order say nothing about the answer."""

import random
from collections.abc import Callable, Iterable, Sequence
from textwrap import shorten
from typing import Any

from pydantic import model_validator

from courses.digest import digest_of
from courses.markup.html import restore_tex
from quizzes.grading.display import Option
from quizzes.grading.fields import Html, Settings, Slug

SHUFFLED_VARIANTS = 5
_MOST_SHUFFLES = 20
_LONGEST_NAME = 60


class Distractor(Settings):
    """An option that belongs nowhere in the answer."""

    # Allowed so that a distractor can be written like the options beside it. Nothing refers to it.
    key: Slug | None = None
    text: Html

    @model_validator(mode="before")
    @classmethod
    def _allow_bare_text(cls, value: object) -> object:
        return value if isinstance(value, dict | cls) else {"text": value}


def make_option(html: str) -> Option:
    """Return an option whose `key` is derived only from the text that the learner sees.

    An author's own names, such as a, b, c, would give the order away, even if hashed. This `key`
    also stays the same when the answer is corrected, so old responses can be marked again.
    """
    return Option(digest_of(restore_tex(html))[:12], html)


def shuffle_options(
    options: Iterable[Option],
    seed: str,
    is_answer: Callable[[Sequence[Option]], bool] = lambda shuffled: False,
) -> list[Option]:
    """Return the options in an order that doesn't depend on the order that they came in.

    It avoids the orders for which `is_answer` is true. If half of all orders are right, `is_answer`
    should always be false: otherwise a learner would only have to reverse what they see.
    """
    shuffled = sorted(options, key=lambda option: option.key)
    generator = random.Random(seed)
    for _ in range(_MOST_SHUFFLES):
        generator.shuffle(shuffled)
        if not is_answer(shuffled):
            break
    return shuffled


def draw_reshuffles() -> list[dict[str, Any]]:
    """Return variants with the same settings. Each one's own seed gives it another order."""
    return [{} for _ in range(SHUFFLED_VARIANTS)]


def refuse_same_texts(options: Sequence[Option]) -> None:
    if repeated := next((item for item in options if options.count(item) > 1), None):
        raise ValueError(
            f"“{name_option(repeated)}” is there twice, and learners couldn't tell which is which. "
            "Reword one."
        )


def name_option(option: Option) -> str:
    """Return a short plain text for an option. One that is only a picture may have none."""
    text = shorten(option.text, _LONGEST_NAME, placeholder="…")
    return (option.text[:_LONGEST_NAME] if text == "…" else text) or option.key
