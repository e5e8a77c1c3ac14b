"""What Moodle passes over in a bank is passed over here."""

import pytest

from tests.support.banks import answer, convert, question, quiz, reason_for


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("We have {~=some ~few} time.", "We have {=some ~few} time."),
        ("Q{~a ~ ~=b#Yes ~#No ~}", "Q{~a =b#Yes}"),
        ("Q{~%50%a ~%-100% ~%50%b ~%-100%c}", "Q{~%50%a ~%50%b ~%-100%c}"),
        ("Q{=a = =b =}", "Q{=a =b}"),
        ("Q{#=5 = =%50%6}", "Q{#=5 =%50%6}"),
        (r"It is {=a ~b} of \(\frac{1}{2}\).", r"It is {=a ~b} of \(\frac\{1\}\{2\}\)."),
    ],
)
def test_gift_reads_the_same_as_its_clean_form(written, clean):
    assert convert(f"::Name::{written}") == convert(f"::Name::{clean}")


@pytest.mark.parametrize(
    ("type", "blank"),
    [
        ("multichoice", ""),
        ("multichoice", '<p dir="ltr"><br></p>'),
        ("shortanswer", " "),
        ("numerical", ""),
    ],
)
def test_an_empty_answer_in_xml_is_skipped(type, blank):
    filled = answer("1", 100), answer("2", 0)
    written = quiz(question(type, filled[0], answer(blank, 0), filled[1]))
    assert convert(written) == convert(quiz(question(type, *filled)))


def test_a_question_whose_right_choice_is_empty_has_no_key():
    assert "no key" in reason_for("Q{= ~a ~b}")


def test_a_formula_may_hold_words_that_hold_a_formula():
    draft = convert(r"Is \(\text\{$x$ odd\}\)?{T}")
    assert (draft.report.to_check, r"$\text{$x$ odd}$" in draft.text) == ([], True)
