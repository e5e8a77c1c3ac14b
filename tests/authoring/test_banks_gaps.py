"""Questions with gaps, pairs or an order keep the marks that Moodle gives them."""

import pytest

from courses.markup.html import to_plain_text
from tests.support.banks import Taken, answer, question, quiz, reason_for, text


@pytest.fixture
def take(db, tmp_path):
    return lambda bank: Taken(bank, tmp_path)


def cloze(prompt):
    return question("cloze", prompt=prompt)


def words(tag, *listed):
    return "".join(f"<{tag}><text>{w}</text><group>{group}</group></{tag}>" for w, group in listed)


def pair(item, partner):
    inside = f"<answer><text>{partner}</text></answer>"
    return text("subquestion", item, inside=inside)


def ordering(grading, *more):
    items = (answer(item, at) for at, item in enumerate("ABCD", start=1))
    return question("ordering", f"<gradingtype>{grading}</gradingtype>", *more, *items)


def test_cloze_gaps_keep_their_weights_partial_credit_and_feedback(take):
    bank = take(
        quiz(
            cloze(
                "<p>{2:SA:=Paris#Yes~%50%Lyon#It&#39;s close} is {1:MCS:small~=big~%25%fair}(ish),"
                "</p><table><tr><td>2^{:NM:=3,5:0.1~%50%3.5:1}</td></tr></table>"
            ),
            cloze(r"{1:SAC:=a\}b &amp; c} $$x^{2}$$ {1:MR:=red~=green~loud~sour}"),
        )
    )
    city, ticks = bank.questions
    assert city.prompt.count("_____") == 3
    assert city.fill("paris", ["big"], "3.6")["correct"]
    partly = city.fill("Lyon", ["fair"], "4.5")
    assert partly["score"] == pytest.approx((2 * 0.5 + 0.25 + 0.5) / 4)
    assert partly["parts"]["gap1"]["feedback"] == "It's close"
    assert ticks.fill("a}b & c", ["red", "green"])["correct"]
    assert ticks.fill("A}b & c", ["red", "green", "loud"])["score"] == 0.25
    assert bank.notes == []


def test_a_gaps_answer_that_no_number_can_fit_is_dropped_with_a_remark(take):
    bank = take(quiz(cloze("{2:NUMERICAL:=8:0.5~%50%N/A#Near}")))
    assert bank.questions[0].fill("8.5")["correct"]
    assert bank.notes == ["in gap 1, the answer “N/A” is no number, so is dropped."]


@pytest.mark.parametrize(
    ("prompt", "reason"),
    [
        ("No gap", "no gaps"),
        ("{1:SA:=a} {1:MULTICHOISE:=a~b}", "MULTICHOISE"),
        ("{1:SA:=a} {1:SA:=b", "no closing brace"),
        ("{1:SA:=a} {1:MC:a~b}", "in gap 2, none of its answers"),
        ("{1:MC:=a~ =b}", "Remove the space"),
        pytest.param("{1:SA:=a}" * 101, "limit of 100", id="too-many"),
        ("{0:SA:=a}", "no marks"),
        (r"\(x = {1:NM:=2}\)", "no box can stand"),
    ],
)
def test_a_cloze_that_would_be_misread_is_left_out(prompt, reason):
    assert reason in reason_for(quiz(cloze(prompt)))


def test_missing_words_are_offered_by_group_and_can_serve_two_gaps(take):
    listed = [("cat", 1), ("sat", 2), ("dog", 1), ("ran", 2), ("dog", 1)]
    prompt = "The [[1]] [[2]] by a [[1]] and a [[5]]."
    bank = take(
        quiz(
            question("gapselect", words("selectoption", *listed), prompt=prompt),
            question(
                "ddwtos", words("dragbox", *listed[:4]), prompt="[[3]](s), [[1]]", format="markdown"
            ),
        )
    )
    select, drag = bank.questions
    offered = [sorted(c["text"] for c in gap["choices"]) for gap in select.shown["data"]["ask"]]
    assert offered == [["cat", "dog"], ["ran", "sat"], ["cat", "dog"], ["cat", "dog"]]
    assert select.fill(["cat"], ["sat"], ["cat"], ["dog"])["correct"]
    assert select.fill(["cat"], ["ran"], ["cat"], ["dog"])["score"] == 0.75
    assert drag.prompt == "_____(s), _____"
    assert drag.fill(["dog"], ["cat"])["correct"]
    assert ["read the same" in bank.notes[0], "used again" in bank.notes[1]] == [True, True]
    assert "[[9]]" in reason_for(quiz(question("gapselect", prompt="[[9]]")))


def test_gift_with_several_gaps_is_one_question(take):
    bank = take(
        r"A {=cat =kitten} has {#4} {~wings =legs#Yes ####Count them}, $$A^{T}$$: {T}."
        "\n\nIt is {2:MC:=a\\~b~c} or {1:SA:=d}."
    )
    cat, embedded = bank.questions
    assert cat.fill("kitten", "4", ["legs"], ["True"])["correct"]
    assert cat.fill("dog", "4", ["legs"], ["False"])["score"] == 0.5
    assert "Count them" in cat.reveal()
    assert embedded.fill(["a~b"], "e")["score"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(
    "bank",
    [
        "Match. {=cat -> mammal =dog -> mammal =hen -> bird = -> fish = -> bird}",
        quiz(
            question(
                "matching",
                *(pair("<p>cat</p>", "mammal"), pair("dog", "mammal"), pair("hen", "bird")),
                *(pair("", "fish"), pair("<p><br></p>", "bird")),
            )
        ),
    ],
    ids=["gift", "xml"],
)
def test_a_match_keeps_its_shared_options_and_distractors(take, bank):
    (asked,) = take(bank).questions
    options = sorted(to_plain_text(item["html"]) for item in asked.shown["choices"])
    assert options == ["bird", "fish", "mammal"]
    assert asked.match(cat="mammal", dog="mammal", hen="bird") == 1
    assert asked.match(cat="mammal", dog="fish", hen="bird") == pytest.approx(2 / 3)


def test_each_way_of_scoring_an_order_gives_moodles_marks(take):
    expected = {
        "ALL_OR_NOTHING": 0,
        "ABSOLUTE_POSITION": 1 / 4,
        "RELATIVE_NEXT_EXCLUDE_LAST": 1 / 3,
        "RELATIVE_NEXT_INCLUDE_LAST": 2 / 4,
        "RELATIVE_ONE_PREVIOUS_AND_NEXT": 3 / 8,
        "RELATIVE_ALL_PREVIOUS_AND_NEXT": 4 / 6,
        "LONGEST_ORDERED_SUBSET": 3 / 4,
        "LONGEST_CONTIGUOUS_SUBSET": 3 / 4,
        "RELATIVE_TO_CORRECT": 8 / 12,
    }
    bank = take(quiz(*map(ordering, expected)))
    assert [asked.order(*"ABCD") for asked in bank.questions] == [1] * len(expected)
    scores = [asked.order(*"BCAD") for asked in bank.questions]
    assert scores == pytest.approx(list(expected.values()))
    in_order, run = bank.questions[6:8]
    assert [in_order.order(*"ACBD"), run.order(*"ACBD"), run.order(*"DCBA")] == [0.75, 0.5, 0]
    assert bank.notes == []


def test_an_order_of_which_moodle_shows_a_part_is_asked_whole_with_a_remark(take):
    bank = take("Sort. {>3 RANDOM VERTICAL ABSOLUTE_POSITION SHOW none\nA\nB\nC\nD\n}")
    assert bank.questions[0].order(*"ABDC") == 0.5
    assert bank.notes == ["learners order all 4 items, where Moodle picks 3."]
