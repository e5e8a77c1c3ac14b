"""Random keys, changed or rewritten, with SymPy as the judge of what is truly equal."""

import os
from random import Random

import pytest
import sympy
from pydantic import ValidationError
from sympy import Rational

from tests.quizzes.grading.helpers import make, outcome

# SymPy 1.12 calls parts of mpmath that are on their way out.
pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:mpmath")

KEYS = int(os.environ.get("FORMULA_KEYS", "30"))
x, y = sympy.symbols("x y", real=True)
CONSTANTS = [2, 3, 5, 7, 60, 170, 2000, 12000, Rational(1, 3), Rational(3, 1000)]
FUNCTIONS = ["exp", "log", "sqrt", "Abs", "sin", "cos", "tan", "atan", "asin", "tanh", "sinh"]


def draw_tree(random, depth):
    """A tree is a number, a name, or a tuple of a sign or function and its operands."""
    if depth == 0:
        name = random.choice("xxxy")
        return random.choice([name, (random.choice("+-*/"), name, random.choice(CONSTANTS))])
    shape = random.random()
    if shape < 0.45:
        return (random.choice(FUNCTIONS), draw_tree(random, depth - 1))
    if shape < 0.6:
        return ("**", draw_tree(random, depth - 1), random.choice([2, 3]))
    other = random.choice([draw_tree(random, depth - 1), random.choice(CONSTANTS)])
    return (random.choice("+-*/"), draw_tree(random, depth - 1), other)


def write(tree):
    if not isinstance(tree, tuple):
        return tree if isinstance(tree, str) else f"({tree})"
    head, *operands = tree
    if len(operands) == 1:
        return f"{head}({write(operands[0])})"
    return f"({write(operands[0])}{head}{write(operands[1])})"


def list_changes(tree, random):
    """Yield the tree with each constant, sign or function changed in turn."""
    if isinstance(tree, str):
        return
    if not isinstance(tree, tuple):
        yield tree + 1
        return
    head, *operands = tree
    if head in FUNCTIONS:
        yield (random.choice([name for name in FUNCTIONS if name != head]), *operands)
    elif head != "**":
        yield ({"+": "-", "-": "+", "*": "/", "/": "*"}[head], *operands)
    for at, operand in enumerate(operands):
        for changed in list_changes(operand, random):
            yield (head, *operands[:at], changed, *operands[at + 1 :])


def to_sympy(tree):
    return sympy.sympify(write(tree), {"x": x, "y": y})


def draw_keys(seed):
    for index in range(KEYS):
        random = Random(f"{seed} {index}")
        tree = draw_tree(random, random.choice([1, 2, 2, 3]))
        try:
            yield random, tree, make("formula", answer=write(tree), variables=["x", "y"])
        except ValidationError:
            continue  # It has no real value anywhere, as with log(-x²).


def are_equal(key, changed):
    return sympy.simplify(to_sympy(key) - to_sympy(changed)) == 0


def test_a_key_changed_in_one_place_is_never_accepted_unless_it_is_equal():
    tried, accepted = 0, []
    for random, key, kind in draw_keys("changed"):
        for changed in list_changes(key, random):
            tried += 1
            if outcome(kind, formula=write(changed)) == "right" and not are_equal(key, changed):
                accepted.append((write(key), write(changed)))
    assert tried > 3 * KEYS
    assert not accepted, accepted


def _in_exponentials(expression):
    return expression.rewrite([sympy.tanh, sympy.sinh], sympy.exp)


def _in_sines(expression):
    return expression.replace(sympy.tan, lambda angle: sympy.sin(angle) / sympy.cos(angle))


def _expanded(expression):
    return sympy.expand(expression, power_exp=False, log=False)


@pytest.mark.parametrize("rewrite", [_expanded, sympy.together, _in_exponentials, _in_sines])
def test_a_key_rewritten_by_algebra_is_always_accepted(rewrite):
    tried, refused = 0, []
    for _, key, kind in draw_keys(rewrite.__name__):
        text = str(rewrite(to_sympy(key)))
        # SymPy may bring in complex numbers, or write more than a learner may type.
        if len(text) <= 200 and not any(word in text for word in ("I", "re(", "im(", "E", "zoo")):
            tried += 1
            if (got := outcome(kind, formula=text)) != "right":
                refused.append((write(key), text, got))
    assert tried > KEYS / 2
    assert not refused, refused
