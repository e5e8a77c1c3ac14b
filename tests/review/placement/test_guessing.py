"""Each kind's chance of a lucky guess, against a count of all the responses that it can be sent."""

from itertools import combinations, permutations

import pytest

from quizzes.variants import find_variant
from tests.support.content import lesson, question

CHOICES = "[{key: a, text: A, correct: true}, {key: b, text: B}, {key: c, text: C}]"
ITEMS = (
    "[{key: a, text: A, after: []}, {key: b, text: B, after: []}, {key: c, text: C, after: [a]}]"
)
PAIRS = "[{key: a, text: A, with: X}, {key: b, text: B, with: Y}]"
SETTINGS = {
    "one": f"kind: choice\nchoices: {CHOICES}",
    "several": f"kind: choice\nmultiple: true\nchoices: {CHOICES}",
    "order": f"kind: order\nitems: {ITEMS}",
    "match": f"kind: match\npairs: {PAIRS}\ndistractors: [Z]",
    "parts": f"kind: parts\nask:\n- {{name: p, kind: choice, choices: {CHOICES}}}\n"
    f"- {{name: q, kind: choice, choices: {CHOICES}}}",
}


def list_responses(name, shown):
    keys = [choice["key"] for choice in shown["choices"]]
    if name == "order":
        return [{"order": list(order)} for order in permutations(keys)]
    if name == "match":
        items = [item["key"] for item in shown["data"]["items"]]
        return [{"match": dict(zip(items, two, strict=True))} for two in permutations(keys, 2)]
    if name == "parts":
        return [{"p": [first], "q": [second]} for first in "abc" for second in "abc"]
    sizes = (1, 2, 3) if name == "several" else (1,)
    return [{"choice": list(some)} for size in sizes for some in combinations(keys, size)]


def test_a_guess_is_right_as_often_as_its_kind_says(publish, anyone):
    publish(lesson("T.1", *(question(name, settings) for name, settings in SETTINGS.items())))
    for name, shown in anyone.questions("T.1").items():
        kind = find_variant(shown["id"], shown["variant"]).kind
        marks = [kind.mark(response).correct for response in list_responses(name, shown)]
        assert kind.guess_chance == pytest.approx(sum(marks) / len(marks)), name
