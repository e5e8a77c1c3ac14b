"""The learners here work in plain floats and SciPy, and share no code with the grader."""

import math
from collections import Counter
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction as F
from functools import partial
from random import Random

import numpy as np
import pytest
from scipy import stats

from quizzes.grading.marking_values import ValueMistake
from quizzes.grading.precision import Precision
from quizzes.grading.results import AskAgain
from quizzes.grading.steps.marking import StepMarker
from quizzes.grading.steps.plan import Draw
from tests.quizzes.grading.steps import exercises
from tests.quizzes.grading.steps.exercises import ONE_SAMPLE_T, load

DRAWS = 12


def mark(draw, marker=None, **typed):
    marker, found = marker or StepMarker(draw), {}
    for name in marker.sort(typed):
        try:
            found[name] = marker.mark(name, typed[name], Precision()).verdict.value
        except AskAgain as error:
            found[name] = error.faults[0].code
    return found


def to_decimals(places, value):
    return Decimal(f"{value:.12g}").quantize(Decimal(10) ** -places, ROUND_HALF_UP)


def to_figures(figures, value):
    return to_decimals(figures - 1 - Decimal(f"{value:.12g}").adjusted(), value)


def two_sample_t(r, n1, n2, m1, m2, s1, s2):
    df = n1 + n2 - 2
    pooled = r(((n1 - 1) * r(s1**2) + (n2 - 1) * r(s2**2)) / df)
    se = r(math.sqrt(r(pooled * r(r(1 / n1) + r(1 / n2)))))
    t = r((m1 - m2) / se)
    low = r(m1 - m2 - r(round(stats.t.ppf(0.975, df), 3) * se))
    return {"pooled": pooled, "se": se, "t": t, "p": r(2 * stats.t.sf(abs(t), df)), "low": low}


def bayes(r, prior, hit, alarm):
    both = r(prior * hit)
    positive = r(both + r((1 - prior) * alarm))
    return {"positive": positive, "posterior": r(both / positive)}


def confusion(r, C):
    (tp, fn), (fp, _) = C
    precision, recall = r(tp / (tp + fp)), r(tp / (tp + fn))
    f1 = r(r(2 * precision * recall) / (precision + recall))
    return {"precision": precision, "recall": recall, "f1": f1}


def logistic(r, w, x, y):
    z = r(r(w[0] * x[0]) + r(w[1] * x[1]))
    p = r(1 / r(1 + r(math.exp(-z))))
    return {"z": z, "p": p, "loss": r(-math.log(p if y else 1 - p))}


def normal_equations(r, X, y, *, by_inverse):
    ((a, b), (_, d)), (e, f) = gram, moments = X.T @ X, X.T @ y
    if by_inverse:
        w = [r(r(row[0]) * e + r(row[1]) * f) for row in np.linalg.inv(gram)]
    else:
        factor = r(b / a)
        second = r(r(f - factor * e) / r(d - factor * b))
        w = [r((e - b * second) / a), second]
    return {"G": gram, "b": moments, "w": w, "prediction": r(2 * w[0] + 3 * w[1])}


def derivative(r, a, k, x):
    growth = r(math.exp(r(k * x)))
    return {"growth": growth, "slope": r(r(2 * a * x * growth) + r(a * k * x**2 * growth))}


def rate(r, start, end, months):
    years = r(months / 12)
    return {"years": years, "rate": r((end - start) / years)}


def z_test(r, x, sigma, n):
    se = r(sigma / r(math.sqrt(n)))
    from_table = round(stats.norm.cdf(float(to_decimals(2, (x - 100) / se))), 4)
    return {"se": se, "p": r(2 * (1 - from_table)), "margin": r(2.58 * se)}


LEARNERS = {
    "two-sample t": (exercises.TWO_SAMPLE_T, two_sample_t),
    "Bayes": (exercises.BAYES, bayes),
    "F1": (exercises.CONFUSION, confusion),
    "logistic loss": (exercises.LOGISTIC, logistic),
    "inverse": (exercises.NORMAL_EQUATIONS, partial(normal_equations, by_inverse=True)),
    "elimination": (exercises.NORMAL_EQUATIONS, partial(normal_equations, by_inverse=False)),
    "derivative": (exercises.DERIVATIVE, derivative),
    "rate": (exercises.RATE, rate),
    "z table": (exercises.Z_TEST, z_test),
}
HABITS = [
    *(partial(to_decimals, places) for places in (2, 3, 4)),
    *(partial(to_figures, figures) for figures in (3, 4)),
]


def list_draws(text):
    settings = load(text)
    return [Draw(draw.plan, draw.given) for draw in settings.draw_pool("seed").draws[:DRAWS]]


def write(value, habit):
    if isinstance(value, list | np.ndarray):
        return [write(item, habit) for item in value]
    return (
        str(int(value))
        if isinstance(value, np.floating) and value % 1 == 0
        else f"{habit(value):f}"
    )


@pytest.mark.parametrize("exercise", LEARNERS)
def test_a_careful_learner_is_never_marked_wrong(exercise):
    text, work = LEARNERS[exercise]
    seen = Counter()
    for draw in list_draws(text):
        given = {name: np.array(value, float)[()] for name, value in draw.given.items()}
        for habit in HABITS:
            results = work(lambda value, habit=habit: float(habit(value)), **given)
            typed = {name: write(value, habit) for name, value in results.items()}
            for asked in [typed, *({name: value} for name, value in typed.items())]:
                verdicts = mark(draw, **asked).values()
                assert not {"wrong", "follow_through"} & set(verdicts), (given, habit, asked)
                seen.update(verdicts)
    # A z table is always too rough for four decimals, so that learner is mostly sent back.
    assert seen.most_common(1)[0][0] == ("rounded_early" if work is z_test else "right")


@pytest.mark.parametrize("exercise", LEARNERS)
def test_a_value_well_off_the_key_is_never_right_and_seldom_excused(exercise):
    random, seen = Random(exercise), Counter()
    for draw in list_draws(LEARNERS[exercise][0]):
        for name in draw.plan.steps:
            if isinstance(key := draw.estimate(name), float) and key:
                for _ in range(3):
                    wrong = key * random.uniform(1.15, 3) ** random.choice([-1, 1])
                    seen.update(mark(draw, **{name: f"{to_figures(3, wrong):f}"}).values())
    assert seen["right"] == 0
    assert seen["wrong"] > 0.95 * seen.total()


@pytest.mark.parametrize("exercise", LEARNERS)
def test_working_kept_to_two_figures_is_never_marked_wrong(exercise):
    text, work = LEARNERS[exercise]
    habit = partial(to_figures, 2)
    for draw in list_draws(text):
        given = {name: np.array(value, float)[()] for name, value in draw.given.items()}
        # On paper, terms that cancel leave 0 and not float noise.
        results = work(lambda value: float(habit(round(value, 12))), **given)
        typed = {name: write(value, habit) for name, value in results.items()}
        for asked in [typed, *({name: value} for name, value in typed.items())]:
            assert not {"wrong", "follow_through"} & set(mark(draw, **asked).values()), asked


def test_a_step_that_was_not_asked_may_be_kept_to_two_figures():
    draw = load("{given: {s: 870, n: 41}, steps: {se: s / sqrt(n), t: 430 / se}}").draw
    # The standard error is 135.87, and 430/140 is 3.0714.
    assert mark(draw, t="3.0714") == {"t": "rounded_early"}
    assert mark(draw, t="3.0914") == {"t": "wrong"}


def test_a_probability_that_could_round_to_zero_may_be_rounded_before_its_logarithm():
    draw = load("{given: {z: -7.5}, steps: {p: sigmoid(z), loss: -ln(p)}}").draw
    for p in (0.0006, 0.00055, 0.001):
        assert mark(draw, loss=f"{-math.log(p):.4f}") == {"loss": "rounded_early"}
    assert mark(draw, loss="9.1234") == {"loss": "wrong"}


@pytest.mark.parametrize("row", [80, 100, 120])
def test_a_critical_value_may_come_from_the_nearest_row_of_a_table(row):
    draw = load("{given: {n: 96}, steps: {t: 't_quantile(0.995, n - 1)'}}").draw
    assert mark(draw, t=f"{stats.t.ppf(0.995, row):.3f}") == {"t": "rounded_early"}
    assert mark(draw, t="2.576") == {"t": "wrong"}


@pytest.mark.parametrize(
    ("working", "rounded", "wrong"),
    [
        ("binomial_pmf(3, 19, 0.4)", 969 * 0.064 * 0.0003, 0.0211),
        ("binomial_cdf(1, 10, 0.25)", 0.056 + 10 * 0.25 * 0.075, 0.2816),
        ("1 - poisson_cdf(1, 3.2)", 1 - 0.04 - 0.04 * 3.2, 0.7712),
        ("poisson_pmf(4, 5.5)", 0.004 * 5.5**4 / 24, 0.1823),
        ("1795 * 51^2 / 7200", 4670000 / 7200, 672.5),
        ("7200 * (1 + 0.081 / 12)^48", 11600, 12600),
    ],
)
def test_powers_and_large_products_may_be_rounded(working, rounded, wrong):
    draw = load(f"steps: {{x: '{working}'}}").draw
    assert mark(draw, x=f"{rounded:.5g}") == {"x": "rounded_early"}
    assert mark(draw, x=str(wrong)) == {"x": "wrong"}


def test_an_accepted_rounding_makes_what_follows_from_it_right():
    draw = load("{given: {s: 2, n: 50}, steps: {se: s / sqrt(n), t: 0.6 / se}}").draw
    for t in ("0.6/0.28", "2.143", "2.121"):
        assert mark(draw, t=t, se="0.28") == {"se": "right", "t": "right"}
    assert mark(draw, t="2.143") == {"t": "rounded_early"}
    assert mark(draw, se="0.28", t="2.5") == {"se": "right", "t": "wrong"}


def test_a_wrong_step_follows_through_steps_that_were_not_asked():
    p = f"{2 * stats.t.sf(2.4 / 2, 24):.4f}"
    assert mark(load(ONE_SAMPLE_T).draw, se="2", p=p) == {"se": "wrong", "p": "follow_through"}


def test_a_wrong_matrix_follows_through_into_a_list_and_on():
    draw = load("""
    given: {X: [[1, 0], [1, 1], [1, 2]], y: [1, 2, 4]}
    steps: {G: transpose(X) @ X, w: 'solve(G, y @ X)', total: sum(w)}
    """).draw
    assert mark(draw, G="3 3; 3 6", w="4/3, 1", total="2.33") == {
        "G": "wrong", "w": "follow_through", "total": "right"
    }  # fmt: skip
    assert mark(draw, G="4 3; 3 5", total="24/11") == {"G": "wrong", "total": "follow_through"}
    assert mark(draw, G="1 1; 1 1", w="5, 5") == {"G": "wrong", "w": "wrong"}


def test_zeros_in_every_box_earn_nothing():
    draw = load("{given: {a: 3}, steps: {b: a + 1, c: 2 * b, d: b + 5}}").draw
    assert mark(draw, b="0", c="0", d="5") == {"b": "wrong", "c": "wrong", "d": "follow_through"}


@pytest.mark.parametrize(
    ("step", "typed"),
    [
        ("2 * (1 - normal_cdf(3.487))", "0.0004"),
        ("1000 * normal_quantile(0.975) / 7", "280.00"),
        ("100 * t_quantile(0.975, 24)", "206.400"),
        ("t_quantile(0.975, 37)", "2.042"),
        ("t_quantile(0.975, 3.7)", "3.182"),
    ],
)
def test_a_value_from_a_printed_table_counts_as_rounding(step, typed):
    marker = StepMarker(load(f"steps:\n  value: {step}").draw)
    with pytest.raises(AskAgain, match="printed table"):
        marker.mark("value", typed, Precision())


def test_a_decision_follows_through_from_the_learners_own_p():
    draw = load(ONE_SAMPLE_T).draw
    conditions = [draw.plan.read_condition(text) for text in ("p < 0.05", "p >= 0.05")]

    def decide(ticked, **typed):
        marker = StepMarker(draw)
        mark(draw, marker, **typed)
        return marker.judge_choice(conditions, ticked).value

    reject, keep = [True, False], [False, True]
    assert [decide(keep), decide(keep, p="0.032")] == ["right"] * 2
    assert [decide(reject, p="0.032"), decide(reject, se="0.248")] == ["follow_through"] * 2
    assert [decide(reject), decide(reject, p="0.065"), decide(reject, p="0.3")] == ["wrong"] * 3
    assert decide([True, True], p="0.032") == "wrong"


def test_a_mistake_is_named_in_the_learners_own_numbers():
    draw = load(ONE_SAMPLE_T).draw
    marker, upside_down = StepMarker(draw), draw.plan.read("se / (xbar - mu)")
    assert mark(draw, marker, se="3") == {"se": "wrong"}
    [own] = marker.list_own_draws("t")
    assert own.evaluate(upside_down) == F(5, 4)
    mistakes = [ValueMistake("upside-down", own.evaluate(upside_down), "<p>Turn it over.</p>")]
    assert marker.mark("t", "1.25", Precision(), mistakes).mistake == "upside-down"


def test_a_rounded_mean_in_the_shortcut_for_a_variance_counts_as_rounding():
    draw = load("{given: {x: [51, 52, 54]}, steps: {v: variance(x)}}").draw
    shortcut = (51**2 + 52**2 + 54**2) / 3 - 52.33**2
    assert mark(draw, v=f"{shortcut:.2f}") == {"v": "rounded_early"}
    assert mark(draw, v="3.71") == {"v": "wrong"}
    divisor = ValueMistake("divisor", F(7, 3), "<p>Divide by n.</p>")
    assert StepMarker(draw).mark("v", "2.33", Precision(), [divisor]).mistake == "divisor"


def test_a_step_on_long_data_leaves_rounding_in_the_later_ones():
    data = list(range(400))
    draw = load(f"{{given: {{x: {data}}}, steps: {{se: sd(x) / 400, t: 0.6 / se}}}}").draw
    assert mark(draw, t=f"{0.6 / 0.29:.3f}") == {"t": "rounded_early"}


def test_working_too_long_for_hand_is_still_marked_and_followed_through():
    chain = ", ".join(f"s{at + 1}: 'sqrt(s{at} + 1) * 1.1 + ln(s{at})'" for at in range(58))
    draw = load(f"""
    given: {{x: {{from: 1, to: 99, length: 400}}}}
    steps: {{s0: sample_sd(x), {chain}, last: 2 * s58}}
    """).draw
    assert mark(draw, s0="1.23", s58="77", last="154") == {
        "s0": "wrong", "s58": "wrong", "last": "follow_through"
    }  # fmt: skip
    assert mark(draw, s20="9.87", last="123") == {"s20": "wrong", "last": "wrong"}
