"""Distribution functions and quantiles.

With `quick`, a result is found in floats, and is an interval of six to ten digits. With `upper`,
it is one minus the distribution function, which keeps its digits however small it is.
"""

from flint import arb, fmpq

from quizzes.grading.steps.errors import Unsuitable
from quizzes.grading.steps.tails import FLOATS, INTERVALS, Beta, Gamma, find_point, find_tail
from quizzes.grading.steps.values import find_sign, round_down, to_whole
from quizzes.grading.typed import reals
from quizzes.grading.typed.reals import MAX_BITS, Real

MAX_PARAMETER = 10**6

_FEWEST_DEGREES = fmpq(1, 100)
_ROOT_TWO = arb(2).sqrt()
_HALF = fmpq(1, 2)


def normal_cdf(z: Real, *, quick: bool = False, upper: bool = False) -> Real:
    scaled = reals.to_exponent(z) / _ROOT_TWO
    return (scaled if upper else -scaled).erfc() / 2


def normal_quantile(p: Real, *, quick: bool = False) -> Real:
    _check_level(p)
    if not (side := find_sign(p - _HALF)):
        return fmpq(0)
    # The square of a normal variable is χ² with one degree of freedom.
    outside = 2 * (1 - p if side > 0 else p)
    return side * arb(2 * find_point(_gamma(_HALF, quick), 1 - outside, outside).exp()).sqrt()


def t_cdf(t: Real, df: Real, *, quick: bool = False, upper: bool = False) -> Real:
    _check_degrees(df)
    if not (side := find_sign(t)):
        return _HALF
    beyond = find_tail(_beta(df / 2, _HALF, quick), arb(df / (t * t)).log(), upper=False) / 2
    return beyond if (side > 0) == upper else 1 - beyond


def t_quantile(p: Real, df: Real, *, quick: bool = False) -> Real:
    _check_level(p)
    _check_degrees(df)
    if not (side := find_sign(p - _HALF)):
        return fmpq(0)
    outside = 2 * (1 - p if side > 0 else p)
    point = find_point(_beta(df / 2, _HALF, quick), outside, 1 - outside)
    return side * arb(df / point.exp()).sqrt()


def chi2_cdf(x: Real, df: Real, *, quick: bool = False, upper: bool = False) -> Real:
    _check_degrees(df)
    if find_sign(x) <= 0:
        return fmpq(int(upper))
    return find_tail(_gamma(df / 2, quick), reals.to_exponent(x / 2).log(), upper=upper)


def chi2_quantile(p: Real, df: Real, *, quick: bool = False) -> Real:
    _check_level(p)
    _check_degrees(df)
    return 2 * find_point(_gamma(df / 2, quick), p, 1 - p).exp()


def f_cdf(x: Real, df1: Real, df2: Real, *, quick: bool = False, upper: bool = False) -> Real:
    _check_degrees(df1, df2)
    if find_sign(x) <= 0:
        return fmpq(int(upper))
    return find_tail(_beta(df1 / 2, df2 / 2, quick), arb(x * df1 / df2).log(), upper=upper)


def f_quantile(p: Real, df1: Real, df2: Real, *, quick: bool = False) -> Real:
    _check_level(p)
    _check_degrees(df1, df2)
    return find_point(_beta(df1 / 2, df2 / 2, quick), p, 1 - p).exp() * df2 / df1


def binomial_pmf(k: Real, n: Real, p: Real, *, quick: bool = False) -> Real:
    trials, successes = fmpq(_count_trials(n, p)), round_down(k)
    if find_sign(k - successes) or not 0 <= successes <= trials:
        return fmpq(0)
    ways = reals.combinations(trials, successes)
    return ways * reals.power(p, successes) * reals.power(1 - p, trials - successes)


def binomial_cdf(k: Real, n: Real, p: Real, *, quick: bool = False, upper: bool = False) -> Real:
    trials, most = _count_trials(n, p), int(round_down(k).p)
    if most < 0 or (most < trials and not find_sign(1 - p)):
        return fmpq(int(upper))
    if most >= trials or not find_sign(p):
        return fmpq(int(not upper))
    if isinstance(p, fmpq) and trials * p.height_bits() <= MAX_BITS:
        wins, losses = int(p.p), int(p.q - p.p)
        total = term = losses**trials
        for successes in range(most):
            term = term * (trials - successes) * wins // ((successes + 1) * losses)
            total += term
        share = fmpq(total, (wins + losses) ** trials)
        return 1 - share if upper else share
    family = _beta(fmpq(most + 1), fmpq(trials - most), quick)
    return find_tail(family, arb(p / (1 - p)).log(), upper=not upper)


def poisson_pmf(k: Real, rate: Real, *, quick: bool = False) -> Real:
    _check_rate(rate)
    events = round_down(k)
    if find_sign(k - events) or events < 0:
        return fmpq(0)
    return reals.power(rate, events) * arb(-rate).exp() / reals.factorial(events)


def poisson_cdf(k: Real, rate: Real, *, quick: bool = False, upper: bool = False) -> Real:
    _check_rate(rate)
    most = round_down(k)
    if most < 0 or not find_sign(rate):
        return fmpq(int((most < 0) == upper))
    if most > 2 * MAX_PARAMETER:
        raise Unsuitable(f"a count can be at most {2 * MAX_PARAMETER:,}.")
    return find_tail(_gamma(most + 1, quick), arb(rate).log(), upper=not upper)


def _beta(a: Real, b: Real, quick: bool) -> Beta:
    return Beta(a, b, FLOATS if quick else INTERVALS)


def _gamma(a: Real, quick: bool) -> Gamma:
    return Gamma(a, FLOATS if quick else INTERVALS)


def _check_level(p: Real) -> None:
    if find_sign(p) <= 0 or find_sign(1 - p) <= 0:
        raise Unsuitable("a quantile's probability has to be above 0 and below 1.")


def _check_degrees(*degrees: Real) -> None:
    if not all(_FEWEST_DEGREES <= df <= MAX_PARAMETER for df in degrees):
        raise Unsuitable(f"degrees of freedom have to be from 0.01 to {MAX_PARAMETER:,}.")


def _check_rate(rate: Real) -> None:
    if not 0 <= rate <= MAX_PARAMETER:
        raise Unsuitable(f"a rate has to be from 0 to {MAX_PARAMETER:,}.")


def _count_trials(n: Real, p: Real) -> int:
    if not 0 <= n <= MAX_PARAMETER:
        raise Unsuitable(f"the number of trials has to be from 0 to {MAX_PARAMETER:,}.")
    if find_sign(p) < 0 or find_sign(1 - p) < 0:
        raise Unsuitable("a probability has to be from 0 to 1. The order is k, n, p.")
    return to_whole(n, "the number of trials")
