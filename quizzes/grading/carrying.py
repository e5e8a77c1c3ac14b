"""Carries the numbers that a learner was shown over to a later revision's steps."""

from collections.abc import Mapping
from typing import Any

from quizzes.grading.kinds.base import Kind
from quizzes.grading.steps.filling import list_placeholders
from quizzes.grading.steps.settings import store_draw


def can_carry_numbers(old: Kind, old_prompt: str, new: Kind) -> bool:
    """Say whether the new steps, on any old draw, work on the values that its learner saw."""
    for name in list_seen(old, old_prompt):
        if name in old.given:
            if name not in new.given:
                return False
        elif name not in new.steps or new.plan.steps[name].tree != old.plan.steps[name].tree:
            return False
    return all(name in old.given for name, given in new.given.items() if given.is_drawn)


def carry_numbers(
    old: Kind, old_prompt: str, drawn: Mapping[str, Any], new: Kind
) -> dict[str, Any]:
    """Return the new revision's `drawn` that corresponds to a draw of the old revision.

    A constant that the question didn't show is part of the key, so its corrected value is used.
    """
    seen = list_seen(old, old_prompt)
    return {
        name: drawn[name]
        if name in drawn and (name in seen or old.given[name].is_drawn or new.given[name].is_drawn)
        else value
        for name, value in store_draw(new.draw)["drawn"].items()
    }


def list_seen(kind: Kind, prompt: str) -> set[str]:
    """Return the names whose values the question shows, and those that they come from."""
    labels = [step.label for step in kind.steps.values()]
    texts = (prompt, kind.show(seed=""), kind.describe_data(), labels)
    sources = kind.plan.sources
    shown = sources.keys() & list_placeholders(" ".join(map(str, texts)))
    return shown.union(*(sources[name] for name in shown))
