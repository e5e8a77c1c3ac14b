import itertools

import numpy as np
import sympy
from scipy import special, stats

from tests.library.keys.methods import by_sign, rank


def mean(x):
    return np.mean(x)


def missing_deviation(m, d):
    value = 4 * m - (m + d).sum()
    return {"deviation": value - m, "value": value}


def variance_and_sd(x):
    return {"m": x.mean(), "v": x.var(), "s": x.std()}


def sd_as_a_length(u):
    return {"size": np.linalg.norm(u), "s": np.std(u + 10)}


def order_by_spread(still, tight, middling, wide):
    return rank(still=0 * still, tight=tight.std(), middling=middling.std(), wide=wide.std())


def shift_and_scale(m, s, a, b):
    fares = a * np.array([m - s, m + s]) + b
    return {"fare": fares.mean(), "spread": fares.std()}


def sample_sd(x):
    return x.std(ddof=1) / 10, "cm"


def pooled_mean(n, k, a, b):
    return np.repeat([a, b], [int(n), int(k)]).mean()


def one_points_vote(a, b, x, y):
    # With its mirror image through the means, the point makes half of the sum.
    return np.cov([x, 2 * a - x], [y, 2 * b - y], ddof=0)[0, 1]


def correlation_from_covariance(c, p, q):
    scale = np.diag(np.power([p, q], -0.5))
    return (scale @ [[p, c], [c, q]] @ scale)[0, 1]


def covariance_of_points(x, y):
    return {"mean_x": x.mean(), "mean_y": y.mean(), "covariance": np.cov(x, y, ddof=0)[0, 1]}


def match_correlations(rise, fall, arch, loose):
    sets = {"rise": rise, "fall": fall, "arch": arch, "loose": loose}
    return {
        key: f"r = {np.corrcoef([1, 2, 3], y)[0, 1].round(9):zg}".replace("-", "−")
        for key, y in sets.items()
    }


def change_of_units(c, r, fee):
    # Four journeys that have this covariance and correlation.
    hours, other = np.array([1, 1, -1, -1]), np.array([1, -1, 1, -1])
    costs = c * (hours + other * np.sqrt(1 - r**2) / r)
    data = [60 * hours, costs + fee]
    return {"new_c": np.cov(data, ddof=0)[0, 1], "new_r": np.corrcoef(data)[0, 1]}


def correlation_of_points(x, y):
    (across, together), (_, up) = np.cov(x, y, ddof=0) * len(x)
    return {"together": together, "across": across, "up": up, "r": np.corrcoef(x, y)[0, 1]}


def what_r_shows():
    return {"together", "currency"}


def condition_on_a_row(a, b, c, d):
    wet, late = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], np.int_([a, b, c, d]), axis=1) == 1
    return {"late": late[wet].mean(), "wet": wet[late].mean()}


def share_of_a_share(p, q):
    return np.outer(np.arange(100) < p, np.arange(100) < q).mean()


def are_they_independent(a, b, both):
    return {"given_b": both / b, "effect": by_sign(both - a * b, "less", "same", "more")}


def two_ways_to_happen(old, p, q):
    return np.average([p, q], weights=[old, 100 - old]) / 100


def bayes_by_counting(n, share, hit, alarm):
    spam, other = n * np.array([share, 100 - share]) * [hit, alarm] / 10_000
    return {"spam": spam, "other": other, "posterior": update_odds(share / 100, hit / alarm)}


def bayes_formula(a, b):
    p = sympy.Symbol("p")
    return 1 - (1 - p) / (1 - p + p * sympy.Rational(str(a)) / sympy.Rational(str(b)))


def two_alarms(bad, hit, alarm):
    ratio = hit / alarm
    return {"once": update_odds(bad / 100, ratio), "twice": update_odds(bad / 100, ratio**2)}


def update_odds(prior, likelihood_ratio):
    return special.expit(special.logit(prior) + np.log(likelihood_ratio))


def standard_error(n, s):
    return stats.sem(_make_sample(n, 30, s)) * 60, "s"


def read_an_interval(low, high):
    centre, se = np.linalg.solve([[1, -2], [1, 2]], [low, high])
    return {"centre": centre, "se": se}


def order_by_width(n, n4, n9, s, s2, s3):
    sizes, spreads = np.array([n4, n9, n, n4]), np.array([s, s2, s, s3])
    widths = special.stdtrit(sizes - 1, 0.975) * spreads / np.sqrt(sizes)
    return rank(**dict(zip(["half", "two_thirds", "whole", "half_again"], widths, strict=True)))


def interval_for_a_mean(claim, n, xbar, s, t):
    se = np.std(_make_sample(n, xbar, s)) / np.sqrt(n - 1)
    assert t == special.stdtrit(n - 1, 0.975).round(3)
    p_value = 2 * special.stdtr(n - 1, -abs(xbar - claim) / se)
    low, high = xbar + se * special.stdtrit(n - 1, [0.025, 0.975]).round(3)
    return {"se": se, "low": low, "high": high, "verdict": "doubt" if p_value < 0.05 else "fits"}


def sample_size(s, margin):
    return next(n for n in itertools.count(1) if 2 * s / n**0.5 <= margin + 1e-12)


def interval_from_data(x):
    se = x.std() / np.sqrt(3)
    margin = special.stdtrit(3, 0.975).round(3) * se
    return {"m": x.mean(), "s": x.std(ddof=1), "se": se, "margin": margin}


def meaning_of_confidence():
    return "method"


def name_the_wobble():
    return "Standard error"


def _make_sample(size, mean, sample_sd):
    values = np.arange(size)
    return mean + sample_sd * (values - values.mean()) / values.std(ddof=1)
