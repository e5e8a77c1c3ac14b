"""Lesson text reads as it does in Pandoc, or its author is told at which line it doesn't."""

import re

import pytest

from courses.markup.readable import to_readable_text
from tests.authoring.test_parsing import blocks_of, parse
from tests.support.content import lesson, question

FIRST_LINE = 8


def read(text):
    """Return the HTML, with each formula as ⟦its TeX⟧, and the faults."""
    parsed, faults = parse(lesson("T.1", text))
    html = "\n".join(block["html"] for block in parsed.blocks)
    formula = r"<math.*?<annotation[^>]*>(.*?)</annotation></semantics></math>"
    html = re.sub(formula, r"⟦\1⟧", html, flags=re.DOTALL).replace(' rel="noopener noreferrer"', "")
    return " ".join(re.sub(r"/[0-9a-f]{64}", "", html).split()), faults


def read_aloud(text):
    parsed, faults = parse(lesson("T.1", text))
    assert faults == []
    return [to_readable_text(block["html"]) for block in parsed.blocks]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Model $$\ny=x\n$$\nand then\n$$\nb=2\n$$", "<p>Model ⟦y=x⟧ and then</p> ⟦b=2⟧"),
        ("$$\na\n$$ and $$\nb\n$$.", "<p>⟦a⟧ and ⟦b⟧.</p>"),
        ("So $$a\n- b\n=\nc\n> d$$ holds", "<p>So ⟦a - b = c &gt; d⟧ holds</p>"),
        ("So $a\n+ b$ holds\n- next", "<p>So ⟦a + b⟧ holds</p> <ul>"),
        ("- So $$\n  a\n  $$\n  and\n  $$\n  b\n  $$\n- c", "<li>So ⟦a⟧ and⟦b⟧</li> <li>c</li>"),
        ("> So \\[\n> a\n> - b\n> \\] then", "<p>So ⟦a - b⟧ then</p>"),
        ("- costs $5\n- or 6$", "<li>costs $5</li> <li>or 6$</li>"),
        ("`$$` opens\n$$\na\n$$", "opens</p> ⟦a⟧"),
        (r"$\text{if $x$ is odd}$ or \(\mbox{$y$}\)", r"⟦\text{if $x$ is odd}⟧ or ⟦\mbox{$y$}⟧"),
        (
            "So \\begin{cases}a\\\\b\\end{cases} holds",
            "So ⟦\\begin{cases}a\\\\b\\end{cases}⟧ holds",
        ),
        ("\\newcommand{\\a}{\n b}\n\\def\\c{d}\nSo $\\a\\c$", "<p>So ⟦\\a\\c⟧</p>"),
        ("<table><tr><td>$x^2$</td><td>**a**</td></tr></table>", "⟦x^2⟧</td><td><strong>a<"),
        ("<table><tr><td>$5</td><td>6$ *</td><td>*</td></tr></table>", "$5</td><td>6$ *</td>"),
        ("<p>$a<b$, $c &lt; d$ and <code>$e$</code></p>", "⟦a&lt;b⟧, ⟦c &lt; d⟧ and <code>$e$"),
        ("<details><summary>$a$</summary>\n- b\n</details>", "⟦a⟧</summary><ul> <li>b</li>"),
        ("```{=html}\n<p>\\(a\\) *b*</p>\n```", "<p>⟦a⟧ *b*</p>"),
        ("`<b>`{=html}a`</b>`{=html}", "<p><b>a</b></p>"),
        ("<!-- note --> *a*", "<em>a</em>"),
        ("<img alt=a src=a.svg>", '<img alt="a" src="/figures">'),
        ("![A](my plot.svg) [b](my data.csv)", 'href="/downloads/my%20data.csv"'),
        ("2^n+1^ x~i,j~ 5~6,7~8", "2<sup>n+1</sup> x<sub>i,j</sub> 5~6,7~8"),
        ("Dr.\\ Who", "Dr.&nbsp;Who"),
        ("- [ ] a\n- [x] b", "<li>☐ a</li> <li>☒ b</li>"),
        ("| a\n|  b", "<p>a<br> &nbsp;b</p>"),
        ("--- ---\n1   2\n3   4\n--- ---", "<td>1</td> <td>2</td> </tr> <tr> <td>3</td>"),
        (
            "-------\na   b\n--- ---\n1   2\n    3\n\n4   5\n-------",
            "<td>2 3</td> </tr> <tr> <td>4",
        ),
        ("```{note}\nMind $x$.\n```", '<div class="callout-note">'),
        (
            ":::{admonition} Care\n:class: warning\nSo.\n:::",
            'warning"><p class="title"><strong>Care',
        ),
        ("````{tip}\n:class: dropdown\n```python\n1\n```\n````", "<summary>Tip</summary> <pre>"),
        ("::::{note}\n:::{tip}\na\n:::\nb\n::::", "<p>a</p></div> <p>b</p></div>"),
        ("```{code-block} python\n:linenos:\nx = 1\n```", '"language-python">x = 1'),
        ("```{math}\n:label: a\nx\n```\n\\eqref{a}", "⟦\\text{(1)}⟧"),
    ],
)
def test_text_is_read_as_its_author_meant_it(text, html):
    shown, faults = read(text)
    assert faults == []
    assert html in shown


@pytest.mark.parametrize(
    "comment",
    [
        '<!-- <img src="../old.png"> -->',
        'x <!-- <img src="../old.png"> <iframe> -->',
        "x <!-- old\n\n- old\n\n::: {.solution}\nold\n:::\n-->",
        '<div>x\n<!-- <div> old\n\n<img src="../old.png">\n-->\n</div>',
        "<!--\n$\\old$ ![](../old.png) [old](../old.md)\n-->",
    ],
)
def test_nothing_in_a_comment_is_shown_or_checked(comment):
    shown, faults = read(f"{comment}\n\nAfter")
    assert (faults, "old" in shown, shown.endswith("<p>After</p>")) == ([], False, True)


@pytest.mark.parametrize(
    "text",
    [
        ":::{figure} a.svg\n:name: fig-a\n:alt: A dot\n:width: 50%\n\nIts *caption*\n:::",
        "```{figure} a.svg\n---\nname: fig-a\nalt: A dot\n---\nIts *caption*\n```",
    ],
)
def test_a_myst_figure_is_a_figure(text):
    assert blocks_of(text) == blocks_of('![Its *caption*](a.svg){#fig-a fig-alt="A dot"}')


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("See {numref}`f`.", "MyST role"),
        ("See {eq}`f`.", "MyST role"),
        ("See :eqref:`q`.", "reStructuredText role"),
        (r"See \@ref(fig:a).", "bookdown"),
        ("(a-label)=", "MyST label"),
        (".. note:: Mind", "reStructuredText directive"),
        ("##\xa0Heading", "no-break space"),
        ("\x1b[32mGreen", "control character"),
        ("|---+---|", "makes no table"),
        ("So **bold **it is", "isn't bold"),
        ("So $`x`$", "GitHub's maths"),
        ("!!! note", "MkDocs"),
        ("> [!NOTE]", "GitHub callout"),
        ("{% include a.md %}", "template"),
        (r"It is \textbf{bold}.", "TeX outside a formula"),
        (r"Take \alpha small.", "TeX outside a formula"),
        (r"\begin{itemize}", "TeX outside a formula"),
        ("So $ x^2 $ is.", "isn't a formula"),
        (r"So $\pi $ is.", "isn't a formula"),
        ("So $$x = 1", "isn't closed"),
        ("$$", "isn't closed"),
        ("Up by $5%$.", "% hides"),
        (r"By \eqref{absent}.", "no numbered equation"),
        ("Words {#eq-a}", "labels nothing"),
        ("Words[^1]", "has no note"),
        ("```{mermaid}\ngraph\n```", "shown as code"),
        ("```{=latex}\n\\newpage\n```", "left out"),
        (r"<table><tr><td>$\nope$</td></tr></table>", "is broken"),
        ('<a href="../a.pdf">a</a>', "shown as text"),
    ],
)
def test_what_is_shown_raw_gives_a_warning_at_its_line(text, words):
    _, (fault,) = read(f"First,\nsecond.\n{text}")
    assert (fault.is_warning, fault.line) == (True, FIRST_LINE + 2)
    assert words in fault.message


@pytest.mark.parametrize(
    "text",
    [
        r"From $5 to $10, or US$ 3 and US$ 4. It costs $$ at most.",
        r"Open C:\Users\me or .\data\a_b.csv, and print \n.",
        r"`{numref}` and `\alpha` and \\alpha and {{name}} and {a, b} at 10:30:`x`",
        r"$a % a real comment" + "\n" + r"+ 5\%$ and $\text{5% off}$",
    ],
)
def test_ordinary_prose_gives_no_warning(text):
    assert read(text)[1] == []


@pytest.mark.parametrize("name", ["align", "gather", "eqnarray", "flalign"])
def test_each_row_has_its_own_number(name):
    rows = r"a \label{a} \\ b \nonumber \\ c \\[1ex] d \tag{$*$}\label{d} \\ e \label{e} \\"
    before, display, after = read_aloud(
        f"$$z$$ {{#eq-z}}\n\n\\begin{{{name}}}{rows}\\end{{{name}}}\n\n"
        r"\eqref{a} $\eqref{e}$ \ref{e} \eqref{d} \eqref{eq-z}"
    )
    assert re.findall(r"\((.)\)", before + display) == ["1", "2", "3", "∗", "4"]
    assert after == "(2) (4) 4 (∗) (1)"


def test_displays_in_a_sentence_or_a_list_are_numbered_too():
    *_, last = read_aloud(
        "So $$a$$ {#eq-a} and $$b$$ {#eq-b}\n\n- \\begin{equation}c\\label{eq-c}\\end{equation}\n\n"
        "@eq-b, [-@eq-a], [Eq. @eq-c], [@eq-a; @eq-b]"
    )
    assert last == "Equation 2, 1, Eq. 3, Equation 1, Equation 2"


def test_an_unknown_setting_is_named_with_no_other_advice():
    _, (fault,) = read(question("q", "kind: number\nanswer: 7\ncolour: red"))
    assert fault.message == "`colour`: there is no such setting."


@pytest.mark.parametrize("text", ["$2.5^2$ and $f''$", "2.5^2^ and f″", "2.5<sup>2</sup> and f″"])
def test_plain_text_keeps_a_power_apart_from_its_base(text):
    assert read_aloud(text) == ["2.5² and f″"]
    assert blocks_of(f"## {text}")[0]["text"] == "2.5² and f″"


@pytest.mark.parametrize(
    ("text", "warns"),
    [
        ("Before.\n\n---\ntitle: More\ntags:\n  - a\n---\n\nAfter.", True),
        ("Before.\n\n---\nbibliography: a.bib\n...\n\nAfter.", True),
        ("Before.\n\n---\n\nNote: a rule.\n\n---\n", False),
        ("Before.\n\n```yaml\n\n---\ntitle: More\n---\n```\n", False),
    ],
)
def test_a_block_of_settings_in_mid_lesson_gets_a_warning_at_its_line(text, warns):
    _, faults = read(text)
    found = [(fault.line, "block of settings" in fault.message) for fault in faults]
    assert found == [(FIRST_LINE + 2, True)] * warns
