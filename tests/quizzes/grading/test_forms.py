"""A formula's required form."""

import time

import pytest

from quizzes.grading.equivalence.forms import Form, check_key, find_unfinished
from quizzes.grading.typed.formulas import FormulaReader

read = FormulaReader(["w", "x", "y", "n"], [], {}).read

# The form, the key, other formulas that have the form, and equal ones that haven't.
CASES = [
    (
        "expanded",
        "w^2 x^2 - 2wxy + y^2",
        ["y^2 + (wx)^2 - 2xyw", "w*w*x*x - wxy - wxy + y*y", "(w^2x^2 + y^2) + (-2)wxy"],
        [
            *("(wx - y)^2", "(wx-y)(wx-y)", "wx(wx - 2y) + y^2", "w^2x^2 - (2wxy - y^2)"),
            *("abs(wx - y)^2", "1/(wx-y)^-2", "((wx-y)^2)^1", "(2w^2x^2 - 4wxy + 2y^2)/2"),
        ],
    ),
    ("expanded", "x^2/2 + x + 1/2", ["(x^2 + 2x + 1)/2", "0.5x^2 + x + .5"], ["(x+1)^2/2"]),
    ("expanded", "3x + 6", ["6 + x*3"], ["3(x + 2)"]),
    ("expanded", "-x - 1", ["-1 - x"], ["-(x + 1)"]),
    ("expanded", "3 + 2sqrt(2)", ["sqrt(8) + 3"], ["(1 + sqrt(2))^2"]),
    ("expanded", "x e^x + e^x", ["exp(x) + x exp(x)"], ["(x + 1)e^x"]),
    ("expanded", "ln(x) + 2ln(y)", ["2 ln y + ln x"], ["ln(x y^2)", "ln(x) + ln(y^2)"]),
    ("expanded", "sin(x)cos(y) + cos(x)sin(y)", [], ["sin(x + y)"]),
    ("expanded", "x/(x+1) + y/(x+1)", ["y/(1+x) + x/(1+x)"], []),
    (
        "factored",
        "2(x - 1)(x + 1)",
        ["-2(1 - x)(1 + x)", "(x+1)*2*(x-1)", "(x-1)(x+1)/0.5"],
        ["2x^2 - 2", "2(x^2 - 1)", "(2x - 2)(x + 1)", "1(2x^2-2)", "2x(x - 1/x)", "2(x-1)x+2(x-1)"],
    ),
    ("factored", "(x + 1)^2", ["(x+1)(1+x)", "(-x-1)^2"], ["x^2+2x+1", "(x^2+2x+1)^1"]),
    ("factored", "(2x + 1)(x - 3)", ["2(x + 1/2)(x - 3)", "2(x+.5)(x-3)"], ["2(x^2 - 2.5x - 1.5)"]),
    ("factored", "x(x^2 - 1)", ["x(x-1)(x+1)", "-x(1 - x^2)"], ["x^3 - x"]),
    ("factored", "(2x + 2)(x - 1)", ["2(x + 1)(x - 1)"], ["2(x^2 - 1)"]),
    ("factored", "(x - sqrt(2))(x + sqrt(2))", [], ["x^2 - 2"]),
    ("factored", "x e^x (x + 2)", ["exp(x)(2 + x)x"], ["e^x (x^2 + 2x)", "x(x e^x + 2e^x)"]),
    ("factored", "(x-y)(x+y)(x^2+y^2)", [], ["(x^2-y^2)(x^2+y^2)"]),
    ("factored", "x/((x-2)(x+2))", ["x/(x-2)/(x+2)"], ["x/(x^2-4)"]),
    ("factored", "x sqrt(x^2 - 1)", ["x(x^2 - 1)^(1/2)", "x sqrt(x^2-1) (x-x)^0"], []),
    ("simplified", "(x + 1)/x^2", ["1/x + 1/x^2", "x^-1 + x^-2"], []),
    ("simplified", "(x^2 + 1)/(2x)", ["(x + 1/x)/2", "x/2 + 1/(2x)"], []),
    ("factored", "x^2 + 1", ["1 + x^2"], []),
    (
        "simplified",
        "x + 1",
        ["1 + x"],
        [
            *("(x^2-1)/(x-1)", "2x - x + 1", "x + 2 - 1", "(2x+2)/2", "1x + 1", "x + 1 + 0"),
            *("2(x+1) - (x+1)", "x^1 + 1", "x + sin(x)^2 + cos(x)^2", "ln(e^x) + 1", "x + cos(0)"),
            *("x(1 + 1/x)", "(x+1)!/x!", "x^2/(x-1) - 1/(x-1)", "--x + 1"),
        ],
    ),
    ("simplified", "(x + 1)^2", ["x^2 + 2x + 1"], ["(x+1)(x+1)", "x^2 + x + x + 1"]),
    ("simplified", "x^2 + 2x + 2", ["(x + 1)^2 + 1", "x(x + 2) + 2"], []),
    ("simplified", "5x + 2", [], ["2(x + 1) + 3x"]),
    (
        "simplified",
        "3x/2",
        ["1.5x", "(3/2)x", "(1/2)(3x)", "x*3/2"],
        ["6x/4", "x + x/2", "3x^2/(2x)"],
    ),
    ("simplified", "(x + 1)/2", ["x/2 + 1/2", "0.5(x + 1)", "(1/2)(x + 1)"], ["(2x + 2)/4"]),
    ("simplified", "x/2 + y/2", ["(x + y)/2"], []),
    ("simplified", "x^6", [], ["(x^2)^3", "x^2 x^4", "x^8/x^2", "x^(2*3)"]),
    ("simplified", "4x^2", [], ["(2x)^2", "2^2 x^2", "2x*2x"]),
    ("simplified", "1/x^2", ["x^-2", "(1/x)^2"], ["x/x^3", "1/x/x"]),
    ("simplified", "e^(x+y)", ["exp(y + x)"], ["e^x e^y", "exp(x)/exp(-y)"]),
    ("simplified", "2/(x^2 - 1)", ["2/((x-1)(x+1))", "-2/(1-x^2)"], ["1/(x-1) - 1/(x+1)"]),
    ("simplified", "(x + y)/(xy)", ["1/x + 1/y"], []),
    ("simplified", "x/(x + 1)", ["1 - 1/(x + 1)"], ["1/(1 + 1/x)"]),
    ("simplified", "2sqrt(2)x", ["2^(3/2) x"], ["sqrt(8) x"]),
    ("simplified", "sec(x)^2", ["1/cos(x)^2", "1 + tan(x)^2"], []),
    ("simplified", "e^-x/(1 + e^-x)^2", ["e^x/(e^x + 1)^2"], []),
    ("simplified", "1/(2sqrt(x))", ["x^(-1/2)/2", "0.5x^-0.5", "(1/2)x^(-1/2)"], []),
    ("simplified", "x^(3/2)", ["x sqrt(x)", "sqrt(x^3)", "sqrt(x)^3"], []),
    ("simplified", "2x(wx - y)", ["2wx^2 - 2xy", "-2x(y - wx)"], []),
    ("simplified", "n(n + 1)/2", ["(n^2 + n)/2", "n^2/2 + n/2", "(n/2)(n + 1)"], []),
]


@pytest.mark.parametrize(("form", "key", "finished", "unfinished"), CASES)
def test_only_a_formula_with_work_left_is_refused(form, key, finished, unfinished):
    check_key(Form(form), read(key))
    advice = {
        text: find_unfinished(Form(form), read(text), read(key))
        for text in (key, *finished, *unfinished)
    }
    assert [text for text in advice if advice[text]] == unfinished, advice


@pytest.mark.parametrize(
    ("form", "key"), [("expanded", "(x+1)^2"), ("factored", "x^2-1"), ("simplified", "x+x")]
)
def test_a_key_must_have_its_own_form(form, key):
    with pytest.raises(ValueError, match=f"isn't {form}"):
        check_key(Form(form), read(key))


@pytest.mark.parametrize("form", Form)
@pytest.mark.parametrize("power", [8, 30, 10**9])
def test_a_huge_polynomial_is_never_multiplied_out(form, power):
    huge = f"(w + x + y + n + 1)^{power}"
    started = time.process_time()
    find_unfinished(form, read(f"({huge} - {huge} + x)({huge} + 1)/({huge} + 1)"), read("x"))
    assert time.process_time() - started < 0.5
