import numpy as np
import sympy
from scipy import special, stats

from tests.library.keys.methods import by_sign, differentiate, fit, mse, rank


def predict_with_a_line(w, b, days):
    return np.polyval([w, b], days / 7) * 10, "mm"


def residual(w, b, x, y):
    return np.polyval([w, b], x) - y


def line_through_two_points(p, q, r, s):
    return dict(zip("bw", fit([p, r], [q, s]), strict=True))


def loss_of_a_line(x, y, line):
    return {"mse": mse(np.polyval(line, x), y)}


def two_lines(miss, drop, left):
    assert left == miss - drop
    return by_sign(mse([0, 0, 0, miss], 0) - mse([0, 0, 0, miss], drop), "a", None, "b")


def slide_a_line(w, b, r):
    x = np.arange(4)
    y = w * x + b - r
    intercept = np.polyfit(x, y - w * x, 0)[0]
    return {"intercept": intercept, "before": mse(r, 0), "after": mse(w * x + intercept, y)}


def name_the_parts():
    return {
        "parameters": "w and b",
        "prediction": "wx + b",
        "target": "y",
        "residual": "wx + b − y",
    }


def three_points(x, y):
    return fit_a_ridge_line(x, y, ridge=0)


hours_and_scores = three_points


def hours_baseline(y):
    return {"baseline_mse": y.var()}


def origin_formula():
    w, xx, xy, yy = sympy.symbols("w xx xy yy")
    (best,) = sympy.solve((w**2 * xx - 2 * w * xy + yy).diff(w), w)
    return str(best).replace("xx", "sum(x^2)").replace("xy", "sum(x y)")


def through_the_origin(x, y):
    (slope,) = np.linalg.lstsq(x[:, None], y)[0]
    return {"slope": slope, "mse": mse(slope * x, y)}


def predict_with_two(a, c, b, p, q):
    before, after = np.array([[5, 7], [5 + p, 7 + q]]) @ [a, -c] + b
    return after - before


def residual_with_two(a, c, b, km, stops, y):
    return np.dot([a, c, b], [km, stops, 1]) - y


def weights_from_sums(A, B, C, p, q, m, ybar):
    weights = np.linalg.solve([[A, C], [C, B]], [p, q])
    return {"w1": weights[0], "w2": weights[1], "b": ybar - weights @ m}


def two_feature_fit(x, y):
    return dict(zip(["intercept", "coefficient_1", "coefficient_2"], fit(x, y), strict=True))


def left_out_feature(a, c, k):
    km = np.array([1, 2, 3])
    stops = 5 + k * km + [1, -2, 1]
    return fit(km, a * km + c * stops + 4)[1]


def redundant_feature():
    celsius = np.array([3, 11, 18, 25])
    assert np.linalg.matrix_rank([np.ones(4), celsius, 1.8 * celsius + 32]) == 2
    return "two-scales"


def noise_from_residuals(n, total):
    return np.std(np.sqrt(total / 2) * np.array([1, -1, *np.zeros(int(n) - 2)]), ddof=2)


def slope_standard_error(x, s):
    design = np.column_stack([np.ones(len(x)), x])
    return s * np.sqrt(np.linalg.inv(design.T @ design)[1, 1])


def could_it_be_zero(w, se, critical):
    holds_zero = w - critical * se <= 0 <= w + critical * se
    return {"t": w / se, "verdict": "open" if holds_zero else "clear"}


def design_the_experiment(ends, even, near, lone):
    plans = {"ends": ends, "even": even, "near": near, "lone": lone}
    return rank(**{key: slope_standard_error(x, 1) for key, x in plans.items()})


def error_of_a_fit(x, y):
    line = stats.linregress(x, y)
    noise = np.std(line.slope * x + line.intercept - y, ddof=2)
    return {"slope": line.slope, "residual_sd": noise, "slope_se": line.stderr}


def interval_for_a_slope(x, y):
    (slope, _), covariances = np.polyfit(x, y, 1, cov=True)
    se, critical = np.sqrt(covariances[0, 0]), special.stdtrit(len(x) - 2, 0.975)
    assert round(critical, 5) == 3.18245, "as the prompt says"
    ends = {"slope_low": slope - critical * se, "slope_high": slope + critical * se}
    return ends | {"slope": slope, "slope_se": se}


def five_predictions(x, y, start, rate):
    path = descend(x, y, start, rate, steps=5)
    moves = [[by_sign(change, "down", "same", "up") for change in row] for row in np.diff(path.T)]
    return [moves[0][0], path[2, 1], moves[2][2], moves[0][3], moves[1][4]]


def descend(x, y, line, rate, steps):
    """Return the slope, intercept and loss at the start, and after each step."""

    def loss(w, b):
        return mse(w * x + b, y)

    path = [line]
    for _ in range(steps):
        path.append(path[-1] - rate * differentiate(loss, path[-1]))
    return np.array([[*line, loss(*line)] for line in path])


def mse_of_residuals(residuals):
    return {"mse": mse(residuals, 0)}


def all_points_above():
    path = descend(np.array([-3, 1, 2]), np.array([1, 2, 9]), np.array([1.0, 0]), 0.01, steps=1)
    return by_sign(path[1, 1] - path[0, 1], "down", None, "up")


def outlier_pull():
    return "squared"


def parameters_to_memorise(n):
    x = np.cos(np.pi * np.arange(n) / (n - 1))
    columns = np.polynomial.chebyshev.chebvander(x, 40)
    return next(d for d in range(40) if np.linalg.matrix_rank(columns[:, : d + 1]) == n)


def held_out_loss(w, b, x, y):
    return mse(np.polyval([w, b], x), y)


def choose_a_model(v):
    return ["low", "middle", "high"][v.argmin()]


def diagnose_the_fit(noise, high, higher, tiny, near, under):
    def diagnose(training, validation):
        if validation < noise / 2:
            return "The answers have leaked"
        if validation < 1.2 * noise:
            return "About as good as is possible"
        return "Overfitting" if training < noise else "Underfitting"

    losses = {"stiff": (high, higher), "wiggly": (tiny, high), "good": (under, near)}
    return {key: diagnose(*pair) for key, pair in (losses | {"leak": (tiny, tiny)}).items()}


def honest_workflow():
    return ["split", "fit", "validate", "choose", "test"]


def line_against_memory(y, target):
    x = np.array([0, 4, 8])
    b, w = fit(x, y)
    rival = y[np.abs(x - 5).argmin()]
    return {"w": w, "b": b, "line": mse(5 * w + b, target), "rival": mse(rival, target)}


def leave_one_out(y):
    guesses = np.array([np.delete(y, index).mean() for index in range(3)])
    return {"guesses": guesses, "held": mse(guesses, y), "own": y.var()}


def penalised_loss(w, total, lambda_):
    return total + lambda_ * np.linalg.norm(w) ** 2


def ridge_slope(together, spread, lambda_):
    x = np.sqrt(spread / 2) * np.array([-1, 1])
    y = x * together / spread
    return {"plain": fit(x, y)[1], "shrunk": fit(x, y, lambda_)[1]}


def derive_a_ridge_weight(x, y):
    w, price = sympy.symbols("w lambda")
    steepness, level = sympy.Poly((int(x) * w - int(y)) ** 2 + price * w**2, w).diff().all_coeffs()
    return -level / steepness


def fit_a_ridge_line(x, y, ridge):
    intercept, slope = fit(x, y, ridge)
    return {"slope": slope, "intercept": intercept, "mse": mse(slope * x + intercept, y)}


def choose_the_penalty(together, x, y):
    errors = {name: mse(slope * x, y) for name, slope in ridge_slope(together, 10, 10).items()}
    return errors | {"pick": by_sign(errors["plain"] - errors["shrunk"], "none", None, "some")}


def ridge_with_two_features(A, c, lambda_):
    # Points, with their mirror images so that the means are 0, that have these sums.
    half = np.linalg.cholesky(A / 2).T
    targets = np.linalg.solve(half.T, c / 2)
    weights = fit(np.vstack([half, -half]), [*targets, *-targets], lambda_)[1:]
    return {"B": A + np.diag([lambda_, lambda_]), "w": weights}


def raising_the_penalty():
    x, y = np.array([1, 2, 3, 4]), np.array([2, 3, 5, 6])
    less, more = fit_a_ridge_line(x, y, 1), fit_a_ridge_line(x, y, 2)
    happened = {
        "slope": abs(more["slope"]) < abs(less["slope"]),
        "training": more["mse"] > less["mse"],
        "intercept": abs(more["intercept"]) < abs(less["intercept"]),
    }
    return {key for key, is_so in happened.items() if is_so}
