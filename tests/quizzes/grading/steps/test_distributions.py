from fractions import Fraction
from itertools import product

import pytest
from scipy import stats

from tests.quizzes.grading.steps.exercises import draw_of

DEGREES = [0.5, 1, 2, 7, 17.375, 120, 5000]
LEVELS = [1e-60, 1e-12, 0.001, 0.05, 0.4375, 0.5, 0.975, 1 - 2**-30]
FAMILIES = {
    "normal": (stats.norm, [()]),
    "t": (stats.t, [(df,) for df in DEGREES]),
    "chi2": (stats.chi2, [(df,) for df in DEGREES]),
    "f": (stats.f, [(1, 1), (3, 10), (2.5, 700), (40, 4), (900, 1100)]),
}


def find(template, *numbers, quick=False):
    draw = draw_of(**{f"a{at}": Fraction(number) for at, number in enumerate(numbers)})
    draw = draw.replace({}) if quick else draw
    return float(draw.evaluate(draw.plan.read(template.format(", ".join(draw.given)))))


def twelve_digits(value):
    return pytest.approx(value, rel=1e-12, abs=0)


@pytest.mark.parametrize("name", FAMILIES)
def test_both_tails_and_the_quantiles_agree_with_scipy(name):
    oracle, parameters = FAMILIES[name]
    for degrees, level in product(parameters, LEVELS):
        x = find(name + "_quantile({})", level, *degrees)
        assert x == twelve_digits(oracle.ppf(level, *degrees)), (degrees, level)
        # Close to 1, it is SciPy's own F tails that lose digits.
        if level <= 0.5:
            far = find(name + "_quantile({})", 1 - Fraction(level), *degrees)
            below, above = oracle.cdf(x, *degrees), oracle.sf(far, *degrees)
            assert find(name + "_cdf({})", x, *degrees) == twelve_digits(below)
            assert find(f"1 - {name}_cdf({{}})", far, *degrees) == twelve_digits(above)


@pytest.mark.parametrize("name", FAMILIES)
def test_a_quick_draw_gives_nearly_the_same(name):
    for degrees, level in product(FAMILIES[name][1], LEVELS):
        x = find(name + "_quantile({})", level, *degrees)
        assert find(name + "_quantile({})", level, *degrees, quick=True) == pytest.approx(
            x, 1e-9, 0
        )
        assert find(name + "_cdf({})", x, *degrees, quick=True) == pytest.approx(level, 1e-9, 0)


@pytest.mark.parametrize(
    ("name", "oracle", "parameters"),
    [
        *(("binomial", stats.binom, pair) for pair in [(10, 0.25), (400, 0.3), (10**5, 2**-7)]),
        *(("poisson", stats.poisson, (rate,)) for rate in (0.125, 3, 80)),
    ],
)
def test_counts_agree_with_scipy(name, oracle, parameters):
    middle, spread = oracle.mean(*parameters), oracle.std(*parameters)
    for k in [-1, 2.5 + int(middle), *(int(middle + z * spread) for z in (-9, -2, 0, 1, 6, 12))]:
        for ours, theirs in [
            ("{}_pmf", oracle.pmf),
            ("{}_cdf", oracle.cdf),
            ("1 - {}_cdf", oracle.sf),
        ]:
            found = find(ours.format(name) + "({})", k, *parameters)
            assert found == twelve_digits(theirs(k, *parameters)), (ours, k)


def test_the_largest_parameters_still_converge():
    n = 10**6
    assert find("f_cdf({})", 1, n, n) == 0.5
    assert find("t_quantile({})", 0.975, n) == twelve_digits(stats.t.ppf(0.975, n))
    assert find("chi2_quantile({})", 0.5, n) == twelve_digits(stats.chi2.ppf(0.5, n))
    assert find("poisson_cdf({})", n, n) == twelve_digits(stats.poisson.cdf(n, n))
    assert find("binomial_cdf({})", n / 2, n - 1, 0.5) == twelve_digits(
        stats.binom.cdf(n / 2, n - 1, 0.5)
    )
