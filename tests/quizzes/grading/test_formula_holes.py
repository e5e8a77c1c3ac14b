import pytest

from quizzes.grading.results import AskAgain
from tests.quizzes.grading.helpers import make, outcome


def formula(key, **settings):
    return make("formula", answer=key, variables=["x", "a", "b"], **settings)


@pytest.mark.parametrize(
    ("key", "typed", "where"),
    [
        ("x+1", "(x^2-1)/(x-1)", "x = 1,"),
        ("x+1", "(x^2-1)(x-1)^-1", "x = 1,"),
        ("x+1", "x^2/(x-1) - 1/(x-1)", "x = 1,"),
        ("x+1", "x(x+1)/x", "x = 0,"),
        ("6(3x+1)", "(54x²-6)/(3x-1)", "x = 1/3,"),
        ("x+7000", "(x^2-49000000)/(x-7000)", "x = 7000,"),
        ("x^2+2", "(x^4-4)/(x^2-2)", r"x = -?1\.41421,"),
        ("x^3+5", "(x^6-25)/(x^3-5)", r"x = 1\.70998,"),
        ("a+b", "(a^2-b^2)/(a-b)", r"a = (\S+) and b = \1,"),
        ("1/(x^2+1)", "1/((x^3+x)/x)", "x = 0,"),
        ("1/(x-2)", "(x-1)/((x-1)(x-2))", "x = 1,"),
        ("cos(x)", "sin(2x)/(2sin(x))", "x = 0,"),
    ],
)
def test_a_factor_left_uncancelled_is_sent_back_with_its_zero(key, typed, where):
    with pytest.raises(AskAgain, match=f"no value at {where}"):
        formula(key).mark({"formula": typed})


@pytest.mark.parametrize(
    ("key", "typed", "settings"),
    [
        ("(x^2-1)/(x-1)", "x+1", {}),
        ("(x^2-1)/(x-1)", "(1-x^2)/(1-x)", {}),
        ("x+1", "(x^3+x^2+x+1)/(x^2+1)", {}),
        ("1/(x^2-2)", "2/(2x^2-4)", {}),
        ("1/(x^3-5)^2", "(x^3-5)/(x^3-5)^3", {}),
        ("ab/(a+b)", "1/(1/a+1/b)", {}),
        ("tan(x)", "sin(x)/cos(x)", {}),
        ("sec(x)^2", "1/cos(x)^2", {}),
        ("cot(x)", "1/tan(x)", {}),
        ("ln(x)+1", "ln(x)+x/x", {}),
        ("1/(ln(x)-3)", "2/(ln(x^2)-6)", {}),
        ("x+1", "(x^2-1)/(x-1)", {"ranges": {"x": {"from": 2}}}),
        ("sqrt(x)", "x/sqrt(x)", {"positive": "x"}),
    ],
)
def test_a_division_that_loses_none_of_the_keys_values_is_right(key, typed, settings):
    assert outcome(formula(key, **settings), formula=typed) == "right"


@pytest.mark.parametrize(
    "inside", ["sin(x)+0.9999", "cos(40x)+0.99999", "200-ln(x)", "ln(x)+200", "log10(x)+90"]
)
def test_a_narrow_or_distant_change_of_sign_is_found(inside):
    assert outcome(formula(f"abs({inside})"), formula=inside) == "wrong"
