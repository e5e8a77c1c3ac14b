import re

import pytest

from authoring.banks.bank import BankError
from tests.support.banks import Taken, convert, reason_for


@pytest.fixture
def take(db, tmp_path):
    return lambda bank: Taken(bank, tmp_path)


def test_true_false_feedback_is_for_the_wrong_answer_first(take):
    true, false = take("Up is up.{T#Look again.#Quite.}\n\nUp is down.{F#No.#Yes.}").questions
    assert true.scores("True", "False") == false.scores("False", "True") == [1, 0]
    assert (true.feedback("False"), true.feedback("True")) == ("Look again.", "Quite.")
    assert (false.feedback("True"), false.feedback("False")) == ("No.", "Yes.")


def test_several_ticks_add_up_by_their_weights(take):
    bank = take("Primes?{~%70%2 ~%30%3 ~%-20%4 ~%-100%9}")
    (primes,) = bank.questions
    assert primes.shown["parts"][0]["input"] == "choices"
    assert [primes.score(*ticks) for ticks in ("23", "2", "3", "234", "239")] == [
        1,
        0.7,
        0.3,
        0.8,
        0,
    ]
    assert bank.notes == []


def test_three_rounded_thirds_earn_full_marks(take):
    (thirds,) = take("Odd?{~%33.33333%1 ~%33.33333%3 ~%33.33333%5 ~%-50%6}").questions
    assert thirds.score("1", "3", "5") == 1


def test_the_first_short_answer_that_fits_decides_as_in_moodle(take):
    (gas,) = take(
        "Needs?{=%0%*no oxygen*#It does. =*oxygen* =%50%air =%0%*#Think of fire.}"
    ).questions
    assert gas.scores("Oxygen", "some oxygen gas", "no oxygen", "air", "x") == [1, 1, 0, 0.5, 0]
    assert (gas.feedback("no oxygen"), gas.feedback("water")) == ("It does.", "Think of fire.")
    assert "<strong>oxygen</strong>" in gas.reveal()


def test_an_escaped_asterisk_is_no_wildcard(take):
    (product,) = take(r"Multiply a by b.{=a\*b}").questions
    assert product.scores("a*b", "a+b") == [1, 0]


def test_each_right_short_answer_keeps_its_own_feedback(take):
    (city,) = take("Capital?{=Wien#German. =Vienna#English.}").questions
    assert city.scores("Wien", "vienna") == [1, 1]
    assert (city.feedback("wien"), city.feedback("Vienna")) == ("German.", "English.")


def test_numbers_keep_a_second_key_an_earlier_exception_and_feedback_for_the_rest(take):
    roots, band = take("Root of 4?{#=2 =-2 ~#Square it.}\n\nNear 5?{#=%0%6..9 =5:2}").questions
    assert roots.scores("2", "-2", "4") == [1, 1, 0]
    assert roots.feedback("4") == "Square it."
    assert band.scores("3", "5.9", "6", "7") == [1, 1, 0, 0]


def test_very_large_and_very_small_numbers_stay_exact(take):
    big, small = take("N?{#6.022e23:1e20}\n\nh?{#6.626E-34:1e-37}").questions
    assert big.scores("6.023e23", "6.024e23") == [1, 0]
    assert small.scores("6.627e-34", "6.628e-34", "0") == [1, 0, 0]


def test_general_feedback_is_the_solution_and_stays_hidden(take):
    bank = take("Sum?{#4####Count on your fingers.}\n\nWhy?{####Because of gravity.}")
    assert not re.search("fingers|gravity", str(bank.lesson))
    assert "Count on your fingers." in bank.questions[0].reveal()
    essay = bank.questions[1]
    assert "Because of gravity." in essay.reveal()
    assert bank.api.answer(essay.shown, {"text": "It falls.", "rating": "good"})["correct"]


def test_categories_become_headings_and_descriptions_become_text(take):
    bank = take("$CATEGORY: $course$/top/Maths/A//B\nRead this.\n\n// Not this.\nOne?{#1}")
    assert [block["html"] for block in bank.lesson["blocks"][:2]] == [
        "<h2>Maths / A/B</h2>",
        "<p>Read this.</p>",
    ]
    assert (bank.draft.report.carried, bank.draft.report.descriptions) == (1, 1)


def test_a_blank_line_among_the_answers_does_not_turn_the_key_into_prose(take):
    bank = take("Pick.{\n~a\n\n=secret\n\n~c\n}")
    assert bank.questions[0].scores("secret", "a", "c") == [1, 0, 0]
    assert len(bank.lesson["blocks"]) == 1


def test_an_unclosed_question_does_not_take_the_next_one_with_it():
    draft = convert("Open{~a\n\n=secret\n\nWhole?{T}")
    assert [item.line for item in draft.report.left_out] == [1, 3]
    assert draft.report.carried == 1


def test_formulas_are_read_with_either_spelling_of_their_backslashes(take):
    bank = take(r"Is \\(\\frac\{1\}\{2\} \\neq 1\\)?{T}" + "\n\n" + r"Is \(x \neq y\)?{T}")
    assert [item.prompt for item in bank.questions] == [r"Is \frac{1}{2} \neq 1?", r"Is x \neq y?"]
    assert all("<math" in item.shown["prompt_html"] for item in bank.questions)
    assert len(bank.notes) == 1


def test_the_keys_of_shuffled_choices_do_not_tell_which_was_listed_first():
    def keys(bank):
        return set(re.findall(r"key: (\w)\n  text: (\w+)", convert(bank).text))

    assert keys("Q{=pear ~apple}") == keys("Q{=apple ~pear}") == {("a", "apple"), ("b", "pear")}


def test_a_question_keeps_its_key_when_others_are_put_before_it():
    def keys(bank):
        return re.findall(r"\.question #(\S+)\}", convert(bank).text)

    bank = "::Sum::1+1?{#2}\n\n::Sum::2+2?{#4}\n\n圆周率?{#3}\n\n圆周率?{#3}"
    assert len(set(keys(bank))) == 4
    assert keys(f"::Sum::3+3?{{#6}}\n\n{bank}")[1:] == keys(bank)


@pytest.mark.parametrize(
    ("bank", "reason"),
    [
        ("Pair.{=a->b =c}", "has no ->"),
        ("Gap {1:SHORTANSWER:=x} in {y}", "braces"),
        (r"Half is \(\frac{1}{2}\).{T}", "more than one pair of braces"),
        ("One?{T}\nTwo?{F}", "blank line between questions"),
        (r"Recall \(x^{2}\) first.", "inside a formula"),
        ("Open {=a ~b", "don't pair up"),
        ("{=a ~b}", "no text"),
        ("Q{~a ~b}", "no key"),
        ("Q{=%50%a}", "no key"),
        ("Q{=%50%a =%50%b ~c}", "both = and a weight"),
        ("Q{~%50%a ~%20%b ~c}", "add up to 70%"),
        ("Q{~%150%a ~b}", "between -100% and 100%"),
        ("Q{~%33,3%a =b}", "“33,3”, isn't a number"),
        ("Q{=a ~}", "only one choice"),
        ("Q{~%100%a}", "only one choice"),
        ("Q{=a" + " ~b" * 50 + "}", "limit is 50"),
        ("Q{" + "=a" * 101 + "}", "limit of 100"),
        ("Q{=*}", "any text at all"),
        ("Q{=%0%a =A}", "listed earlier"),
        ("Q{=%0%* =a}", "takes the key's own marks away"),
        ("Q{=well-known =%0%well known}", "reads them as the same answer"),
        ("Q{=" + "a" * 501 + "}", "500 characters"),
        ("Q{#3,14}", "“3,14”, isn't a number"),
        ("Q{#5..1}", "runs backwards"),
        ("Q{#}", "no answers"),
        ("Q{#*}", "any number at all"),
        ("Q{#=%50%5:2 =5}", "Put the right answer first"),
        ("Q{#=5 ~4 ~3}", "any other number"),
    ],
)
def test_a_question_that_cannot_be_carried_over_is_given_its_reason(bank, reason):
    assert reason in reason_for(bank)


@pytest.mark.parametrize(
    ("bank", "note"),
    [
        ("Q{=a ~%-50%b}", "now scores 0"),
        ("Q{=a =b ~c}", "any of 2 is right"),
        ("Q{=a ~a}", "read the same"),
        ("Q{~%100%a ~b}", "stops the answer from counting as right"),
        ("Q{\n=two\n=2#As 1+1=3\n}", "starts another answer"),
        ("Q{}", "no model answer"),
    ],
)
def test_whatever_differs_from_the_bank_is_listed_and_left_as_a_comment(bank, note):
    draft = convert(bank)
    (remark,) = draft.report.to_check
    assert note in remark.message
    assert f"# To check: {remark.message}" in draft.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "no questions"),
        (b"A shopping list.\n\nEggs.", "no questions"),
        ("One?{T}\n\nCaf\xe9?{T}".encode("latin-1"), "line 3: this isn't UTF-8"),
        (b"PK\x03\x04...", "zip archive"),
        (b"Q{T}\n\n" * 1001, "1,001 questions"),
        (b"\n" * 100_001, "100,000 lines"),
        (b" " * (20 * 2**20 + 1), "at most 20 MiB"),
        ((b"x" * 90_000 + b"{T}\n\n") * 12, "1 MiB of text"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_imported_is_refused_with_the_cause(content, message):
    with pytest.raises(BankError, match=message):
        convert(content)
