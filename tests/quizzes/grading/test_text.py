from fractions import Fraction

import pytest
from pydantic import ValidationError

from quizzes.grading.kinds.text import TextKind
from quizzes.grading.results import AskAgain


def is_right(typed, answer, **settings):
    return TextKind(answer=answer, **settings).mark({"text": typed}).correct


@pytest.mark.parametrize(
    "typed", ["Least  Squares", " least-squares.", "ｌｅａｓｔ squares", "OLS"]
)
def test_case_spacing_hyphens_and_a_full_stop_make_no_difference(typed):
    assert is_right(typed, ["least squares", "ols"])


@pytest.mark.parametrize(("typed", "answer"), [("a b", "a-b"), ("x2", "x²"), ("cafe", "café")])
def test_a_minus_a_power_and_an_accent_do_make_a_difference(typed, answer):
    assert not is_right(typed, answer)


def test_case_matters_on_request():
    assert is_right("Co", "Co", case_sensitive=True)
    assert not is_right("CO", "Co", case_sensitive=True)


def test_an_empty_answer_is_asked_again():
    with pytest.raises(AskAgain):
        is_right("  ", "a")


def test_an_asterisk_is_itself_unless_wildcards_are_on():
    assert is_right("a*b", "a*b")
    assert not is_right("a+b", "a*b")


@pytest.mark.parametrize(
    ("pattern", "fitting", "other"),
    [
        ("colo*r", "Colour.", "colours"),
        ("*mean*", "the mean", "median"),
        ("well-*", "well-known", "wellness"),
        ("ab*ba", "abba", "aba"),
        (r"a\*b*", "a*b+c", "a+b+c"),
        ("[ab]?*", "[ab]?", "ab"),
    ],
)
def test_a_wildcard_stands_for_any_text_and_nothing_else_is_special(pattern, fitting, other):
    assert is_right(fitting, pattern, wildcards=True)
    assert not is_right(other, pattern, wildcards=True)


def test_many_wildcards_are_matched_without_trying_every_split():
    assert not is_right("a" * 500, "*a" * 100 + "*b", wildcards=True)


def test_the_solution_shows_a_pattern_without_its_asterisks():
    kind = TextKind(answer="*fuel*air*", wildcards=True)
    assert "<strong>fuel…air</strong>" in kind.write_solution(None)
    assert kind.mark(kind.model_response()).correct


def test_other_answers_have_their_own_scores_and_may_make_exceptions_to_the_key():
    others = [
        {"answer": "*average*", "score": "0.5", "feedback": "Which one?"},
        {"answer": "not *", "score": "0", "first": True},
    ]
    kind = TextKind(answer="*mean", wildcards=True, feedback="Yes.", others=others)
    marks = [kind.mark({"text": text}) for text in ("average or mean", "average", "not the mean")]
    assert [(mark.score, mark.correct, mark.parts["text"].feedback) for mark in marks] == [
        (1, True, "Yes."),
        (Fraction(1, 2), False, "Which one?"),
        (0, False, None),
    ]


def test_a_foreseen_mistake_is_named():
    kind = TextKind(answer="mean", mistakes=[{"answer": "mode", "feedback": "No.", "code": "mode"}])
    assert kind.mark({"text": "Mode"}).parts["text"].mistake == "mode"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"answer": "*", "wildcards": True}, "needs more than"),
        ({"answer": "a", "others": [{"answer": " "}]}, "between 1 and 500"),
        ({"answer": "a", "others": [{"answer": "A", "score": "0", "first": True}]}, "own marks"),
    ],
)
def test_settings_with_no_usable_key_are_refused(settings, message):
    with pytest.raises(ValidationError, match=message):
        TextKind(**settings)


@pytest.mark.parametrize("change", [{"wildcards": True}, {"others": [{"answer": "b"}]}])
def test_wildcards_and_other_answers_change_the_marking_and_not_the_data(change):
    before, after = TextKind(answer="a*"), TextKind(answer="a*", **change)
    assert before.describe_data() == after.describe_data()
    assert before.describe_marking() != after.describe_marking()


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("y intercept", "y-intercept"),
        ("least - squares", "least squares"),
        ("“least squares”.", "least squares"),
        ("Least squares !", "least squares"),
        ("f(x,y)=a+b", "f(x, y) = a + b"),
    ],
)
def test_quotation_marks_and_spaces_beside_signs_make_no_difference(typed, answer):
    assert is_right(typed, answer)


def test_punctuation_counts_where_it_may_be_the_point():
    assert not is_right("n!", "n")
    assert not is_right("word", '"word"')
    assert not is_right('"word"', "word", case_sensitive=True)
    assert not is_right('"word"', "word", mistakes=[{"answer": '"word"', "feedback": "No."}])


@pytest.mark.parametrize(
    ("answer", "typed"),
    [
        *(("don't", f"don{mark}t") for mark in "´`ʼ′＇"),
        *(("İstanbul", "istanbul"), ("İstanbul", "ISTANBUL"), ("Diyarbakır", "DİYARBAKIR")),
        *(("カタカナ", "ｶﾀｶﾅ"), ("ガラス", "ｶﾞﾗｽ｡"), ("最小二乗法", "最小 二乗法")),
        *(("least squares", "„least squares“"), ("least squares", "«least squares»")),
        *(("f''", "f″"), ("°C", "℃"), ("m²", "㎡"), ("1 1/2", "1½"), ("x", "𝑥"), ("12", "١٢")),
        *(("علي", "علی"), ("لا", "ﻻ"), ("Constanța", "Constanţa"), ("हिन्दी", "हिन्दी।")),
    ],
)
def test_what_differs_only_by_keyboard_makes_no_difference(answer, typed):
    assert is_right(typed, answer)
    assert is_right(typed, f"{answer}*", wildcards=True) or typed[0] in "„«"


@pytest.mark.parametrize(
    ("answer", "typed"),
    [("sık", "sik"), ("ガラス", "ｶﾗｽ"), ("11/2", "1½"), ("ℝ", "R"), ("m2", "㎡")],
)
def test_other_letters_and_other_meanings_stay_apart(answer, typed):
    assert not is_right(typed, answer)


def test_keyboard_variants_fold_where_case_matters_too():
    assert is_right("\u00b5F", "\u03bcF", case_sensitive=True)
    assert not is_right("istanbul", "İstanbul", case_sensitive=True)


def test_an_author_who_lists_a_keyboard_variant_apart_means_the_difference():
    others = [{"answer": "don´t", "score": "0", "first": True}]
    assert is_right("don't", "don't", others=others)
    assert not is_right("don´t", "don't", others=others)
    assert is_right("don´t", "don't", wildcards=True, others=[{"answer": "*", "score": "0"}])
