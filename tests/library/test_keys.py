"""Answers that are worked out apart from the lessons get full marks, draw after draw."""

import inspect
import json
import os
import re

import numpy as np
import pytest
import sympy

from authoring.bundled import LIBRARY
from quizzes.grading.shuffling import make_option
from tests.library.keys import calculus, classifiers, linear_algebra, regression, statistics
from tests.library.reading import list_marked, read_lessons
from tests.support.pools import draw_pool_once

MODULES = (linear_algebra, calculus, statistics, regression, classifiers)
# Marking all of the draws takes too long for every run. Set this to 100 after changing a lesson.
DRAWS = int(os.environ.get("TEST_LIBRARY_DRAWS", "12"))


@pytest.mark.parametrize("code", sorted(file.stem for file in LIBRARY.glob("*/*.md")))
def test_every_marked_question_takes_the_independent_answer_and_refuses_another(code):
    for question in list_marked(read_lessons()[code]):
        solve = find_solver(question)
        pool = draw_pool_once(question.kind, question.key).changes
        for index, changes in enumerate([{}, *pool[:: -(-len(pool) // DRAWS) or 1]]):
            kind = question.kind.pose(changes)
            answer = solve(*(look_up(kind, question, name) for name in list_arguments(solve)))
            for response in write_responses(kind, question.kind_name, answer):
                assert kind.mark(response).correct, (question.key, changes, response)
                if index == 0 and question.kind_name not in ("choice", "order", "match"):
                    for wrong in spoil(response):
                        assert not kind.mark(wrong).correct, (question.key, wrong)


def find_solver(question):
    name = question.key.replace("-", "_")
    solvers = {getattr(module, name) for module in MODULES if hasattr(module, name)}
    assert len(solvers) == 1, f"#{question.key} needs one function {name} in tests/library/keys/"
    return solvers.pop()


def list_arguments(solve):
    return [name.removesuffix("_") for name in inspect.signature(solve).parameters]


def look_up(kind, question, name):
    if question.kind_name in ("least_squares", "descent"):
        value = getattr(kind.data if name in ("x", "y") else kind, name)
        value = [value.slope, value.intercept] if name in ("line", "start") else value
    else:
        options = [question.kind.stored.get(setting) for setting in ("items", "pairs")]
        shown = question.prompt_html + json.dumps(options)
        assert re.search(rf"\{{\{{{name}\b", shown), f"#{question.key} doesn't show {name}"
        value = kind.draw.value(name)
    return np.array(value, dtype=float).squeeze()[()]


def write_responses(kind, kind_name, answer):
    if kind_name == "descent":
        return [{"step": step, "prediction": write(item)} for step, item in enumerate(answer, 1)]
    if kind_name == "order":
        keys = {item.key: make_option(item.text).key for item in kind.items}
        return [{"order": [keys[key] for key in answer]}]
    if kind_name == "match":
        options = {option.text: option.key for option in kind.show("").choices}
        items = {make_option(pair.text).key: options[answer[pair.key]] for pair in kind.pairs}
        return [{"match": items}]
    parts = kind.show("").parts
    by_part = answer if isinstance(answer, dict) else {parts[0].name: answer}
    assert by_part.keys() == {part.name for part in parts}
    return [{part.name: write(by_part[part.name], part.input) for part in parts}]


def write(value, input_name=None):
    """Numbers get 13 figures, so that none can pass as a rounding of some other key."""
    if isinstance(value, set):
        return sorted(value)
    if input_name == "choice":
        return [value]
    if isinstance(value, str | sympy.Expr):
        return str(value)
    if isinstance(value, tuple):
        number, unit = value
        return f"{write(number)} {unit}"
    if np.ndim(value):
        return f"[{', '.join(map(write, value))}]"
    return f"{value:.12e}" if abs(value) > 1e-11 else "0"


def spoil(response):
    """Yield the response with each typed entry made wrong in turn."""
    for name, value in response.items():
        if isinstance(value, str) and value not in ("up", "down"):
            wrong = re.sub(r"(?<![\w.])\d[\d.]*(e[+-]\d+)?", "987.654", value, count=1)
            yield response | {name: wrong if wrong != value else f"2 + {value}"}
