"""Writes out the working for the correlation, and for how sure the slope is."""

from collections.abc import Iterator, Sequence

from courses.markup.maths import typeset
from quizzes.grading.figures import write_equals, write_short, write_tex
from quizzes.grading.regression.fit import Model
from quizzes.grading.regression.inference import INFERENCE
from quizzes.grading.regression.problem import Problem


def work_inference(problem: Problem, parts: Sequence[str]) -> Iterator[str]:
    """Yield the steps that these parts need. The fit and its residuals have been shown."""

    def tex(name: str) -> str:
        value = problem.key(name)
        assert value is not None
        return write_tex(value)

    def show(name: str, formula: str) -> str:
        value = problem.key(name)
        assert value is not None
        return typeset(f"{formula} {write_equals(value)}", display=True)

    if "correlation" in parts:
        yield show(
            "r",
            r"\operatorname{corr}(x, y) = \frac{\sum (x - \bar x)(y - \bar y)}"
            r"{\sqrt{\sum (x - \bar x)^2 \sum (y - \bar y)^2}}"
            rf" = \frac{{{tex('sum_uv')}}}{{\sqrt{{{tex('sum_uu')} \times {tex('sum_vv')}}}}}",
        )
    asked = set(parts).intersection(INFERENCE)
    if not asked:
        return
    degrees, inference = problem.degrees_of_freedom, problem.inference
    squares = write_tex(problem.design.mse(problem.coefficients) * problem.size)
    yield f"<p>Each fitted coefficient takes one degree of freedom, which leaves {degrees}.</p>"
    yield show(
        "residual_sd",
        rf"s = \sqrt{{\frac{{\sum r^2}}{{n - {problem.size - degrees}}}}}"
        rf" = \sqrt{{\frac{{{squares}}}{{{degrees}}}}}",
    )
    if asked == {"residual_sd"}:
        return
    spread = r"\sum (x - \bar x)^2" if problem.model is Model.LINE else r"\sum x^2"
    yield show(
        "slope_se",
        rf"\operatorname{{SE}}(w) = \frac{{s}}{{\sqrt{{{spread}}}}}"
        rf" = \frac{{{tex('residual_sd')}}}{{\sqrt{{{write_tex(inference.spread_of_x)}}}}}",
    )
    if "slope_t" in asked:
        ratio = rf"\frac{{{tex('slope')}}}{{{tex('slope_se')}}}"
        yield show("slope_t", rf"t = \frac{{w}}{{\operatorname{{SE}}(w)}} = {ratio}")
    ends = [
        (name, sign) for name, sign in (("slope_low", "-"), ("slope_high", "+")) if name in asked
    ]
    if ends:
        critical = typeset(f"t^* {write_equals(inference.reach)}")
        yield (
            f"<p>With {degrees} degrees of freedom, the middle "
            f"{write_short(100 * problem.confidence)}% of the t distribution "
            f"ends at {critical}.</p>"
        )
    for name, sign in ends:
        numbers = rf"{tex('slope')} {sign} {write_tex(inference.reach)} \times {tex('slope_se')}"
        yield show(name, rf"w {sign} t^* \operatorname{{SE}}(w) = {numbers}")
