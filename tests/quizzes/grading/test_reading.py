import json
import time
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from quizzes.grading.figures import write_exact, write_plain
from quizzes.grading.typed.errors import Ambiguous, NotRead, Unreadable
from quizzes.grading.typed.lines import read_line
from quizzes.grading.typed.lists import split_list
from quizzes.grading.typed.numbers import read_number
from tests.support.needs import reference_file


def test_every_reference_text_gets_its_reading():
    cases = json.loads(reference_file("typed_answers.json").read_text())
    cases = cases["cases"] if isinstance(cases, dict) else cases
    assert len(cases) == 80
    for case in cases:
        try:
            got = "value", write_exact(read_number(case["typed"]).value)
        except NotRead as error:
            got = error.code, None
        assert got == (case["expect"], case["value"]), case["why"]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-2 1/4", "-9/4"),
        ("-2¾", "-11/4"),
        ("2 ¾", "11/4"),
        ("2/½", "4"),
        ("³⁄₈", "3/8"),
        (r"2\frac{1}{4}", "9/4"),
        (r"-\dfrac{3}{4}", "-3/4"),
        (r"\frac{1}2", "1/2"),
        (r"\frac 3 {12}", "1/4"),
        (r"\frac{\frac12}{3}", "1/6"),
        (r"\(\left(\frac{1}{2}\right)^{2}\)", "1/4"),
        (r"$$\boxed{w = 2 \cdot 3}$$", "6"),
        (r"$2.5 \times 10^{-3}$", "1/400"),
        (r"0.1\overline{6}", "1/6"),
        (r"\hat{w} \approx 1.25", "5/4"),
        ("∂L/∂w = −3", "-3"),
        ("slope: 2,5", "5/2"),
        ("b = ȳ − w x̄ = 0.25", "1/4"),
        ("R^2 = 0.98", "49/50"),
        ("e = 0.5", "1/2"),
        ("0.667 ≈ 2/3", "2/3"),
        ("2/3 = 0.66", "2/3"),
        ("~3.5", "7/2"),
        ("2(3+4)", "14"),
        ("(1/2)(3)", "3/2"),
        ("2^3^2", "512"),
        ("2^-2", "1/4"),
        ("8/4/2", "1"),
        ("3--2", "5"),
        ("1,5/0,5", "3"),
        ("-,5", "-1/2"),
        ("1234,567", "1234567/1000"),
        ("12,34,567", "1234567"),
        ("1.234.567,5", "2469135/2"),
        ("1\u202f234,5", "2469/2"),
        ("१२.५", "25/2"),
        ("۱۲٫۵", "25/2"),
        ("－３／４", "-3/4"),
        ("1.5E+2", "150"),
        ("1.e-1", "1/10"),
        ("array([2.5])", "5/2"),
        ("tensor(0.5000, grad_fn=<MeanBackward0>)", "1/2"),
        ("Fraction(-3, 4)", "-3/4"),
        ("sqrt(2)^2", "2"),
        ("√16/2", "2"),
        ("(-8)^(1/3)", "-2"),
        ("ln(e^3)", "3"),
        ("sin(pi)", "0"),
        (r"\sqrt[3]{27}", "3"),
        (r"{3 \over 4}", "3/4"),
        ("1 ³/₄", "7/4"),
        ("0.16\u0305", "1/6"),
        (r"0.\bar 3", "1/3"),
        ("|1 - 3| + abs(-1)", "3"),
        ("the slope is 2.5", "5/2"),
        ("2/3 (≈ 0.67)", "2/3"),
        ("0.67 (2 d.p.)", "67/100"),
        ("(1·2 + 2·3)/4", "2"),
        ("5·10⁻¹", "1/2"),
        ("2 (3/4)", "3/2"),
    ],
)
def test_it_reads_what_people_type(text, value):
    assert read_number(text).value == Fraction(value)


@pytest.mark.parametrize(
    "text",
    [
        "6/2(1+2)",
        "0.1(6)",
        "2 3",
        "1 7/5",
        "2^1 1/2",
        "1,2,3",
        "1; 2",
        "2 = 3",
        "1/3 = 0.5",
        "3 ± 1",
        "w = 2·5",
        "0.75 (3/4)",
        "9^1/2",
    ],
)
def test_it_never_guesses(text):
    with pytest.raises(Ambiguous):
        read_number(text)


@pytest.mark.parametrize(
    "text",
    [
        *(
            "w =",
            "(1",
            "1)",
            "(1]",
            "2e",
            "1..2",
            "2 +* 3",
            "sqrt(-1)",
            "ln(0)",
            "0^-1",
            "5 cm",
            "①",
        ),
        *("10^10^10", "exp(10^9)", "(10^400)^400", "2^4000*2^4000", "1e401", "1" + "+1" * 100),
        *("__import__('os')", "sum(1)", "w != 2", "w >= 2", r"\sqrt[1+2]{8}"),
    ],
)
def test_it_refuses_what_has_no_value_or_is_too_large(text):
    with pytest.raises(Unreadable):
        read_number(text)


def test_a_line_s_label_is_not_taken_for_a_unit():
    assert read_line("y = 2x10^3 degrees + 1", x_label="Degrees").slope.value == 2000


def test_an_ambiguous_comma_offers_both_readings():
    with pytest.raises(Ambiguous, match=r"1234 or 1\.234"):
        read_number("1,234")


@pytest.mark.parametrize(
    ("text", "echo"), [("1,40", "1.40"), ("1 2/5", "7/5"), ("5×10⁻²", "0.05"), ("-0.0", "0.0")]
)
def test_the_echo_keeps_the_figures_that_were_typed(text, echo):
    assert read_number(text).read_as == echo


@pytest.mark.parametrize(
    "text",
    [
        *(
            "y = 1.4x + 0.5",
            "ŷ=0,5+1,4·x",
            "1.4 * x + .5",
            "f(x) = 7/5 x + 1/2",
            "y = (14x + 5)/10",
        ),
        *(
            r"$\hat{y} = \frac{7}{5}x + \frac12$",
            "y - 4 = 1.4(x - 2.5)",
            "1.4x + 0.5 = y",
            "10y - 14x = 5",
            "y - 4 = 7/5(x - 2.5)",
            r"\widehat{y}_i = 1.4x_i + 0.5",
            r"\hat{y}(x) = 1.4x + 0.5",
            "y_pred = 1.4*x + 0.5",
        ),
    ],
)
def test_a_line_is_read_in_any_form(text):
    line = read_line(text)
    assert (line.slope.value, line.intercept.value) == (Fraction(7, 5), Fraction(1, 2))


@pytest.mark.parametrize(
    "text",
    [
        "y = x^2",
        "y = 1/x",
        "x = 3",
        "y = xy",
        "y = wx + b",
        "y = 1 = x",
        "",
        "slope = 2",
        "y = 1·4x",
    ],
)
def test_what_is_no_line_is_not_read_as_one(text):
    with pytest.raises(NotRead):
        read_line(text)


@pytest.mark.parametrize(
    "text", ["1,5; -2; 1 1/2", "1.5, -2, 1 1/2", "1.5,-2,3/2", "1,5 -2 1,5", "r = [ 1.5 -2.   1.5]"]
)
def test_a_list_is_split_by_whatever_gives_its_length(text):
    assert [read_number(item).value for item in split_list(text, 3)] == [1.5, -2, 1.5]


@pytest.mark.parametrize(
    "text",
    [
        *("1.5,-2, 1.5", "1.5, -2 and 1.5", "1.5;\r\n-2;\r\n1.5", "1.5\n\n-2\n\n1.5"),
        *("[1.5, -2,\n 1.5].", "[1.5 -2\n 1.5]", "$(3/2, -(2), 3/2)$", "(3/2), (-2), (3/2)"),
        *("1.5；-2；1.5", "1.5، -2، 1.5", r"\{1.5, -2, 1.5\}", "[Fraction(3, 2), -2, 1.5]"),
        *("tensor([1.5, -2.0, 1.5], grad_fn=<SubBackward0>)", "1,5, -2, 1,5"),
    ],
)
def test_a_list_may_be_pasted_or_unevenly_typed(text):
    assert [read_number(item).value for item in split_list(text, 3)] == [1.5, -2, 1.5]


@pytest.mark.parametrize("text", ["1,5, 2", "1,5; 2", "1; 2; 3; 4", "1 1/2, 2"])
def test_a_list_of_another_length_is_not_cut_to_fit(text):
    with pytest.raises(Unreadable, match="Give 3 values"):
        split_list(text, 3)


@pytest.mark.parametrize("start", ["", "r =", "array([", "1,"])
@pytest.mark.parametrize("piece", ["$", " ", "],a=", "(", ",1", "a"])
def test_no_list_stalls_the_reader(start, piece):
    started = time.process_time()
    with pytest.raises(Unreadable):
        split_list(f"{start}{piece * (24_000 // len(piece))}=1", 50)
    assert time.process_time() - started < 1


PIECES = [
    *"0123456789.,'eE+-*/^()[]{}=≈%½²⁻√πxyΣ|· $\\_:;",
    *(
        r"\frac",
        "sqrt",
        "exp",
        "ln",
        "tan",
        "sum",
        r"\overline",
        "...",
        "99",
        "1e400",
        "**",
        "array(",
    ),
]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=14).map("".join) | st.text(max_size=30))
def test_no_text_crashes_the_reader(text):
    for read in (read_number, read_line):
        try:
            assert read(text).read_as
        except NotRead as error:
            message = str(error)
            assert message.endswith(".")


@given(st.fractions(max_denominator=10**12, min_value=-(10**20), max_value=10**20))
def test_whatever_we_write_reads_back_the_same(value):
    for text in (write_exact(value), write_plain(value), read_number(write_plain(value)).read_as):
        assert read_number(text).value == value
