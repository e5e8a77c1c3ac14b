import re
from fractions import Fraction
from itertools import product

import pytest

from courses.markup.maths import typeset
from quizzes.grading.steps.filling import fill_plain, fill_tex, list_placeholders
from quizzes.grading.steps.functions import WORDS, count_arguments
from quizzes.grading.steps.showing import write_name_tex, write_value
from quizzes.grading.steps.tex import write_in_numbers, write_in_symbols
from quizzes.grading.typed.evaluation import evaluate
from quizzes.grading.typed.formulas import FormulaReader
from tests.quizzes.grading.steps.exercises import ONE_SAMPLE_T, draw_of, load

DRAW = draw_of(
    one="1", zero="0", less="-1", neg="-3", n="12", third="1/3", tiny="2e-9",
    v=["1", "-2"], A=[["1", "2"], ["3", "4"]],
)  # fmt: skip


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{one}}x^2 + {{zero}}x + {{neg}}", "x^2 - 3"),
        ("f(x) = {{zero}}x^2 + {{less}}x - {{neg}}", "f(x) = -x + 3"),
        ("y={{zero}}x+{{zero}}", "y=0"),
        ("(x - {{neg}})^2", "(x + 3)^2"),
        ("{{neg}}^2 + {{third}}^2", r"(-3)^2 + (\tfrac{1}{3})^2"),
        ("{{{neg}}}^2", "(-3)^2"),
        ("({{neg}})^2", "(-3)^2"),
        (r"{{neg}} \cdot {{less}}", r"(-3) \cdot (-1)"),
        ("2{{n}} + 2{{neg}}", r"2 \cdot 12 + 2(-3)"),
        ("{{n}} - {{neg}} + {{zero}}", "12 - (-3) + 0"),
        (r"x \pm {{neg}}", r"x \pm (-3)"),
        ("x^{{n}} + x^{{one}} + x^{ {{neg}} }", "x^{12} + x + x^{ -3 }"),
        (r"\frac{{one}}{{n}} + \frac{{{neg}}}{{{n}}}", r"\frac{1}{12} + \frac{-3}{12}"),
        (r"\sqrt{{n}} + \sqrt[3]{{n}}", r"\sqrt{12} + \sqrt[3]{12}"),
        (r"e^{-{{neg}}t} + e^{{{one}}t}", "e^{3t} + e^{t}"),
        (r"\sin{{one}}x + {{less}}\cos({{one}}x)", r"\sin x - \cos(x)"),
        (r"\int_0^{{one}} {{one}}x^2 + {{zero}}x \,dx", r"\int_0^{1} x^2 \,dx"),
        (r"\int_a^{{one}} {{one}}\,dx", r"\int_a^{1} 1\,dx"),
        (r"{{one}}\left(x + {{neg}}\right) \le{{one}}y", r"\left(x - 3\right) \le y"),
        (
            r"{{one}}\,\mathrm{cm}, {{one}}\text{ m}, {{zero}} kg",
            r"1\,\mathrm{cm}, 1\text{ m}, 0 kg",
        ),
        (r"{{one}}\,\mu\text{m}, {{one}} year", r"1\,\mu\text{m}, 1 year"),
        (r"\text{{{one}} apple - {{neg}}}", r"\text{1 apple - -3}"),
        (r"\mu = {{neg}}, T = {{neg}}^\circ", r"\mu = -3, T = -3^\circ"),
        (r"x &= {{one}}y \\ y &= {{less}}", r"x &= y \\ y &= -1"),
        ("{{tiny}}^2", r"(2 \times 10^{-9})^2"),
        ("{{v}}, f({{v}}), {{A[2, 1]}}, {{v[2]}}", "[1, -2], f(1, -2), 3, -2"),
        ("{{A}}^{-1}", r"\begin{bmatrix} 1 & 2 \\ 3 & 4 \end{bmatrix}^{-1}"),
        (r"\frac{{a}}{{b}} + 1x + -3 + {{v[3]}}", r"\frac{{a}}{{b}} + 1x + -3 + {{v[3]}}"),
    ],
)
def test_values_in_tex_read_as_a_person_would_write_them(template, expected):
    assert fill_tex(template, DRAW) == expected
    if "&" not in template:
        typeset(expected)


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("Differentiate {{one}}x^2 + {{zero}}x + {{neg}}.", "Differentiate x^2 - 3."),
        ("y = {{third}}x² + {{less}}x", "y = (1/3)x² - x"),
        ("{{neg}}² and {{n}} × {{neg}}", "(-3)² and 12 × (-3)"),
        ("The {{one}}st of a {{n}}-sided die, {{one}}m or {{zero}}cm", None),
        (
            "{{one}}k people in {{one}}D",
            None,
        ),
        ("- {{neg}} is **{{neg}}** ({{neg}}), a {{one}}x{{n}} grid. {{neg}}!", None),
        ("It costs ${{one}} a day, or ${{n}} a year.", None),
        ("{{neg}}**2 + np.array({{A}})", "(-3)**2 + np.array([[1, 2], [3, 4]])"),
    ],
)
def test_values_in_prose_are_tidied_only_inside_formulas(template, expected):
    plain = re.sub(r"\{\{(\w+)\}\}", lambda name: write_value(DRAW.value(name[1])), template)
    assert fill_plain(template, DRAW) == (expected or plain)


@pytest.mark.parametrize("fill", [fill_tex, fill_plain])
def test_tidying_never_changes_a_value_and_leaves_nothing_untidy(fill):
    template = "{{a}}x^2 - {{b}}(x + {{c}}) + {{c}}x - {{a}}^2 - {{b}}"
    x, reader = Fraction(7, 5), FormulaReader(["x"], [], {})
    for a, b, c in product(map(Fraction, ["-2/3", "-1", "0", "1", "11"]), repeat=3):
        text = fill(template, draw_of(a=a, b=b, c=c))
        value = evaluate(reader.read(text), {"x": x}).number
        assert value == a * x**2 - b * (x + c) + c * x - a**2 - b, text
        assert not re.search(r"(?<!\d)[01][x(]|[-+] [-+]|^\+", text), text


def test_placeholders_are_listed_whether_declared_or_not():
    assert list_placeholders("{{a}} {{ b[1] }} {{a}} {{2}}") == ["a", "b"]


@pytest.mark.parametrize(
    ("text", "symbols", "numbers"),
    [
        ("n - (neg - one)", r"n - (\mathrm{neg} - \mathrm{one})", "12 - (-3 - 1)"),
        ("-neg^2", r"-\mathrm{neg}^{2}", "-(-3)^{2}"),
        ("neg * n + neg", r"\mathrm{neg} \cdot n + \mathrm{neg}", r"(-3) \times 12 + (-3)"),
        ("2 * (n + 1)", r"2 \, (n + 1)", r"2 \times (12 + 1)"),
        ("(1 / n)^2", r"\left(\frac{1}{n}\right)^{2}", r"\left(\frac{1}{12}\right)^{2}"),
        ("v[2]^2", "v_{2}^{2}", "(-2)^{2}"),
        ("sum(v * v) * 2", r"(\sum v \odot v) \times 2", r"(\sum [1, -2] \odot [1, -2]) \times 2"),
        ("0 < n <= 20", r"0 < n \text{ and } n \le 20", r"0 < 12 \text{ and } 12 \le 20"),
    ],
)
def test_an_expression_keeps_the_brackets_that_its_meaning_needs(text, symbols, numbers):
    tree = DRAW.plan.read(text).tree
    assert (write_in_symbols(tree, DRAW), write_in_numbers(tree, DRAW)) == (symbols, numbers)


def test_givens_are_put_in_exactly_and_steps_rounded():
    draw = load(ONE_SAMPLE_T.replace("52.4", "52.41237")).draw
    t, p = (draw.plan.steps[name].tree for name in "tp")
    assert write_in_symbols(t) == r"\frac{\bar{x} - \mu}{\mathrm{se}}"
    assert write_in_numbers(t, draw) == r"\frac{52.41237 - 50}{1.24}"
    assert "1.945" in write_in_numbers(p, draw)


def test_every_function_can_be_typeset_inside_any_other_shape():
    for word in set(WORDS.values()) - {"pow"}:
        call = f"{word}({', '.join(['neg'] * (count_arguments(word) or 2))})"
        tree = DRAW.plan.read(f"[{call}^2, transpose({call})[1]!, -{call} @ A]").tree
        assert "<math" in typeset(write_in_symbols(tree) + write_in_numbers(tree, DRAW)), word


def test_names_become_their_usual_symbols():
    names = ["s1", "sigma_x", "xbar2", "beta_hat", "p_value", "true_rate", "F1"]
    assert list(map(write_name_tex, names)) == [
        *("s_{1}", r"\sigma_{x}", r"\bar{x}_{2}", r"\hat{\beta}"),
        *(r"p_{\mathrm{value}}", r"\mathrm{true\_rate}", "F_{1}"),
    ]
