"""TeX that MathJax reads."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from courses.markup.html import sanitise
from courses.markup.maths import Typesetter, check_macros, typeset
from courses.markup.readable import to_readable_text
from courses.markup.tex.tokens import TexError


def drawn(tex, typesetter=None):
    mathml = (typesetter or Typesetter()).convert(tex, display=True)
    return re.sub(r"<annotation.*", "", mathml, flags=re.DOTALL)


def environment(name, body):
    return rf"\begin{{{name}}}{body}\end{{{name}}}"


@pytest.mark.parametrize(
    ("tex", "text"),
    [
        (r"\text{if $x^2$ is odd}", "if x² is odd"),
        (r"\mbox{if \(x\)}\hbox{ a}\textnormal{ b}", "if x a b"),
        (r'\text{a_b ^ # & 5% "c" \alpha {\bf d}}', 'a_b ^ # & 5% "c" α d'),
        (r"\verb|a_{b}\c|", r"a_{b}\c"),
        (r"\sum_{\substack{i\\j}}", "∑_(i; j)"),
        (r"a\\b", "a; b"),
        (r"\pmb{x}\boldsymbol{0}\boldsymbol{\mathcal{A}}\bm\mathrm{a}", "𝒙𝟎𝓐𝐚"),
        (r"\DeclareMathOperator*{\E}{\mathbb{E}}\E_x", "𝔼ₓ"),
        (r"\newcommand{\a}[2][n]{#2_#1}\a x\a[i]y", "xₙyᵢ"),
        (r"\newcommand\a{x+1}\frac\a\a", "(x + 1)/(x + 1)"),
        (r"\def\a#1#2{\frac#1#2}\a{x+1}{2}", "(x + 1)/2"),
        (r"\let\old\sqrt\renewcommand{\sqrt}[1]{\old{#1}!}\sqrt x", "√x!"),
        (r"\DeclarePairedDelimiter\abs{|}{|}\abs{x}\abs*{y}", "|x||y|"),
        (r"\newenvironment{m}{\begin{matrix}}{\end{matrix}}\begin{m}a\\b\end{m}", "a; b"),
        (r"\underbrace\frac12\bm\hat x", "(1/2)𝒙̂"),
        (r"\left<x\right>", "⟨x⟩"),
        (r"\cfrac[l]{1}{2}", "1/2"),
        (r"\root 3 \of x", "³√x"),
        (r"\unicode{x3b1}\unicode{95}", "α_"),
        (r"x\tag{1$'$}", "x (1′)"),
        (r"\pmatrix{a\cr b}", "(a; b)"),
        (environment("aligned", r"[t]a\\[2ex]b\\*c\\ [d]\\[e]"), "a; b; c; [d]; [e]"),
        (environment("array", r"{@{}*{2}{c}p{1cm}}\hline\hline a&b&c"), "a b c"),
        (environment("CD", r"A @>f>> B \\ @VgVV @| \\ C @= D"), "A →"),
    ],
)
def test_a_formula_shows_what_was_written(tex, text):
    shown = to_readable_text(sanitise(typeset(tex, display=True)))
    assert shown.startswith(text) if "CD" in tex else shown == text


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, "") for name in ("split", "aligned", "align*", "flalign*", "eqnarray*")),
        *((name, "") for name in ("smallmatrix", "psmallmatrix", "cases", "cases*", "Vmatrix")),
        *((name, "{1}") for name in ("alignat*", "alignedat", "xalignat*", "xxalignat")),
        ("bmatrix*", "[r]"),
    ],
)
def test_an_environment_keeps_its_rows_and_cells(name, options):
    rows = re.findall(r"<mtr>(.*?)</mtr>", drawn(environment(name, options + r"a&b\\c&d")))
    cells = [re.findall(r"<mtd[^>]*>(?:<\w+>)+(\w)", row) for row in rows]
    assert cells == [["a", "b"], ["c", "d"]]


@pytest.mark.parametrize(
    ("tex", "markup"),
    [
        (r"\color{lightblue}x", "color:lightblue"),
        (r"\textcolor{#f00}{x}", "color:#f00"),
        (r"\definecolor{a}{RGB}{1,2,3}\color{a}x", "color:#010203"),
        (r"\bbox[yellow,5px,border:1px solid red]{x}", "border:1px solid red"),
        (r"\colorbox{yellow}{a}", "background-color:yellow"),
        (r"\Large x", "font-size:144%"),
        (r"\textsf{a}", "font-family:sans-serif"),
        (r"\mathop{\mathrm{argmin}}\limits_x", "<munder>"),
        (r"a\hspace*{18mu}b", 'width="1em"'),
    ],
)
def test_a_style_survives_sanitising(tex, markup):
    assert markup in sanitise(drawn(tex))


@pytest.mark.parametrize(
    ("tex", "message"),
    [
        (r"\ce{H2O}", r'Unknown command "\ce"'),
        (r"\begin{align}a\end{aligned}", "is closed by"),
        (r"\text{a $b}", "closing $ is missing"),
        (r"\def\a{\a\a}\a", "without end"),
        (r"\def\a{\hat\a}\a", "uses itself"),
        ("{" * 2000 + "}" * 2000, "nested too deeply"),
        (r'\bbox["><script>]{x}', "isn't a colour"),
        (environment("array", "{*{99}{*{99}{c}}}a"), "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_a_formula_that_cannot_be_typeset_says_why(tex, message):
    with pytest.raises(TexError, match=re.escape(message)):
        typeset(tex)


def test_a_courses_macro_may_use_any_command_and_replace_any():
    macros = {"both": r"\substack{#1\\#2}", "pmb": "p", "open": r"\left("}
    check_macros(macros)
    assert drawn(r"\both ab\pmb", Typesetter(macros)) == drawn(r"\substack{a\\b}p")
    with pytest.raises(TexError, match="nope"):
        check_macros({"a": r"\nope"})


PIECES = r"""{ } [ ] $ & \\ ^ _ % #1 * @ > x 2 1em \text \mbox \tag \def \let \newcommand \a \color
\begin{align} \end{align} \begin{CD} \end{CD} \begin{array} \end{array} \begin \left \right \large
\bbox \rule \raise \mathop \boldsymbol \mathcal \unicode \verb \hspace \frac \enclose \bf é ²"""


@settings(max_examples=400, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PIECES.split(), " ", "\\"]), max_size=10))
def test_any_tex_is_typeset_or_refused(pieces):
    try:
        mathml = drawn("".join(pieces))
    except TexError:
        return
    assert "slopewiseinsert" not in mathml
