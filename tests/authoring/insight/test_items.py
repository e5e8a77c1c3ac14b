import math
import random

import numpy as np
import pytest

from authoring.insight.items import QuestionSums, WrongPart


def wrong_part(read_as):
    return WrongPart(read_as, "value", read_as, 0, None)


def add(sums, count, score, others_right, typed=None):
    for _ in range(count):
        sums.add(score, others_right, 10, [wrong_part(typed)] if typed else [])


def test_discrimination_is_the_correlation_with_the_other_questions():
    rng, sums, pairs = random.Random(1), QuestionSums(), []
    for _ in range(200):
        others = rng.randint(3, 12)
        right = rng.randint(0, others)
        pairs.append((rng.random() < right / others, right / others))
        sums.add(pairs[-1][0], right, others, [])
    assert sums.discrimination == pytest.approx(np.corrcoef(np.array(pairs).T)[0, 1])


def test_the_same_rate_is_a_harder_question_if_stronger_learners_got_it():
    by_strong, by_average = QuestionSums(), QuestionSums()
    for score in (0, 1):
        add(by_strong, 10, score, 9)
        add(by_average, 10, score, 5)
    assert by_average.difficulty == pytest.approx(0)
    assert by_strong.difficulty == pytest.approx(math.log(9.5 / 1.5))


def test_those_who_fail_a_question_and_leave_make_it_harder():
    stumbling_block, later = QuestionSums(), QuestionSums()
    add(stumbling_block, 25, 1, 9)
    for _ in range(5):
        stumbling_block.add(0, 0, 0, [])
    add(later, 23, 1, 9)
    add(later, 2, 0, 9)
    assert stumbling_block.difficulty == pytest.approx(math.log(9.5 / 1.5) - math.log(25.5 / 5.5))
    assert stumbling_block.difficulty > 0 > later.difficulty


def test_few_learners_or_no_spread_give_no_statistic():
    sums = QuestionSums()
    assert sums.first_try_rate is None
    add(sums, 5, 1, 7)
    add(sums, 4, 0, 7)
    assert (sums.first_try_rate, sums.difficulty) == (5 / 9, None)
    add(sums, 100, 0, 7)
    assert sums.discrimination is None


@pytest.mark.parametrize(
    ("strong_wrong", "strong_right", "is_flagged"), [(6, 4, True), (5, 5, False), (4, 0, False)]
)
def test_a_flag_takes_most_of_the_strong_learners_and_at_least_five(
    strong_wrong, strong_right, is_flagged
):
    sums = QuestionSums()
    add(sums, strong_wrong, 0, 9, "7")
    add(sums, strong_right, 1, 9)
    add(sums, 2 * (strong_wrong + strong_right), 0, 2, "12")
    suspects = [wrong.read_as for wrong in sums.describe().wrong_answers if wrong.is_suspect]
    assert suspects == (["7"] if is_flagged else [])


def test_endless_rare_answers_do_not_crowd_out_a_common_one():
    sums = QuestionSums()
    for number in range(3000):
        add(sums, 1, 0, 5, "common" if number % 20 == 0 else str(number))
    assert len(sums.wrong_answers) <= 200
    commonest = sums.describe().wrong_answers[0]
    assert (commonest.read_as, commonest.learners) == ("common", 150)
