import json
import re

import pytest

from courses.markup.html import to_plain_text
from tests.authoring.test_parsing import blocks_of, html_of, parse
from tests.support.content import lesson, question

# Every word that a reader should see is w and a number.
ORDINARY = r"""
# w1 {#sec-first .unnumbered}

w2[^long] and w3^[w4 *w5*], [w6]{.smallcaps} [w7]{#anchor .underline} H~w8~O 2^w9^ ~~w10~~.
See @fig-one, [@tbl-one], @eq-one, @thm-one, @fig-cell, @fig-left and @sec-first [@w11, p. 3].
[w12](https://example.com){target="_blank"} `w13`{.python} List<w14> [back](#anchor)

[^long]: w15

    w16

w17
:   w18

(a) w19
(b) w20

- [ ] w21 ![w22](b.svg){fig-alt="Hidden"}

| w23 | w24 |
|-----|-----|
| `w25 | w26` | w27 |

: w28 {#tbl-one}

+-----+-----+
| w29 | w30 |
+=====+=====+
| w31 | w32 |
| w33 |     |
+-----+-----+

+-----+-----+
| w34       |
+-----+-----+

::: {.hidden}
$$
\newcommand{\norm}[1]{\lVert #1 \rVert}
\DeclareMathOperator*{\best}{argmin}
$$
:::

$$ \best_w \norm{w35} $$ {#eq-one}

![w36](a.svg){#fig-one width=80% fig-alt="A {curly} dot"}

```{python}
#| label: fig-cell
#| fig-cap: "w37"
#| fig-subcap:
#|   - w38
w39 = 1
```

::: {#fig-both layout-ncol=2}
![w40](c.svg){#fig-left}

![w41](d.svg)

w42
:::

::: {#thm-one name="w43"}
w44
:::

::: proof
w45
:::

::: {.panel-tabset}
## w46
w47
:::

<details>
<summary>w48</summary>

w49

</details>

```{=html}
<b>w50</b>
```

| w51
|   w52

{{< video w53 >}}
"""


def test_an_ordinary_quarto_lesson_imports_with_no_text_lost():
    parsed, faults = parse(lesson("T.1", ORDINARY, front="format: {html: {toc: true}}\n"))
    assert [(fault.is_warning, fault.message[:12]) for fault in faults] == [
        (True, "`format` is "),
        (True, "a {{< shortc"),
    ]
    text = to_plain_text(" ".join(block["html"] for block in parsed.blocks).replace("<", " <"))
    assert set(re.findall(r"w\d+", text)) == {f"w{number}" for number in range(1, 54)}
    assert "See Figure 1 , Table 1 , Equation 1 , Theorem 1 , Figure 2 , Figure 3 and w1" in text
    for leftover in ("{#", "{.", "[^", "^[", ":::", "newcommand", "#| label"):
        assert leftover not in text


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("Term\n:   Meaning", "<dt>Term</dt>\n<dd>Meaning</dd>"),
        ("| a |\n|---|\n| 1 |\n\n: Sizes", "<table><caption>Sizes</caption>"),
        ("+---+\n| a |\n+===+\n| 1 |\n+---+", "<th>a</th>"),
        ("<details>\n\nInside\n\n</details>", "<p>Inside</p>\n</details>"),
        ("::: {#def-a}\n## Mean\nText\n:::", "Definition 1 (Mean)"),
        ("x^2+y^2 and x^2y^2 or 5~6", "x^2+y^2 and x^2y^2 or 5~6"),
        ("The class [^a-z] has no note.", "[^a-z]"),
        ("  a    b\n---- ----\n  1    2", "<td>1</td>\n<td>2</td>"),
        ('- a\n\n  ::: {.callout-note title="Mind"}\n  b\n  :::', "<strong>Mind</strong>"),
        ("(a) One\n(b) Two", "One<br>"),
    ],
)
def test_a_pandoc_construct_takes_its_usual_form(text, html):
    assert html in html_of(text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("| a |\n|---|\n| 1 | lost |", "more cells"),
        ('<iframe src="https://example.com/"></iframe>', "left out: <iframe>"),
        ("[^a]: Alone.", "nothing cites"),
        ("[a table](../data.csv)", "shown as text"),
        ("@sec-elsewhere", "stays as text"),
        ("[slope]{.term}", "isn't among"),
        ("## A {#a}\n\n## B {#a}", "has the id #a too"),
    ],
)
def test_what_cannot_be_shown_as_written_gives_a_warning(text, message):
    _, (fault,) = parse(lesson("T.1", text))
    assert fault.is_warning
    assert message in fault.message


@pytest.mark.parametrize(
    ("solution", "after"),
    [("So.^[Secret]", ""), ("So.[^s]\n\n[^s]: Secret", ""), ("So.[^s]", "[^s]: Secret")],
)
def test_a_note_in_a_solution_is_shown_with_the_solution_alone(solution, after):
    asked = question("q", prompt="Why?^[Plain]", hints=["Think."], solution=solution)
    parsed, faults = parse(lesson("T.1", "Prose.^[Open]\n", asked, after))
    (own,) = parsed.questions
    assert faults == []
    assert "Secret" in own.solution_html
    assert "Plain" in own.prompt_html
    assert "Secret" not in json.dumps([parsed.blocks, own.prompt_html, own.hints_html])
    assert [block["type"] for block in parsed.blocks][-2:] == ["rule", "footnote"]


def test_a_note_in_a_choices_feedback_stays_out_of_the_lesson():
    choices = "[{key: a, text: A, correct: true, feedback: 'Yes.^[Secret]'}, {key: b, text: B}]"
    parsed, _ = parse(lesson("T.1", question("q", f"kind: choice\nchoices: {choices}")))
    assert "Secret" in parsed.questions[0].kind.choices[0].feedback
    assert "Secret" not in json.dumps(parsed.blocks)


def test_the_lesson_cannot_cite_a_note_that_is_written_in_a_solution():
    _, (fault,) = parse(lesson("T.1", "Prose.[^s]\n", question("q", solution="[^s]: Secret")))
    assert not fault.is_warning
    assert "is in a hint or solution" in fault.message


def test_notes_and_headings_that_name_themselves_come_to_an_end():
    assert "Again" in html_of("## See @sec-a {#sec-a}\n\n@sec-a[^a]\n\n[^a]: Again.[^a]")


def test_equations_are_numbered_through_the_lesson_however_they_are_written():
    html = html_of(
        "$$\\begin{aligned} a &= b \\\\ &= c \\end{aligned}$$ {#eq-a}\n",
        "$$ d $$\n",
        "\\begin{align} e &= f \\\\ &= g \\label{eq:e} \\end{align}\n",
        "$$ h \\tag{A} $$ {#eq-h}\n",
        "$$\\begin{gather} i \\end{gather}$$\n",
        "By $\\eqref{eq:e}$ and @eq-h.",
    )
    assert re.findall(r"<mtext>\((\w)\)", html) == ["1", "2", "3", "A", "4", "3"]
    assert ">Equation A</a>" in html
    assert "no numbered equation" in parse(lesson("T.1", "$\\eqref{a}$"))[1][0].message


def test_a_key_term_carries_its_definition():
    text = lesson("T.1", '[Slopes]{.term term="slope"}', front="terms: {Slope: Rise over run}\n")
    assert parse(text)[0].blocks[0]["html"] == '<p><dfn title="Rise over run">Slopes</dfn></p>'


def test_a_figure_shown_again_needs_no_caption_or_alt_text_of_its_own():
    first, again = blocks_of('![A dot](a.svg){fig-alt="Small and round"}\n', "![](a.svg)")
    assert again["html"] == first["html"]


def test_a_new_heading_does_not_take_a_questions_id():
    assert [block["id"] for block in blocks_of("## Slope\n", question("slope"))] == [
        "slope-2",
        "slope",
    ]
