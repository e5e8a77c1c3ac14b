from collections import Counter
from fractions import Fraction
from itertools import permutations

import pytest

from quizzes.grading.results import AskAgain, Malformed
from tests.quizzes.grading.helpers import make

SEEDS = [str(number) for number in range(300)]


def order(texts, after=None, **settings):
    items = [{"key": text.lower(), "text": text} for text in texts]
    for item in items:
        item |= {"after": list(after[item["key"]])} if item["key"] in (after or {}) else {}
    return make("order", items=items, **settings)


def match(left, right, **settings):
    rows = enumerate(zip(left, right, strict=True))
    pairs = [{"key": at, "text": text, "with": partner} for at, (text, partner) in rows]
    return make("match", pairs=pairs, **settings)


def place(kind, texts):
    keys = {option.text: option.key for option in kind.show("").choices}
    return {"order": [keys[text] for text in texts]}


def pair(kind, left, right):
    shown = kind.show("")
    keys = {option.text: option.key for option in (*shown.choices, *shown.data.items)}
    return {"match": {keys[text]: keys[other] for text, other in zip(left, right, strict=True)}}


def list_texts(options):
    return "".join(option.text for option in options)


@pytest.mark.parametrize(
    ("placed", "score"),
    [
        *(("ABCD", "1"), ("BACD", "5/6"), ("BCDA", "1/2"), ("DCBA", "0")),
        *(("ABC", "3/4"), ("ABXCD", "4/5"), ("BAXC", "2/5"), ("X", "0")),
    ],
)
def test_an_order_earns_its_share_of_the_pairs_and_of_the_items(placed, score):
    kind = order("ABCD", distractors=["X"])
    marking = kind.mark(place(kind, placed))
    assert (marking.score, marking.correct) == (Fraction(score), score == "1")


@pytest.mark.parametrize(
    ("after", "right"),
    [
        (None, {"ABCD"}),
        ({"b": "a", "c": "a", "d": "bc"}, {"ABCD", "ACBD"}),
        ({"c": "ab", "d": "c"}, {"ABCD", "BACD"}),
    ],
)
def test_after_allows_just_the_orders_that_obey_it(after, right):
    kind = order("ABCD", after)
    orders = map("".join, permutations("ABCD"))
    assert {texts for texts in orders if kind.mark(place(kind, texts)).correct} == right
    assert not right & {list_texts(kind.show(seed).choices) for seed in SEEDS}


def test_a_match_earns_a_share_for_each_item_and_may_use_an_option_twice():
    kind = match("ABC", "XYX", distractors=[{"key": "z", "text": "Z"}])
    assert sorted(list_texts(kind.show("").choices)) == list("XYZ")
    assert kind.mark(pair(kind, "CBA", "XYX")).correct
    marking = kind.mark(response := pair(kind, "ABC", "XZX"))
    assert (marking.score, marking.parts["match"].read_as) == (
        Fraction(2, 3),
        "A → X; B → Z; C → X",
    )
    ticks = marking.parts["match"].ticks
    assert [ticks[key] for key in response["match"]] == ["right", "wrong", "right"]


def test_two_items_are_shown_just_the_same_whichever_answer_is_right():
    for seed in SEEDS[:20]:
        for more in ({}, {"distractors": ["Z"]}):
            assert order("AB", **more).show(seed) == order("BA", **more).show(seed)
            assert match("AB", "XY", **more).show(seed) == match("BA", "XY", **more).show(seed)


def test_keys_follow_from_the_texts_alone_and_no_order_is_favoured():
    assert set(order("ABC", distractors=["X"]).show("").choices) == set(
        order("XCA", distractors=["B"]).show("").choices
    )
    shown = Counter(list_texts(order("ABC").show(seed).choices) for seed in SEEDS)
    assert len(shown) == 5
    assert max(shown.values()) < 2 * min(shown.values())
    for display in map(match("ABC", "abc").show, SEEDS):
        assert list_texts(display.data.items).lower() != list_texts(display.choices)


def test_an_unfinished_answer_is_sent_back_and_the_authors_keys_are_refused():
    ordering, matching = order("ABC"), match("AB", "XY")
    for kind, response, error in [
        (ordering, place(ordering, "AB"), AskAgain),
        (ordering, place(ordering, ""), AskAgain),
        (ordering, place(ordering, "ABA"), Malformed),
        (ordering, {"order": ["a", "b", "c"]}, Malformed),
        (ordering, {"order": [["a"]]}, Malformed),
        (matching, pair(matching, "A", "X"), AskAgain),
        (matching, pair(matching, "AB", "BA"), Malformed),
        (matching, {"match": {"0": "0", "1": "1"}}, Malformed),
        (matching, {"match": {"0": []}}, Malformed),
    ]:
        with pytest.raises(error):
            kind.mark(response)


def test_an_option_that_a_correction_drops_is_wrong_but_a_reworded_one_is_other_data():
    before, after = match("ABC", "XYZ"), match("ABC", "XYY")
    assert after.asks_the_same_as(before)
    assert after.mark_checked(pair(before, "ABC", "XYZ")).score == Fraction(2, 3)
    assert not match("ABC", "XYW").asks_the_same_as(before)
    assert match("CBA", "ZYX").describe_marking() == before.describe_marking()


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: order("AB", {"a": "b"}), "no item above it"),
        (lambda: order("AB", {"b": ""}), "every order is right"),
        (lambda: order("AB", distractors=["A"]), "“A” is there twice"),
        (lambda: match("AA", "XY"), "“A” is there twice"),
        (lambda: match("AB", "XX"), "only one option"),
        (lambda: match("AB", "XY", distractors=["Y"]), "in a pair too"),
    ],
)
def test_a_question_that_could_not_be_fair_is_refused(build, message):
    with pytest.raises(ValueError, match=message):
        build()


def test_expect_uses_the_authors_own_keys():
    order("ABC", {"c": "ab"}).check_expected("order", ["b", "a", "c"])
    with pytest.raises(ValueError, match="the key is a, b, c, not b; a; c"):
        order("ABC").check_expected("order", ["b", "a", "c"])
    match("AB", "XY").check_expected("1", "Y")
    with pytest.raises(ValueError, match="the key is Y, not X"):
        match("AB", "XY").check_expected("1", "X")
