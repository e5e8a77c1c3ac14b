"""Notation as people type it, and the advice that is given where it is unclear."""

import math
import re
from contextlib import suppress
from fractions import Fraction
from itertools import product

import pytest
from flint import arb
from hypothesis import given, settings
from hypothesis import strategies as st

from quizzes.grading.equivalence.landmarks import to_place
from quizzes.grading.typed.errors import Ambiguous, NotRead, Unreadable
from quizzes.grading.typed.evaluation import Compiled, bound_rounding
from quizzes.grading.typed.expressions import Name, Operation, parse, write_expression
from quizzes.grading.typed.formulas import FormulaReader
from quizzes.grading.typed.functions import FUNCTIONS, SIGNS
from quizzes.grading.typed.numbers import read_number
from quizzes.grading.typed.reals import find_whole_within
from tests.quizzes.grading.helpers import make, outcome

SPELLINGS = {
    3: r"log2(8)¦log10(1000)¦log10 1000¦log(8, 2)¦math.log(8,2)¦np.log2(8)¦\log_2 8¦log₂8¦"
    r"\log_{10}{1000}¦log_2 512 - 6¦log(0.125,0.5)¦∛27¦³√27¦pow(9, 0.5)¦np.int64(3)",
    120: "5!¦5!=120¦factorial(5)¦math.factorial(5)¦10!/(3!7!)¦6P3¦nPr(6,3)¦sqrt(25)!",
    10: r"5C2¦⁵C₂¦₅C₂¦^5C_2¦{}^{5}C_{2}¦C(5,2)¦nCr(5,2)¦5 nCr 2¦5 choose 2¦\binom{5}{2}¦"
    r"\binom52¦\dbinom{5}{2}¦{5 \choose 2}¦math.comb(5, 2)¦binomial(5,2)¦20*5C2/6C3",
    2: r"||-3|-5|¦|-2||-1|¦\left|-2\right|¦\lvert -2\rvert¦\left|-3\left|-1\right|+1\right|¦"
    r"|ln|-1|| + 2¦cosec(pi/6)¦2cot(pi/4)¦"
    r"pi/sin^-1(1)¦pi/(2tan⁻¹(1))¦1/sin(30°)¦1/\sin 30^\circ¦1/\sin\frac\pi6¦2pi/(3asec(2))",
    "78.539816": r"78.539 816¦78,539 816¦78.539\,816¦78.53981 6¦7.853 981 6e1",
    250: "1 000/4¦1_000/4",
    0: "sqrt(2)^2 - 2¦sin(pi)¦acos(sin(pi/2))¦1000!/998! - 999000¦C(2,5)",
}


@pytest.mark.parametrize(("value", "texts"), SPELLINGS.items())
def test_every_spelling_has_its_value(value, texts):
    got = {text: read_number(text).value for text in texts.split("¦")}
    assert got == dict.fromkeys(got, Fraction(value))


def list_offers(text):
    """Return the value of each retyping, having checked that the message shows it."""
    with pytest.raises(Ambiguous) as caught:
        read_number(text)
    choices = re.fullmatch(r".* could be (.*)\. Type .*", str(caught.value))[1].split(" or ")
    retypings = caught.value.retypings
    assert all(choice in retyped for choice, retyped in zip(choices, retypings, strict=True))
    return [float(read_number(retyped).value) for retyped in retypings]


@given(st.integers(2, 99), st.integers(2, 99), st.integers(1, 9), st.integers(100, 998))
@settings(max_examples=25)
def test_each_retyping_that_is_offered_reads_as_what_it_claims(a, b, power, three):
    decimal = float(f"{a}.{b}")
    claims = {
        f"{a}%": [a / 100, a],
        f"-{a},{b} percent": [-decimal / 100, -decimal],
        f"p = {a}.{b}‰": [decimal / 1000, decimal],
        f"{b}*{a}%": [a * b / 100, a * b],
        f"{a} 1/{b}%": [(a + 1 / b) / 100, a + 1 / b],
        f"1/{b} + {a}°": [1 / b + a, 1 / b + math.radians(a)],
        f"{a},{three}": [1000 * a + three, a + three / 1000],
        f"{a}·{b}": [decimal, a * b],
        f"{a}.{b} e-{power}": [decimal / 10**power, decimal * math.e - power],
        f"{a}E +{power}": [a * 10**power, a * math.e + power],
        f"{a} e {power}": [a * 10**power, a * math.e * power],
        f"{a}.{b}×10-{power}": [decimal / 10**power, decimal * 10 - power],
        f"{a}/{b}×10^{power}": [a / b / 10**power, a / b * 10**power],
        f"log({three},{b})": [math.log(three, b), math.log(float(f"{three}.{b}"))],
        f"log({a}, {a + b})": [math.log(a, a + b), math.log(a + b, a)],
        f"log{a} sqrt({b})": [math.log(b, a) / 2, math.log(a) * math.sqrt(b)],
        f"{a} {three}/999": [a + three / 999, (1000 * a + three) / 999],
        f"1/{a} 1/{b}": [1 / (a + 1 / b), b / a],
    }
    for text, values in claims.items():
        assert list_offers(text) == pytest.approx(values), text


def test_a_percentage_is_offered_both_ways_and_either_can_be_the_key():
    with pytest.raises(Ambiguous, match=r"0\.85 or 85\.") as caught:
        read_number("85%")
    for key, retyped in zip(("0.85", "85"), caught.value.retypings, strict=True):
        assert outcome(make("number", answer=key), value=retyped) == "right"


def test_an_author_s_key_goes_through_the_same_reader():
    assert make("number", answer="log2(8) + 4!").answer == 27
    with pytest.raises(ValueError, match=r"log_2\(8\) or ln\(8\.2\)"):
        make("number", answer="log(8,2)")


@pytest.mark.parametrize(
    "text",
    [
        *("5!!", "2^3!", "10!/3!7!", "sin pi/6", "ln^-1(2)", "2^3 100", "2^-1 1/2", "|2|-3|-1|"),
        *("1.4+-0.1", "(1,2)", "1/3%", "1.5 2"),
    ],
)
def test_what_people_mean_in_two_ways_is_sent_back(text):
    with pytest.raises(Ambiguous):
        read_number(text)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "int(2.7)",
            "odds 3:4",
            "10 % 3",
            "2.5!",
            "(-1)!",
            "tan(pi/2)",
            "log_1 5",
            "asin(2)",
            "|3",
        ),
        *("binomial(5)", "1e5!", "20°C", "e^(-10^30)"),
    ],
)
def test_what_has_no_single_value_is_given_none(text):
    with pytest.raises(Unreadable):
        read_number(text)


@pytest.mark.parametrize(
    ("text", "echo"), [("0.6/0.283", "0.6/0.283"), ("1 ÷ 0,3", "1/0.3"), ("1.0×10³", "1.0e+3")]
)
def test_working_is_echoed_as_it_was_typed(text, echo):
    assert read_number(text).read_as == echo


PIECES = (
    r"x¦n¦a¦e¦2¦3¦10¦0.5¦,¦ ¦+¦-¦*¦/¦^¦(¦)¦(x)¦{¦}¦|¦!¦_¦°¦%¦²¦₂¦ⁿ¦C¦sin¦asin¦sech¦^-1¦log¦log2¦"
    r"sqrt¦\frac¦\binom¦ choose ¦comb(¦\left|¦\right|¦np.¦=¦1e400"
)


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES.split("¦")), max_size=9).map("".join))
def test_a_formula_s_echo_is_never_read_as_another_formula(text):
    reader = FormulaReader(["x", "n", "a"], [], {})
    try:
        echo = write_expression(reader.read(text))
        again = write_expression(reader.read(echo))
    except NotRead:
        return
    kind = {"variables": ["x", "n", "a"]}
    assert again == echo or outcome(make("formula", answer=echo, **kind), formula=again) == "right"


EXTREMES = (
    *("0", "-1", "1/3", "2^4000", "2^(10^30)", "2^(-10^30)", "e^(10^30)", "-e^(-10^30)"),
    *("1 + e^(-10^30)", "e^(10^30) - e^(10^30)", "e^(-10^30) - e^(-10^30)", "-10^14 - 1/2"),
)


@pytest.mark.parametrize("name", [*FUNCTIONS, "/"])
def test_no_size_of_argument_crashes_a_function(name):
    """FLINT ends the process, rather than raising, if it is asked for too much memory."""
    function = FUNCTIONS.get(name) or SIGNS[name]
    values = [Compiled(parse(text, {})).run({}) for text in EXTREMES]
    names = "ab"[: function.arguments]
    varying = Compiled(Operation(name.replace("pow", "^"), tuple(map(Name, names))))
    answered = 0
    for arguments in product(values, repeat=function.arguments):
        with suppress(NotRead):
            result = varying.run(dict(zip(names, arguments, strict=True)))
            answered += 1
            to_place(result)
            find_whole_within(arb(result))
    assert answered


def test_the_bound_on_working_holds_all_that_its_decimals_could_have_been():
    low, high = bound_rounding(read_number("3.14*2^2").working)
    assert low <= 4 * Fraction("3.135") < 4 * Fraction("3.145") <= high
    assert float(high - low) == pytest.approx(0.04)
