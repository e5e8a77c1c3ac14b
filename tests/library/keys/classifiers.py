import numpy as np
import sympy
from scipy import special, stats

from tests.library.keys.methods import by_sign, differentiate, find_root, rank
from tests.library.keys.regression import descend
from tests.library.keys.statistics import update_odds


def sigmoid_of_a_score(w, b, x):
    return special.expit(w * x + b)


def decision_boundary(w, b):
    boundary = find_root(lambda x: sigmoid_of_a_score(w, b, x) - 0.5)
    side = by_sign(sigmoid_of_a_score(w, b, boundary + 1) - 0.5, "below", None, "above")
    return {"boundary": boundary, "side": side}


def log_loss(p, y):
    return special.rel_entr([y, 1 - y], [p, 1 - p]).sum()


def order_by_log_loss(a, b, c, d):
    wrong = {"wrong": log_loss(c, 1), "sure_wrong": log_loss(d, 0)}
    return rank(sure_right=log_loss(a, 0), right=log_loss(b, 1), **wrong)


def multiply_the_odds(w, p):
    new = special.expit(special.logit(p) + w)
    return {"before": np.exp(special.logit(p)), "after": new / (1 - new), "new": new}


def two_feature_loss(w, x, b, y):
    z = w @ x + b
    return {"z": z, "p": special.expit(z), "L": -special.log_expit(z if y else -z)}


def logistic_step(w, b, x, y, eta):
    gradient = differentiate(lambda w, b: np.log(1 + np.exp((1 - 2 * y) * (w * x + b))), [w, b])
    new_w, new_b = [w, b] - eta * gradient
    return {"p": special.expit(w * x + b), "new_w": new_w, "new_b": new_b}


def name_the_outcomes():
    events = {"tp": (True, True), "fp": (False, True), "fn": (True, False), "tn": (False, False)}
    return {
        key: f"{fire == rings} {'positive' if rings else 'negative'}"
        for key, (fire, rings) in events.items()
    }


def precision_and_recall(tp, fn, fp, tn):
    real, flagged = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], np.int_([tp, fn, fp, tn]), axis=1) == 1
    shares = {"precision": real[flagged].mean(), "recall": flagged[real].mean()}
    return shares | {"accuracy": np.mean(real == flagged)}


def do_nothing_accuracy(n, k):
    fraud, flagged = np.arange(n) < k, np.zeros(int(n))
    return {"accuracy": np.mean(fraud == flagged), "recall": flagged[fraud].mean()}


def f1_score(P, R):
    return stats.hmean([P, R])


def apply_a_threshold(yes, no, t):
    tp, fp = np.count_nonzero(yes >= t), np.count_nonzero(no >= t)
    measures = precision_and_recall(tp, len(yes) - tp, fp, len(no) - fp)
    return {"tp": tp, "fp": fp, "precision": measures["precision"], "recall": measures["recall"]}


def rebuild_the_matrix(n, k, R, P):
    facts = [[1, 1, 1, 1], [1, 1, 0, 0], [1 - R, -R, 0, 0], [1 - P, 0, -P, 0]]
    return dict(zip(["tp", "fn", "fp", "tn"], np.linalg.solve(facts, [n, k, 0, 0]), strict=True))


def precision_when_rare(R, alarm, share):
    return update_odds(share / 100, R / (alarm / 100))


def which_measure():
    return "recall"


def lines_collapse(w, b, v, c):
    return sympy.expand(int(v) * (int(w) * sympy.Symbol("x") + int(b)) + int(c))


def forward_pass(a, p, q, u, v, x):
    hidden = np.clip([a * x - p, q - x], 0, None)
    return {"h1": hidden[0], "h2": hidden[1], "y_hat": hidden @ [u, v] + 1}


def hidden_layer(W, x, b):
    return {"z": W @ x + b, "h": np.clip(W @ x + b, 0, None)}


def order_of_a_step():
    return ["hidden", "output", "at-output", "at-z", "for-w", "for-v", "move"]


def through_the_relu(w, b, x, g):
    return differentiate(lambda w: g * relu(w * x + b), w)


def backpropagate(w, b, v, c, x, y):
    def loss(w, b, v, c):
        return (v * relu(w * x + b) + c - y) ** 2

    by_w, by_b, by_v, by_c = differentiate(loss, [w, b, v, c])
    return {"y_hat": v * relu(w * x + b) + c, "g": by_c, "by_v": by_v, "by_b": by_b, "by_w": by_w}


def train_one_step(w, v, x, y):
    new_w, new_v = [w, v] - 0.01 * differentiate(lambda w, v: (v * relu(w * x) - y) ** 2, [w, v])
    y_hat = new_v * relu(new_w * x)
    assert abs(y_hat - y) < abs(v * relu(w * x) - y), "the hint promises a better prediction"
    return {"new_v": new_v, "new_w": new_w, "y_hat": y_hat}


def descend_the_output_layer(x, y, start, rate):
    path = descend(x, y, start, rate, steps=3)
    slope, loss = path[1, 0] - path[0, 0], path[3, 2] - path[2, 2]
    return [by_sign(slope, "down", "same", "up"), path[2, 1], by_sign(loss, "down", "same", "up")]


def relu(z):
    return z if np.real(z) > 0 else 0 * z
