"""A course with every type of block, and every shape of every kind of question."""

from quizzes.variants import find_variant
from tests.support.content import FOUR_POINTS, lesson, question

_FIT = "kind: least_squares\n"
_CHOICES = "choices: [{key: a, text: A, correct: true}, {key: b, text: B, feedback: Not $b$.}]"
_ITEMS = "items: [{key: a, text: Subtract}, {key: b, text: Square}, {key: c, text: Average}]"
_PAIRS = "pairs: [{key: 1, text: Line, with: $x$}, {key: 2, text: Parabola, with: $x^2$}]"
SETTINGS = {
    "line": f"{_FIT}{FOUR_POINTS}\nfresh: true",
    "typed-line": f"{_FIT}{FOUR_POINTS}\nask: [line, residuals, prediction]\nat: 5\nstars: 2",
    "given-line": f"{_FIT}{FOUR_POINTS}\nline: {{slope: 1, intercept: 1/3}}",
    "given-slope": f"{_FIT}{FOUR_POINTS}\nmodel: through_origin\nline: {{slope: 2}}",
    "curve": f"{_FIT}{FOUR_POINTS}\nmodel: polynomial\ndegree: 2\nask: coefficient_2",
    "plane": f"{_FIT}data: {{x: [[1, 0], [0, 1], [1, 1], [2, 1]], y: [1, 2, 4, 5]}}\n"
    "model: linear\nask: [coefficients, prediction]\nat: [3, 3]",
    "residuals": f"{_FIT}residuals: [1, -2, 1]\nask: mse",
    "number": "kind: number\nanswer: 14/3",
    "formula": "kind: formula\nanswer: 2x + 1\nvariables: [x]",
    "text": "kind: text\nanswer: least squares",
    "one": f"kind: choice\n{_CHOICES}",
    "several": f"kind: choice\nmultiple: true\n{_CHOICES}",
    "order": f"kind: order\n{_ITEMS}\ndistractors: [Guess]",
    "match": f"kind: match\n{_PAIRS}\ndistractors: [$x^3$]",
    "parts": "kind: parts\ngiven: {a: 3}\nsteps: {square: a^2 * identity(2)}\n"
    f"ask: [square, {{name: one, kind: choice, {_CHOICES}}}, "
    f"{{name: pairs, kind: match, {_PAIRS}}}, {{name: fit, kind: least_squares, {FOUR_POINTS}}}]",
    "recall": "kind: recall",
    "rated": "kind: explain",
    "ticked": "kind: explain\nrubric: [{key: squares, text: Squares}]",
    "descent": f"kind: descent\n{FOUR_POINTS}\nrate: 0.05\n"
    "steps: [loss, {ask: slope, value: true}]",
}

_PROSE = f"""
## A heading

A paragraph with a note.^[The note.]

> A quotation.

- A list

| A | table |
|---|---|
| 1 | 2 |

$$x^2$$

```python
print(1)
```

```output
1
```

    indented code

![A caption](dot.svg){{#fig-dot}}

![](other.svg){{fig-alt="A dot"}}

::: {{#fig-both}}
![](dot.svg){{fig-alt="A dot"}}

The caption of the whole.
:::

<p>Raw HTML.</p>

::: {{.widget name="line-fitter"}}
```yaml
{FOUR_POINTS}
```

What stands in for it.
:::
"""
_BOXES = [
    f"::: {{.{style}}}\nInside.\n:::\n"
    for style in ("callout-tip", "deeper", "pitfall", "result", "summary", "proof", "plain")
]
_DOT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="{}"/></svg>'


def publish_everything(publish):
    """Publish the course T, with the lessons T.1 and T.2."""
    questions = [
        question(key, settings, hints=["A hint."], solution="A solution.")
        for key, settings in SETTINGS.items()
    ]
    publish(
        lesson("T.1", _PROSE, *_BOXES, *questions),
        lesson("T.2", "More.", needs=["T.1"]),
        files={"dot.svg": _DOT.format(1), "other.svg": _DOT.format(2)},
    )


def answer_rightly(shown):
    return dict(find_variant(shown["id"], shown["variant"]).kind.model_response())
