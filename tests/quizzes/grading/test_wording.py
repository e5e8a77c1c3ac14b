"""What a learner reads around a question with steps: its labels, advice and solution."""

import pytest

from quizzes.grading.results import AskAgain
from tests.quizzes.grading.helpers import make, outcome
from tests.quizzes.grading.test_parts import DECISION, RIGHT, t_test

ROOT = {"given": {"n": 25, "s": "6.2"}, "answer": "s / sqrt(n)"}


def test_a_number_without_its_working_gives_only_the_answer_and_still_names_slips():
    assert "sqrt" in make("number", **ROOT).write_solution(None)
    bare = make("number", **ROOT, show_working=False)
    assert bare.write_solution(None) == "<p>Answer: <strong>1.24</strong></p>"
    assert outcome(bare, value="0.248") == "root_left_out"


def test_parts_without_their_working_give_every_answer():
    assert "sqrt" in t_test().write_solution(None)
    bare = t_test(show_working=False)
    solution = bare.write_solution(None)
    assert "<math" not in solution
    assert all(answer in solution for answer in ("1.24", "60/31 ≈ 1.935", "Keep"))
    assert bare.mark(RIGHT).correct


@pytest.mark.parametrize(
    ("label", "shown"),
    [("Decision", "Decision: Choose one"), ("Is it 50?", "Is it 50? Choose one")],
)
def test_a_label_that_ends_a_sentence_gets_no_colon(label, shown):
    (part,) = t_test([DECISION | {"label": label}]).show("").parts
    assert part.label == shown


def test_more_figures_are_not_asked_for_where_the_answer_has_to_be_exact():
    size = make("number", given={"s": 14}, answer="ceil((2 * s / 3)^2)", figures="exact")
    with pytest.raises(AskAgain) as refusal:
        size.mark({"value": "87"})
    assert refusal.value.faults[0].message.endswith("If you did, check each step.")
