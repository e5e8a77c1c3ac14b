"""Questions in several parts: marking along the steps, weights, inner kinds and edits."""

import json
from fractions import Fraction

import pytest

from quizzes.grading.kinds.parts import MAX_PARTS
from quizzes.grading.pools import draw_pool
from quizzes.grading.results import Malformed
from tests.quizzes.grading.helpers import FOUR, make, outcomes

CHOICES = [
    {"key": "reject", "text": "Reject", "correct": "p < 0.05"},
    {"key": "keep", "text": "Keep", "correct": "p >= 0.05", "feedback": "Look at p."},
]
DECISION = {"name": "decision", "kind": "choice", "choices": CHOICES}
STEPS = {"se": "s / sqrt(n)", "t": "(xbar - 50) / se", "p": "2 * (1 - t_cdf(abs(t), n - 1))"}
RIGHT = {"se": "1.24", "t": "1.94", "decision": ["keep"]}
FIT = {"name": "fit", "kind": "least_squares", "data": FOUR}
WORD = {"name": "word", "kind": "text", "answer": "residual"}


def t_test(ask=("se", "t", DECISION), steps=STEPS, **settings):
    given = {"n": 25, "xbar": "52.4", "s": "6.2"}
    return make("parts", given=given, steps=steps, ask=list(ask), **settings)


def test_every_part_right_is_right():
    marking = t_test().mark(RIGHT)
    assert (marking.correct, marking.score, list(marking.parts)) == (True, 1, list(RIGHT))


@pytest.mark.parametrize("ask", [("se", "t", DECISION), (DECISION, "t", "se")])
def test_a_slip_carried_into_t_and_the_decision_loses_one_mark_only(ask):
    response = {"se": "0.248", "t": "9.68", "decision": ["reject"]}
    marking = t_test(ask).mark(response)
    assert (marking.correct, marking.score) == (False, Fraction(2, 3))
    assert outcomes(t_test(ask), **response) == {
        "se": "root_left_out",
        "t": "follow_through",
        "decision": "follow_through",
    }


def test_a_decision_that_follows_from_nothing_is_wrong():
    assert outcomes(t_test(), **RIGHT | {"decision": ["reject"]})["decision"] == "wrong"


def test_an_accepted_rounding_makes_what_follows_from_it_right():
    assert t_test().mark(RIGHT | {"se": "1.2", "t": "2.00"}).correct


def test_a_part_with_an_expression_of_its_own_follows_through():
    kind = t_test(["se", {"name": "margin", "answer": "2.064 * se"}])
    assert outcomes(kind, se="7", margin="14.448")["margin"] == "follow_through"


@pytest.mark.parametrize(
    ("slope", "line", "verdict"),
    [
        ("0.667", "2x/3 + 1", "right"),
        ("0.667", "0.667x + 1", "right"),
        ("2/3", "0.667x + 1", "too_coarse"),
        ("5", "1 + 5x", "follow_through"),
        ("5", "4x + 1", "wrong"),
    ],
)
def test_a_formula_follows_from_the_learners_own_constants(slope, line, verdict):
    formula = {"name": "line", "kind": "formula", "answer": "w x + 1", "variables": "x"}
    kind = make("parts", given={"rise": 2}, steps={"w": "rise / 3"}, ask=[formula, "w"])
    assert outcomes(kind, w=slope, line=line)["line"] == verdict


def test_an_answer_with_part_marks_is_followed_through_too():
    kind = t_test([{"name": "se", "others": [{"answer": "s", "score": "0.5"}]}, "t"])
    assert kind.mark({"se": "6.2", "t": "0.3871"}).score == Fraction(3, 4)


def test_an_authors_mistake_is_named_in_a_later_step_if_its_own_is_not_asked():
    mistakes = [{"step": "se", "is": "s / n", "code": "forgot-root", "feedback": "Root."}]
    assert outcomes(t_test(["t"], mistakes=mistakes), t="9.677") == {"t": "forgot-root"}
    assert outcomes(t_test(["t"], slips_off="all"), t="9.677") == {"t": "wrong"}


def test_a_number_question_names_slips_and_shows_its_working_in_the_same_way():
    mistakes = [
        {"answer": "s", "feedback": "That is s."},
        {"step": "se", "is": "s / (n + 6)", "feedback": "Count again."},
    ]
    given, steps = {"n": 25, "s": "6.2"}, {"se": "s / sqrt(n)"}
    kind = make("number", given=given, steps=steps, answer="3 * se", mistakes=mistakes)
    named = [outcomes(kind, value=text)["value"] for text in ("6.2", "0.6", "0.744", "3.72")]
    assert named == ["foreseen_1", "foreseen_2", "root_left_out", "right"]
    assert "<msqrt>" in kind.write_solution(None)


def test_every_part_that_cannot_be_read_is_sent_back_together():
    sent_back = outcomes(t_test(), se="about one", t="2", decision=[])
    assert sent_back == {"se": "unreadable", "t": "too_coarse", "decision": "unreadable"}


@pytest.mark.parametrize(
    ("change", "part"),
    [({"p": "1"}, "p"), ({"decision": "keep"}, "decision"), ({"decision": ["no"]}, "decision")],
)
def test_a_malformed_response_names_the_part_as_the_client_knows_it(change, part):
    with pytest.raises(Malformed) as caught:
        t_test().mark(RIGHT | change)
    assert caught.value.fault.part == part


def test_weights_share_the_score_and_inner_part_marks_count():
    kind = make("parts", ask=[FIT | {"weight": 3}, WORD])
    response = {"fit.slope": "1.4", "fit.intercept": "0.5", "fit.mse": "9", "word": "Residual"}
    assert [part.name for part in kind.show("").parts] == list(response)
    assert kind.mark(response).score == Fraction(3, 4)
    nested = {"fit": {"slope": "1.4", "intercept": "0.5", "mse": "9"}, "word": "Residual"}
    assert kind.check_response(nested) == response
    with pytest.raises(Malformed):
        kind.check_response(response | {"fit": "1"})


def test_precision_is_the_parts_own_or_its_steps_or_the_questions():
    steps = STEPS | {"t": {"is": STEPS["t"], "figures": 4}}
    kind = t_test(["se", "t", {"name": "p", "tolerance": "1%"}], steps, figures=3)
    advice = [part.precision for part in kind.show("").parts]
    assert [text in said for text, said in zip(("3", "4", "1%"), advice, strict=True)] == [True] * 3


def test_the_display_has_no_key_condition_or_feedback():
    display = t_test().show("")
    shown = json.dumps([list(map(vars, display.parts)), display.data_json])
    assert [text for text in ("1.24", "0.05", "sqrt", "Look at") if text in shown] == []


def test_the_solution_covers_only_what_is_asked():
    assert "1.935" in t_test().write_solution(None)
    assert "1.935" not in t_test(["se"]).write_solution(None)


def test_a_part_with_fresh_data_varies_and_keeps_the_other_parts_keys_correctable():
    kind = make("parts", ask=[FIT | {"fresh": True}, WORD])
    changes = draw_pool(kind, "seed").changes[0]
    response = kind.pose(changes).model_response()
    assert response != kind.model_response()
    corrected = make("parts", ask=[FIT | {"fresh": True}, WORD | {"answer": "error"}])
    assert corrected.pose(changes).mark(response | {"word": "error"}).correct


@pytest.mark.parametrize(
    ("ask", "is_the_same", "changes_marking"),
    [
        ([DECISION | {"label": "So"}, "t", "se"], True, False),
        (["se", {"name": "t", "weight": 2}, DECISION], True, True),
        (["se", {"name": "t", "answer": "abs(t)"}, DECISION], True, True),
        (
            ["se", "t", DECISION | {"choices": [CHOICES[0] | {"correct": "p < 0.1"}, CHOICES[1]]}],
            True,
            True,
        ),
        (
            ["se", "t", DECISION | {"choices": [CHOICES[0] | {"text": "No"}, CHOICES[1]]}],
            False,
            False,
        ),
        (["se", DECISION], False, True),
    ],
)
def test_an_edit_to_a_part_is_classed_as_it_would_be_alone(ask, is_the_same, changes_marking):
    before, after = t_test(), t_test(ask)
    assert after.asks_the_same_as(before) == is_the_same
    assert (after.describe_marking() != before.describe_marking()) == changes_marking


def test_too_many_parts_are_refused():
    with pytest.raises(ValueError, match="at most 100"):
        make("parts", ask=[WORD | {"name": f"w{at}"} for at in range(MAX_PARTS + 1)])
