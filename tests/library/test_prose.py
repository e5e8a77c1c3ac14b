"""The numbers that the lessons quote in their text, worked out again and looked for there."""

import numpy as np
from scipy import special, stats

from tests.library.keys import calculus, classifiers, regression, statistics
from tests.library.keys.methods import differentiate, fit, mse
from tests.library.reading import read_lessons

WEEKS, HEIGHTS = np.array([1, 2, 3, 4]), np.array([2, 3, 5, 6])


def says(code, *phrases):
    text = " ".join(read_lessons()[code].source.replace("−", "-").split())
    assert [phrase for phrase in phrases if phrase not in text] == []


def listed(values):
    return ", ".join(f"{value:zg}" for value in np.round(values, 9))


def row(*values):
    return f"| {listed(values).replace(',', ' |')} |"


def as_tex(matrix):
    return r" \\ ".join(listed(line).replace(",", " &") for line in matrix)


def test_linear_algebra():
    a, b = np.array([1, 2, 2]), np.array([4, 0, 3])
    angle = np.degrees(np.arccos(a @ b / np.linalg.norm(a) / np.linalg.norm(b)))
    cosine = np.cos(np.angle((1 + 3j) / (2 + 1j)))
    says("M02.1", f"+ 6 = {a @ b}$", f"about {angle:.0f}°", rf"\approx {cosine:.2f}$")

    P, R = np.array([[10, 30], [20, 20]]), np.array([[5, 2], [0, 3]])
    says("M02.2", as_tex(P @ R), f"({listed(P @ R @ [2, 1])})", f"gives {(P * R)[0, 1]} for")

    A, close = np.array([[2, 1], [1, 3]]), [[1, 1], [1, 1.01]]
    says(
        "M02.3",
        "A tea costs £{:g}, and a bun £{:g}".format(*np.linalg.solve(A, [7, 11])),
        as_tex(np.linalg.inv(A) * np.linalg.det(A)),
        f"the solution $({listed(np.linalg.solve(close, [2, 2.01]))})$",
        f"jumps to $({listed(np.linalg.solve(close, [2, 2.02]))})$",
    )


def test_calculus():
    rises = [row(h, (1 + h) ** 2 - 1, ((1 + h) ** 2 - 1) / h) for h in (0.5, 0.1, 0.01)]
    says("M04.3", *rises, f"L'(4) = {differentiate(lambda w: (2 * w - 6) ** 2, 4):g}$")

    loss = np.polynomial.Polynomial.fromroots
    loss = loss([1, 1]) + loss([2, 2]) + loss([6, 6])
    says("M04.4", f"L(3) = {loss(3):g}$", f"where the slope is {loss.deriv()(4):g}.")

    says(
        "M04.10",
        "they are ${by_w:g}$ and ${by_b:g}$".format(**calculus.two_dials(2, 5, 1, 0)),
        f"L(1.01, 0) = {(2.02 - 5) ** 2:g}$",
        "at $w = {w:g}$ and $b = {b:g}$".format(**calculus.both_zero(3, 0)),
    )

    step = calculus.one_descent_step(1, 4, 2, 1, 0.1)
    too_far = [2, 1] - 0.3 * step["g"]
    says(
        "M04.11",
        f"= ({listed(step['p'])})$. The height falls to {step['L']:g}.",
        rf"\approx {calculus.steepest_slope(*step['g']):.2f}$",
        f"6.4 = {calculus.slope_in_a_direction(step['g'], [3, 4])['slope']:g}$",
        f"$({listed(too_far)})$, where the height is {too_far**2 @ [1, 4]:g}.",
    )


def test_statistics():
    a, b, broken = np.array([[9, 9, 10, 11, 11], [4, 8, 10, 12, 16], [9, 9, 10, 11, 61]])
    says(
        "S01.1",
        *(row(wait, wait - b.mean(), (wait - b.mean()) ** 2) for wait in b),
        f"= {b.var():g}$, so the SD is {b.std():g} minutes",
        f"variance is {a.var():g}, and its SD is about {a.std():.2f}",
        rf"= {b.var(ddof=1):g}$ and $s \approx {b.std(ddof=1):.2f}$",
        f"doubles to {broken.mean():g}",
        f"leaps to {broken.std():.1f}",
    )

    sun, cones = np.array([[1, 2, 3, 4, 5], [20, 10, 40, 30, 50]])
    u, v = sun - sun.mean(), cones - cones.mean()
    says(
        "S01.2",
        *(row(*line) for line in zip(sun, cones, u, v, u * v, u**2, v**2, strict=True)),
        f"1000}} = {np.corrcoef(sun, cones)[0, 1]:g}$",
        f"make $r = {np.corrcoef([1, 1, 2, 2, 9], [1, 2, 1, 2, 9])[0, 1]:.2f}$",
    )

    rare, common = statistics.update_odds(np.array([0.02, 0.5]), 90 / 5)
    says(
        "S01.3",
        rf"18/67 \approx {rare:.2f}$",
        f"with probability {common:.2f}.",
        f"about {statistics.update_odds(0.001, 99):.0%}",
    )
    says("ML01.7.2", f"precision of {rare:.2f} where 2%", f"and {common:.2f} where half")

    for name, degrees in {3: 3, 8: 8, 15: 15, 24: 24, "Very many": np.inf}.items():
        multipliers = stats.t.ppf([0.95, 0.975, 0.995], degrees)
        says("S01.4", "| {} | {:.3f} | {:.3f} | {:.3f} |".format(name, *multipliers))
    low, high = stats.t.interval(0.95, 15, 497, 8 / 4)
    says("S01.4", f"from {low:.1f} g to {high:.1f} g")
    assert np.ptp(stats.norm.cdf([low, high], 497, 8)) < 0.5, "more than half lie outside"
    assert stats.t.interval(0.95, 63, 497, 1)[1] < 500


def test_least_squares():
    lines = (1, 1.5), (1.2, 1.5), (1.2, 1)
    says("ML01.4.1", *(row(w, b, mse(w * WEEKS + b, HEIGHTS)) for w, b in lines))

    mixed = np.cov(WEEKS, HEIGHTS)[0, 1] / WEEKS.var()
    mixed_loss = mse(mixed * (WEEKS - WEEKS.mean()) + HEIGHTS.mean(), HEIGHTS)
    says(
        "ML01.4.2",
        r"\hat y = {1:g}x + {0:g}$".format(*fit(WEEKS, HEIGHTS)),
        r"\hat x = {1:g}y - {0:g}$".format(*abs(fit(HEIGHTS, WEEKS))),
        rf"28/15 \approx {mixed:.2f}$",
        rf"29/90 \approx {mixed_loss:.2f}$",
    )

    km, stops, minutes = [1, 2, 3, 4, 5], [1, 1, 2, 3, 3], [10, 11, 17, 21, 26]
    b, *weights = fit(np.transpose([km, stops]), minutes)
    says(
        "ML01.4.3",
        r"\hat y = {:g}x_1 + {:g}x_2 + {:g}$".format(*weights, b),
        f"residuals are ${listed(np.dot(weights, [km, stops]) + b - minutes)}$",
        f"42/10 = {fit(km, minutes)[1]:g}$",
        f"about {fit(km, stops)[1]:g} more",
    )

    path = regression.descend(WEEKS, HEIGHTS, np.zeros(2), 0.01, steps=40)
    design = np.column_stack([WEEKS, np.ones(4)])
    gentle, steep = np.linalg.eigvalsh(design.T @ design / 4)
    says(
        "ML01.5.1",
        *(row(step, *path[step, :2].round(3), path[step, 2].round(2)) for step in (0, 1, 5, 40)),
        rf"a \approx {steep:.2f}$",
        f"passes about ${1 / steep:.4f}$",
        f"only about ${gentle:.2f}$",
    )


def test_inference_overfitting_and_ridge():
    hours, scores = np.array([[1, 2, 3, 4, 5], [40, 55, 60, 65, 80]])
    found = regression.interval_for_a_slope(hours, scores)
    found |= regression.error_of_a_fit(hours, scores)
    says(
        "ML01.4.4",
        f"residuals are ${listed(np.polyval(np.polyfit(hours, scores, 1), hours) - scores)}$",
        r"\approx {residual_sd:.3f}$ marks".format(**found),
        r"\approx {slope_se:.3f}$".format(**found),
        rf"9 \pm {found['slope_high'] - 9:.2f}$",
        "about {slope_low:.1f} to {slope_high:.1f} marks".format(**found),
        rf"t \approx {found['slope'] / found['slope_se']:.1f}$",
    )

    x, y = np.arange(8), [2.2, 3.2, 5.9, 5.8, 7.3, 6.4, 7.2, 6.0]
    line, parabola, wiggly = (np.polynomial.Polynomial.fit(x, y, degree) for degree in (1, 2, 7))
    says("ML01.6.1", str(y), f"of {mse(line(x), y):.2f}.", f"gets {mse(parabola(x), y):.2f}.")
    assert wiggly(0.5) < 0

    plain, ridge = (regression.fit_a_ridge_line(WEEKS, HEIGHTS, price) for price in (0, 2))
    squares, penalty = 4 * plain["mse"], 2 * plain["slope"] ** 2
    says(
        "ML01.6.2",
        row(squares, penalty, squares + penalty),
        row(4 * ridge["mse"], 2 * ridge["slope"] ** 2),
        rf"\times 2.5 = {ridge['intercept']:g}$",
        f"becomes {4 * np.var(7 * WEEKS):g}.",
    )
    assert fit(7 * WEEKS, HEIGHTS, 2)[1] > 0.99 * fit(7 * WEEKS, HEIGHTS)[1]


def test_classifiers_and_the_network():
    hours, labels = [1, 2, 3.5, 2.5, 4, 5], [0, 0, 0, 1, 1, 1]
    step = classifiers.logistic_step(1, -3, 3.5, 0, 0.1)
    after = classifiers.sigmoid_of_a_score(step["new_w"], step["new_b"], 3.5)
    gains = np.diff(special.expit([0, 1, 2, 3]))
    says(
        "ML01.7.1",
        f"“probability” of {fit(hours, labels) @ [1, 10]:.1f}.",
        rf"\approx {step['p']:.3f}$",
        rf"L \approx {classifiers.log_loss(step['p'], 0):.3f}$",
        f"about {(1 - step['new_w']) * 10:.3f} for $w$",
        "$w$ becomes {new_w:.3f} and $b$ becomes ${new_b:.3f}$".format(**step),
        f"falls to {classifiers.log_loss(after, 0):.3f}.",
        f"adds {gains[0]:.2f} to",
        f"adds only {gains[2]:.2f}.",
    )

    spam, real = np.array([0.4, 0.7, 0.85, 0.95]), np.array([0.05, 0.15, 0.25, 0.35, 0.55, 0.75])
    found = classifiers.apply_a_threshold(spam, real, 0.5)
    P, R = found["precision"], found["recall"]
    says("ML01.7.2", f"F_1 = {2 * P * R:g} / {P + R:g} = {3 * stats.hmean([P, R]):g}/3$")

    before = np.array([2, -1, 0.5, 1])
    found = classifiers.backpropagate(*before, 2, 4.5)
    gradient = np.array([found[name] for name in ("by_w", "by_b", "by_v", "g")])
    after = before - 0.01 * gradient
    prediction = classifiers.backpropagate(*after, 2, 4.5)["y_hat"]
    says(
        "ML01.8.1",
        *(row(*line).removeprefix("|") for line in zip(gradient, before, after, strict=True)),
        f"prediction is {prediction:g},",
        f"fallen to about {mse(prediction, 4.5):.2f}",
    )
