import math

import numpy as np
from scipy.spatial import distance

from tests.library.keys.methods import by_sign, find_root


def combine_vectors(a, b, k):
    return np.column_stack([a, b]) @ [k, -1]


def dot_product(a, b):
    return np.inner(a, b)


def vector_length(a):
    return math.hypot(*a)


def sign_and_angle(a, b):
    angle = abs(np.angle(complex(*a) / complex(*b), deg=True))
    return by_sign(angle - 90, "acute", "square", "obtuse")


def make_orthogonal(p, q, r):
    return find_root(lambda t: np.inner([p, q], [r, t]))


def distance_on_a_map(p, q):
    return math.dist(p, q) * 1000, "m"


def cosine_similarity(a, b):
    lengths = {"A": math.hypot(*a), "B": math.hypot(*b)}
    return lengths | {"product": a @ b, "cosine": 1 - distance.cosine(a, b)}


def product_shape(m, n, p):
    product = np.ones((int(m), int(n))) @ np.ones((int(n), int(p)))
    return {"rows": product.shape[0], "columns": product.shape[1], "terms": product[0, 0]}


def matrix_times_vector(A, x):
    return A @ x


def matrix_product(A, B):
    return A @ B


def what_a_matrix_does(k):
    x, y = 7, 100
    effects = {
        (k * x, y): f"Multiplies x by {k:g}",
        (x, k * y): f"Multiplies y by {k:g}",
        (x + k * y, y): f"Adds {k:g}y to x",
        (x, y + k * x): f"Adds {k:g}x to y",
        (y, x): "Swaps x and y",
    }
    matrices = {
        "wide": [[k, 0], [0, 1]],
        "tall": [[1, 0], [0, k]],
        "lean": [[1, k], [0, 1]],
        "swap": [[0, 1], [1, 0]],
    }
    return {key: effects[tuple(np.dot(matrix, [x, y]))] for key, matrix in matrices.items()}


def one_then_the_other(F, G, x):
    return {"M": np.column_stack([G @ (F @ axis) for axis in np.eye(2)]), "y": G @ (F @ x)}


def columns_with_columns(X):
    return np.array([[first @ second for second in X.T] for first in X.T])


def name_of_the_identity():
    return "The identity matrix"


def determinant(A):
    return np.linalg.det(A)


def check_a_solution(A, v, t):
    return {"product": A @ v, "verdict": "solves" if np.allclose(A @ v, t) else "fails"}


def elimination_steps():
    return ["scale", "subtract", "solve", "substitute", "check"]


def two_equations(a, b, c, d, s, t):
    return dict(zip("xy", np.linalg.solve([[a, b], [c, d]], [s, t]), strict=True))


def how_many_solutions(a, b, c, d, s, t):
    ranks = np.linalg.matrix_rank([[a, b], [c, d]]), np.linalg.matrix_rank([[a, b, s], [c, d, t]])
    return {(2, 2): "one", (1, 2): "none", (1, 1): "many"}[ranks]


def use_the_inverse(A, t):
    return {"D": np.linalg.det(A), "B": np.linalg.inv(A), "v": np.linalg.solve(A, t)}


def three_equations(a, b, c, r, s, t):
    return np.linalg.solve([[1, 1, 1], [1, a, b], [2, 1, c]], [r, s, t])
