import numpy as np
import sympy
from numpy.polynomial import Polynomial
from scipy import optimize

from tests.library.keys.methods import by_sign, differentiate, find_root

X, Y, W, B = sympy.symbols("x y w b")


def power_rule(a, c, t):
    return differentiate(lambda x: x**3 - a * x + c, t)


def sign_of_a_derivative(g):
    return by_sign(g * 0.01, "down", None, "up")


def small_step(x, y, g, near):
    return Polynomial([y, g])(near - x)


def match_derivatives(k):
    k = int(k)
    functions = {"constant": k + 0 * X, "multiple": k * X, "square": k * X**2, "power": X**k}
    raised = {f"**{power}": "⁰¹²³⁴⁵⁶⁷⁸⁹"[power] for power in range(10)}
    return {
        key: str(function.diff(X)).replace(f"**{k - 1}", raised[f"**{k - 1}"]).replace("*", "")
        for key, function in functions.items()
    }


def chain_rule(a, b):
    return sympy.Poly((int(a) * X + int(b)) ** 2).diff().as_expr()


def chain_multiplied_out(a, c):
    return sympy.Poly((int(a) * X**2 + int(c)) ** 2).diff().as_expr()


def along_the_chain(x, y, w):
    r = x * w - y
    rate = differentiate(lambda w: (x * w - y) ** 2, w)
    return {"r": r, "outer": differentiate(np.square, r), "rate": rate}


def lowest_point(a, b, c):
    return Polynomial([c, b, a]).deriv().roots()[0]


def best_constant(p, q, r):
    return np.polyfit([0, 1, 2], [p, q, r], 0)[0]


def level_point(a, t):
    f = Polynomial([0, -a, 0, 1])
    assert f.deriv()(t) == 0
    sides = tuple(f(np.array([t - 0.1, t + 0.1])) > f(t))
    return {(True, True): "minimum", (False, False): "maximum"}[sides]


def factor_the_derivative(b, c):
    f = Polynomial([0, c, b, 1])
    derivative = sympy.factor((X**3 + int(b) * X**2 + int(c) * X).diff(X))
    return {"derivative": derivative, "place": min(f.deriv().roots(), key=f)}


def minimum_within_limits(low, high, b):
    grid = np.arange(low, high + 0.125, 0.25)
    return grid[np.argmin(grid**2 - b * grid)]


def best_weight(x1, x2, y1, y2):
    loss = sympy.Poly((int(x1) * W - int(y1)) ** 2 + (int(x2) * W - int(y2)) ** 2)
    best = np.linalg.lstsq([[x1], [x2]], [y1, y2])[0][0]
    return {"derivative": loss.diff().as_expr(), "best": best}


def three_moves():
    return ["differentiate", "solve", "check"]


def hold_one_still(a, p, q):
    return differentiate(lambda x, y: x**2 * y + a * y, [p, q])[0]


def both_partials(a, b, c):
    f = int(a) * X**2 + int(b) * X * Y + int(c) * Y
    return {"by_x": f.diff(X), "by_y": f.diff(Y)}


def partial_of_a_squared_error():
    return sympy.expand((W * X + B - Y) ** 2).diff(W)


def one_zero_partial(g):
    return by_sign(g * 0.01, "raise-w", "none", "lower-w")


def two_dials(x, y, w, b):
    by_w, by_b = differentiate(lambda w, b: (x * w + b - y) ** 2, [w, b])
    return {"by_w": by_w, "by_b": by_b}


def both_zero(p, q):
    def loss(w, b):
        return w**2 + w * b + b**2 - p * w - q * b

    w, b = optimize.root(lambda point: differentiate(loss, point), [0, 0], tol=1e-14).x
    return {"w": w, "b": b}


def gradient_at_a_point(a, b, p, q):
    return differentiate(lambda x, y: a * x**2 + b * x * y + y**2, [p, q])


def three_directions(a, b, minus_a, minus_b):
    directions = {
        "along": (a, b),
        "against": (minus_a, minus_b),
        "across": (minus_b, a),
        "across-back": (b, minus_a),
    }
    effects = {0: "Climbs fastest", 90: "Stays level", 180: "Falls fastest"}
    return {
        key: effects[round(abs(np.angle(complex(*way) / complex(a, b), deg=True)), 9)]
        for key, way in directions.items()
    }


def steepest_slope(a, b):
    def slope(angle):
        return a * np.cos(angle) + b * np.sin(angle)

    return -optimize.minimize_scalar(lambda angle: -slope(angle), bracket=(0, 1), tol=1e-12).fun


def slope_in_a_direction(g, d):
    angle = np.angle(complex(*d))
    return {"size": np.hypot(*d), "slope": g[0] * np.cos(angle) + g[1] * np.sin(angle)}


def one_descent_step(a, b, x, y, eta):
    def loss(x, y):
        return a * x**2 + b * y**2

    gradient = differentiate(loss, [x, y])
    point = [x, y] - eta * gradient
    assert loss(*point) < loss(x, y), "the hint promises a fall"
    return {"g": gradient, "p": point, "L": loss(*point)}


def largest_safe_rate(a, b):
    gradient = differentiate(lambda x, y: a * x**2 + b * y**2, [1, 1])
    return find_root(lambda rate: np.abs(1 - rate * gradient).max() - 1, 1e-6, 10)
