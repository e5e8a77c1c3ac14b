"""The pure inference, on the benchmark's simulated learners and on graphs small enough to read."""

from random import Random

import pytest

from benchmarks import placement as simulated
from review.placement.graph import Graph
from review.placement.inference import Belief, Evidence, Outcome


def make_graph(*needs):
    return Graph(tuple(map(tuple, needs)), (0,) * len(needs), (0,) * len(needs))


CHAIN = make_graph([], *([lesson] for lesson in range(19)))
ALL_TYPED = dict.fromkeys(range(20), 0)


def right(lesson, guess=0):
    return Evidence(lesson, Outcome.RIGHT, guess)


def wrong(lesson):
    return Evidence(lesson, Outcome.WRONG, 0)


def unknown(lesson):
    return Evidence(lesson, Outcome.UNKNOWN, 0)


def credit(graph, *evidence):
    return set(Belief(graph, evidence).list_credited())


@pytest.mark.parametrize(
    ("make", "learn"),
    [
        (simulated.make_deep_graph, simulated.learn_at_random),
        (simulated.make_wide_graph, simulated.learn_oldest_first),
        (simulated.make_wide_graph, simulated.learn_by_module),
        (simulated.make_wide_graph, simulated.learn_newest_first),
    ],
)
def test_30_questions_find_most_of_what_is_known_and_little_else(make, learn):
    random = Random(1)
    tally = simulated.measure(make(300, random), learn, 5, random)
    assert tally.found_share > 0.85
    assert tally.wrong_share < 0.06


def test_patchy_knowledge_of_unrelated_lessons_does_not_pass_for_all_of_them():
    apart = make_graph(*[[]] * 300)
    evidence = [(right if lesson % 50 else wrong)(lesson) for lesson in range(0, 300, 10)]
    shown = {item.lesson for item in evidence if item.outcome is Outcome.RIGHT}
    assert shown <= credit(apart, *evidence)
    assert len(credit(apart, *evidence)) < len(apart) / 2


def test_a_skipped_module_does_not_cost_the_credit_for_those_after_it():
    modules = tuple(lesson // 10 for lesson in range(100))
    apart = Graph(((),) * 100, (0,) * 100, modules)
    evidence = [(wrong if modules[at] == 2 else right)(at) for at in range(0, 100, 4)]
    assert credit(apart, *evidence) == {at for at in range(100) if modules[at] != 2}


def test_a_right_answer_credits_what_its_lesson_needs_and_nothing_beyond():
    assert credit(CHAIN, right(8), right(9), wrong(10), wrong(11)) == set(range(10))


def test_a_slip_is_excused_by_right_answers_further_on():
    assert credit(CHAIN, wrong(5), right(9), right(10), wrong(11), wrong(12)) == set(range(11))


def test_one_lucky_choice_is_outweighed():
    assert credit(CHAIN, right(15, guess=0.5), wrong(3), wrong(2), right(1)) == {0, 1}


def test_a_typed_answer_says_more_than_a_choice():
    typed, chosen = (Belief(CHAIN, [right(10, guess)]).chances[10] for guess in (0, 0.5))
    assert chosen < 0.7 < 0.95 < typed


def test_nothing_is_credited_without_a_right_answer():
    assert credit(CHAIN) == credit(CHAIN, wrong(19), wrong(18)) == set()


def test_a_lesson_that_was_missed_or_disowned_is_not_credited_for_success_elsewhere():
    apart = make_graph(*[[]] * 12, [0])
    assert credit(apart, wrong(0), *map(right, range(1, 12))) == set(range(1, 12))
    assert 4 not in credit(CHAIN, unknown(4), right(17), right(18), right(19))


def test_a_right_answer_keeps_its_credit_however_much_else_is_disowned():
    apart = make_graph([], [0], *[[]] * 12)
    for count in range(12):
        assert credit(apart, right(1), *map(unknown, range(2, 2 + count))) >= {0, 1}


def test_a_wrong_try_says_less_from_someone_who_says_what_they_havent_learned():
    apart = make_graph(*[[]] * 7)
    frank, trying = (Belief(apart, [wrong(0), *map(how, range(1, 7))]) for how in (unknown, wrong))
    assert frank.chances[0] > 2 * trying.chances[0]


def test_the_order_of_the_evidence_plays_no_part():
    graph = simulated.make_wide_graph(60, Random(2))
    evidence = [(right if lesson % 3 else wrong)(lesson) for lesson in range(0, 60, 4)]
    assert Belief(graph, evidence).list_credited() == Belief(graph, evidence[::-1]).list_credited()


def test_a_course_of_one_lesson_asks_about_it():
    graph = make_graph([])
    assert Belief(graph, []).choose_lesson({0: 0}) == 0
    assert credit(graph, right(0)) == {0}


def test_it_starts_near_the_middle_and_stops_when_little_is_uncertain():
    assert 7 <= Belief(CHAIN, []).choose_lesson(ALL_TYPED) <= 12
    settled = [right(9), right(9), wrong(10), wrong(10), wrong(10), wrong(11)]
    assert Belief(CHAIN, settled).choose_lesson(ALL_TYPED) is None


def test_it_passes_over_a_lesson_whose_question_is_easy_to_guess():
    belief = Belief(CHAIN, [])
    best = belief.choose_lesson(ALL_TYPED)
    assert belief.choose_lesson(ALL_TYPED | {best: 0.5}) in (best - 1, best + 1)


def test_a_learner_who_stops_early_gets_little_wrong_credit(monkeypatch):
    monkeypatch.setattr(simulated, "QUESTIONS", 4)
    random = Random(3)
    graph = simulated.make_wide_graph(300, random)
    tally = simulated.measure(graph, simulated.learn_at_random, 20, random)
    assert tally.found_share > 0.25
    assert tally.wrong_share < 0.06
