"""`given`, `steps` and `require` on each kind, over its whole pool."""

from fractions import Fraction

import pytest
import yaml

from quizzes.grading.fields import Source
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.pools import draw_pool
from quizzes.grading.results import AskAgain

NUMBERS = """
given:
  a: {first: 2, from: -9, to: 9}
  b: {first: 3, from: 1, to: 9}
require: [a != 0]
steps: {c: a * b}
"""
SETTINGS = {
    "number": "answer: c / 7\nlabel: '{{c}}/7'",
    "formula": "variables: [x]\nanswer: c x^(b-1) + 1/(a-b)",
    "text": "answer: ['{{a}} by {{b}}']",
    "choice": """choices:
        - {key: up, text: 'Up to {{c}}', correct: c > 0}
        - {key: down, text: 'Down to {{c}}', correct: c < 0}""",
    "order": "items: [{key: p, text: '{{a}}'}, {key: q, text: '{{b}}'}, {key: r, text: '{{c}} m'}]",
    "match": "pairs: [{key: p, text: a, with: '{{a}}'}, {key: q, text: b, with: '{{b}}'}]",
    "recall": "",
    "explain": "rubric: [{key: p, text: 'Says {{c}}'}]",
    "least_squares": "data: {x: [0, a, b], y: [1, 2, '{{c}}']}",
}


def read(kind, text):
    written = KINDS[kind].model_validate(yaml.load(text, yaml.BaseLoader), context=Source(str, str))
    return KINDS[kind].model_validate(written.stored)


def formula(answer, given, more=""):
    return read("formula", f"variables: [x]\ngiven: {given}\nanswer: '{answer}'\n{more}").pose()


@pytest.mark.parametrize("name", SETTINGS)
def test_every_variant_is_filled_in_and_takes_its_own_key(name):
    template = read(name, NUMBERS + SETTINGS[name])
    pool = draw_pool(template, "seed").changes
    assert len({str(changes) for changes in pool}) == 100
    for changes in pool[::10]:
        kind = template.pose(changes)
        assert kind.mark(kind.model_response()).correct
        assert "{{" not in f"{kind.show('')} {kind.write_solution(None)} {kind.list_rubric()}"


def test_a_question_with_no_names_stores_nothing_about_them():
    assert read("number", "answer: 7").stored == {"answer": "7"}


def test_a_choice_is_right_on_the_draws_where_its_condition_holds():
    template = read("choice", NUMBERS + SETTINGS["choice"])
    negative = template.pose({"drawn": {"a": "-4", "b": "2"}})
    assert template.pose().mark({"choice": ["up"]}).correct
    assert not negative.mark({"choice": ["up"]}).correct
    assert [option.html for option in negative.show("").choices] == ["Up to -8", "Down to -8"]


def test_descent_takes_its_data_and_rate_from_names():
    template = read(
        "descent",
        "given: {ys: {first: [2, 4], from: 1, to: 9, length: 2}, k: 10}\nworking: {r: 1 / k}\n"
        "data: {x: [1, 2], y: ys}\nrate: r\nsteps: [{ask: slope, value: true}]",
    )
    other = template.pose({"drawn": {"ys": ["1", "1"], "k": "10"}})
    assert template.pose().predict(1)["prediction"] == "1"
    assert other.predict(1)["prediction"] == "0.3"
    assert other.describe_data() == template.describe_data()
    assert len(draw_pool(template, "seed").changes) == 80


def test_least_squares_marks_an_authors_mistake_on_each_draw():
    template = read(
        "least_squares",
        "given: {ys: {first: [1, 2, 6], from: 1, to: 9, length: 3}}\ndata: {x: [1, 2, 4], y: ys}\n"
        "ask: slope\nmistakes: [{part: slope, answer: 10 * sum(ys), code: own, feedback: No.}]",
    )
    kind = template.pose({"drawn": {"ys": ["2", "4", "8"]}})
    assert kind.problem.key("slope") == Fraction(2)
    assert kind.mark({"slope": "140"}).parts["slope"].mistake == "own"


@pytest.mark.parametrize(
    ("answer", "given", "key"),
    [
        ("a*n*x^(n-1) + b", "{a: 3, n: 2, b: -1}", "6 * x - 1"),
        ("ax^2 + bx + c", "{a: 1, b: 0, c: -3}", "x^2 - 3"),
        ("{{a}}x - {{b}}x^2", "{a: -1, b: -2}", "-x + 2 * x^2"),
        ("rate e^(rate x)", "{rate: 0.5}", "0.5 * e^(0.5 * x)"),
        ("x^a / b", "{a: -2, b: 1/3}", "x^(-2) / (1/3)"),
        ("a^2 x", "{a: -3}", "9 * x"),
        ("a^x - (x - a)", "{a: 2}", "2^x - (x - 2)"),
    ],
)
def test_names_in_a_formula_are_constants(answer, given, key):
    kind = formula(answer, given)
    assert kind.model_response() == {"formula": key}
    assert kind.mark({"formula": key}).correct
    assert not kind.mark({"formula": f"{key} + 1"}).correct


def test_a_learner_cannot_type_a_name_for_its_value():
    with pytest.raises(AskAgain):
        formula("a x", "{a: 3}").mark({"formula": "a x"})


def test_a_root_in_a_step_stays_exact_in_a_formula():
    kind = formula("r x", "{a: 2}", "steps: {r: sqrt(a)}")
    assert kind.mark({"formula": "2x/sqrt(2)"}).correct


def test_a_required_form_is_judged_with_the_numbers_worked_in():
    kind = formula("a^2 x^2 + 2a b x + b^2", "{a: 2, b: -3}", "form: expanded")
    assert kind.mark({"formula": "4x^2 - 12x + 9"}).correct
    with pytest.raises(AskAgain, match="isn't expanded"):
        kind.mark({"formula": "(2x-3)^2"})
