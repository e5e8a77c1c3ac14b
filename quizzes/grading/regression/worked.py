"""Writes out the working for any data."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import compress
from operator import mul

from courses.markup.maths import typeset
from quizzes.grading.figures import write_equals, write_short, write_tex
from quizzes.grading.regression.asks import SPREADS
from quizzes.grading.regression.fit import Model
from quizzes.grading.regression.inference import INFERENCE
from quizzes.grading.regression.mistakes import describe_residual
from quizzes.grading.regression.problem import SUMMARIES, Problem, X, Y
from quizzes.grading.regression.worked_inference import work_inference
from quizzes.grading.tables import write_table

# What is asked of the residuals, and so needs their table.
_FROM_RESIDUALS = {
    *("residuals", "residual_sum", "residual_x_sum", "gradient_slope", "gradient_intercept"),
    *("mse", "r_squared", *INFERENCE),
}


def work_from_residuals(residuals: Sequence[Fraction], parts: Sequence[str]) -> str:
    size, squares = len(residuals), sum((value**2 for value in residuals), Fraction(0))
    steps = []
    if "residual_sum" in parts:
        total = sum(residuals, Fraction(0))
        steps += [
            "<p>Add the residuals, with their signs.</p>",
            _show(rf"\sum r {write_equals(total)}"),
        ]
    if "mse" in parts:
        rows = ((value, value**2) for value in residuals)
        steps += [
            "<p>Square each residual, then take the mean.</p>",
            _table(["r", "r^2"], rows, size, [None, squares]),
            _mean_square(squares, size),
        ]
    return "".join(steps)


def needs_fit(parts: Sequence[str]) -> bool:
    return not set(parts) <= {*SUMMARIES, "correlation"}


def work_through(problem: Problem, parts: Sequence[str]) -> str:
    """Return the working that leads to these parts, and no more."""
    steps = list(_summarise(problem, parts))
    if needs_fit(parts) and problem.given is None:
        if problem.best is None:
            steps.append(_explain_no_fit(problem))
        elif problem.model is Model.LINE:
            steps = [*_fit_line(problem, parts), *steps]
        elif problem.model is Model.THROUGH_ORIGIN:
            steps = [*_fit_origin(problem), *steps]
        else:
            steps = [*_fit_many(problem), *steps]
    elif not needs_fit(parts):
        steps = [*_tabulate_summaries(problem, parts), *steps]
    if _FROM_RESIDUALS.intersection(parts):
        steps += _measure_line(problem, parts)
    return "\n".join([*steps, *_follow_on(problem, parts), *work_inference(problem, parts)])


def write_line(intercept: Fraction, slope: Fraction) -> str:
    """Return the line as TeX."""
    constant = f"{'-' if intercept < 0 else '+'} {write_tex(abs(intercept))}" if intercept else ""
    factor = "" if slope == 1 else "-" if slope == -1 else rf"{write_tex(slope)}\,"
    return rf"\hat y = {factor}x {constant}"


def _fit_line(problem: Problem, parts: Sequence[str]) -> Iterator[str]:
    size, total = problem.size, problem.design.total
    mean_x, mean_y = problem.summary("mean_x"), problem.summary("mean_y")
    sum_uv, sum_uu = problem.summary("sum_uv"), problem.summary("sum_uu")
    intercept, slope = problem.coefficients
    yield "<p>Start with the two means.</p>"
    yield _show(
        rf"\bar x = \frac{{{write_tex(total(X))}}}{{{size}}} {write_equals(mean_x)} \qquad "
        rf"\bar y = \frac{{{write_tex(total(Y))}}}{{{size}}} {write_equals(mean_y)}"
    )
    yield "<p>Measure each point from them, and add up the last two columns.</p>"
    yield _table(
        ["x", "y", r"u = x - \bar x", r"v = y - \bar y", "uv", "u^2"],
        (
            (x, y, x - mean_x, y - mean_y, (x - mean_x) * (y - mean_y), (x - mean_x) ** 2)
            for x, y in _points(problem)
        ),
        size,
        [None, None, Fraction(0), Fraction(0), sum_uv, sum_uu],
    )
    penalty = ", with the penalty added underneath" if problem.ridge else ""
    yield f"<p>The slope is their ratio{penalty}.</p>"
    yield _show_slope(problem, "uv", "u^2", sum_uv, sum_uu)
    if set(parts) <= {*SUMMARIES, "slope", "coefficient_1"}:
        return
    yield "<p>The line passes through the point of means.</p>"
    yield _show(
        rf"b = \bar y - w\,\bar x = {write_tex(mean_y)} - {write_tex(slope, bracketed=True)} "
        rf"\times {write_tex(mean_x, bracketed=True)} {write_equals(intercept)}"
    )


def _fit_origin(problem: Problem) -> Iterator[str]:
    sum_xy, sum_xx = problem.design.total(X, Y), problem.design.total(X, X)
    yield "<p>With no intercept, nothing is measured from the means.</p>"
    rows = ((x, y, x * y, x * x) for x, y in _points(problem))
    yield _table(["x", "y", "xy", "x^2"], rows, problem.size, [None, None, sum_xy, sum_xx])
    yield _show_slope(problem, "xy", "x^2", sum_xy, sum_xx)


def _show_slope(problem: Problem, above: str, below: str, top: Fraction, bottom: Fraction) -> str:
    below += r" + \lambda" if problem.ridge else ""
    ratio = _divide(top, bottom + problem.ridge)
    return _show(rf"w = \frac{{\sum {above}}}{{\sum {below}}} {ratio}")


def _fit_many(problem: Problem) -> Iterator[str]:
    count, total = len(problem.coefficients), problem.design.total
    yield (
        "<p>Setting each partial derivative to zero gives one equation for each coefficient. "
        "Its numbers are sums over the points of one term times another.</p>"
    )
    if problem.ridge:
        yield "<p>The penalty adds λ to each weight's own sum of squares.</p>"

    def entry(row: int, term: int) -> Fraction:
        return total(row, term) + problem.ridge * (row == term != 0)

    if count <= 5:
        yield _tabulate_terms(problem)
        equations = (
            " + ".join(
                rf"{write_tex(entry(row, term), bracketed=True)}\,c_{term}" for term in range(count)
            )
            + f" &= {write_tex(total(row, Y))}"
            for row in range(count)
        )
        yield _show(r"\begin{aligned}" + r" \\ ".join(equations) + r"\end{aligned}")
    yield f"<p>Solve them together. The intercept is {typeset('c_0')}.</p>"
    solved = (f"c_{{{at}}} &{write_equals(value)}" for at, value in enumerate(problem.coefficients))
    yield _show(r"\begin{aligned}" + r" \\ ".join(solved) + r"\end{aligned}")


def _tabulate_terms(problem: Problem) -> str:
    powers = range(1, problem.degree + 1)
    if problem.model is Model.LINEAR:
        names = [f"x_{at}" for at in range(1, len(problem.features) + 1)]
    else:
        names = ["x", *(f"x^{power}" for power in powers[1:])]
    rows = (
        [Fraction(at), *(value**power for value in point for power in powers), y]
        for at, (y, *point) in enumerate(zip(problem.y, *problem.features, strict=True), start=1)
    )
    sums = [problem.design.total(term) for term in range(1, len(names) + 2)]
    return _table(["i", *names, "y"], rows, problem.size, [None, *sums])


def _explain_no_fit(problem: Problem) -> str:
    if not problem.is_straight:
        return "<p>The points can't tell the terms apart, so many fits have the same loss.</p>"
    x, level = write_short(problem.features[0][0]), write_short(problem.coefficients[0])
    return (
        f"<p>Every x is {x}, so the points say nothing about the slope. "
        f"All the lines through ({x}, {level}) have the same, smallest loss.</p>"
    )


def _tabulate_summaries(problem: Problem, parts: Sequence[str]) -> Iterator[str]:
    """Yield the table whose sums give the summaries that are asked, and the means that it uses."""
    mean_x, mean_y = problem.summary("mean_x"), problem.summary("mean_y")
    columns: dict[str, tuple[Callable[[Fraction, Fraction], Fraction], Fraction]] = {}
    total = problem.design.total
    for names, heading, work, column_sum in (
        (["mean_xy"], "xy", mul, total(X, Y)),
        (["mean_xx"], "x^2", lambda x, _: x * x, total(X, X)),
        (
            ["sum_uv", "covariance", "correlation"],
            r"(x - \bar x)(y - \bar y)",
            lambda x, y: (x - mean_x) * (y - mean_y),
            problem.summary("sum_uv"),
        ),
        (
            ["sum_uu", "variance_x", "correlation"],
            r"(x - \bar x)^2",
            lambda x, _: (x - mean_x) ** 2,
            problem.summary("sum_uu"),
        ),
        (
            ["variance_y", "baseline_mse", "correlation"],
            r"(y - \bar y)^2",
            lambda _, y: (y - mean_y) ** 2,
            problem.summary("sum_vv"),
        ),
    ):
        if set(names) & set(parts):
            columns[heading] = work, column_sum
    for name in "xy":
        if f"mean_{name}" not in parts and any(rf"\bar {name}" in heading for heading in columns):
            yield from _summarise(problem, [f"mean_{name}"])
    if columns:
        rows = ([x, y, *(work(x, y) for work, _ in columns.values())] for x, y in _points(problem))
        sums = [None, None, *(column_sum for _, column_sum in columns.values())]
        yield _table([_name_x(problem), "y", *columns], rows, problem.size, sums)


def _summarise(problem: Problem, parts: Sequence[str]) -> Iterator[str]:
    formulas = {
        "mean_x": r"\bar x = \tfrac1n \sum x",
        "mean_y": r"\bar y = \tfrac1n \sum y",
        "mean_xy": r"\overline{xy} = \tfrac1n \sum xy",
        "mean_xx": r"\overline{x^2} = \tfrac1n \sum x^2",
        "sum_uv": r"\sum (x - \bar x)(y - \bar y)",
        "sum_uu": r"\sum (x - \bar x)^2",
        "covariance": r"\operatorname{cov}(x, y) = \tfrac1n \sum (x - \bar x)(y - \bar y)",
        "variance_x": r"\operatorname{var}(x) = \tfrac1n \sum (x - \bar x)^2",
        "variance_y": r"\operatorname{var}(y) = \tfrac1n \sum (y - \bar y)^2",
        "baseline_mse": r"\text{MSE of predicting } \bar y = \tfrac1n \sum (y - \bar y)^2",
    }
    for name, formula in formulas.items():
        if name in parts:
            value, size = problem.summary(name), Fraction(problem.size)
            if problem.is_sample and name in SPREADS:
                value, size = problem.summary(problem.name_spread(name)), size - 1
                formula = formula.replace(r"\tfrac1n", r"\tfrac{1}{n - 1}")
            result = write_equals(value) if name.startswith("sum_") else _divide(value * size, size)
            yield _show(f"{formula} {result}")


def _measure_line(problem: Problem, parts: Sequence[str]) -> Iterator[str]:
    design, line, size, sign = problem.design, problem.coefficients, problem.size, problem.sign
    squares = (problem.key("mse") or Fraction(0)) * size
    plain, weighted = (sign * design.error_sum(line, term) for term in (0, X))
    x, asked = _name_x(problem), set(parts)
    # The two sums check a fit that was just worked out. Of a given line they say nothing.
    is_checked = problem.given is None and problem.best is not None and not problem.ridge
    shows_plain = is_checked or bool(asked & {"residual_sum", "gradient_intercept"})
    shows_weighted = is_checked or bool(asked & {"residual_x_sum", "gradient_slope"})
    shows_squares = bool(asked & {"mse", "r_squared", *INFERENCE})
    shown = [True] * 4 + [shows_weighted, shows_squares]
    errors = ((*point, design.error(line, at)) for at, point in enumerate(_points(problem)))
    rows = ((x, y, y + error, sign * error, sign * error * x, error**2) for x, y, error in errors)
    sums = [None, None, None, plain if shows_plain else None, weighted, squares]
    yield f"<p>Each residual {typeset('r')} is {describe_residual(sign)}.</p>"
    yield _table(
        list(compress([x, "y", r"\hat y", "r", f"r{x}", "r^2"], shown)),
        (list(compress(row, shown)) for row in rows),
        size,
        list(compress(sums, shown)),
    )
    if is_checked:
        checks = [
            typeset(rf"\sum r {write_equals(plain)}"),
            typeset(rf"\sum r{x} {write_equals(weighted)}"),
        ]
        if problem.model is Model.THROUGH_ORIGIN:
            remark = "With no intercept to adjust, only the second has to be 0 at the best slope."
        else:
            remark = "Both are 0 at the best fit."
        yield f"<p>Two checks: {checks[0]} and {checks[1]}. {remark}</p>"
    if asked & {"mse", "r_squared"}:
        yield _mean_square(squares, size)


def _name_x(problem: Problem) -> str:
    return "x_1" if problem.model is Model.LINEAR else "x"


def _follow_on(problem: Problem, parts: Sequence[str]) -> Iterator[str]:
    twice = rf"{'' if problem.sign > 0 else '-'}\tfrac{{2}}{{{problem.size}}}"
    spread = r"\tfrac1n \sum (y - \bar y)^2" if problem.is_sample else r"\operatorname{var}(y)"
    if problem.model is Model.THROUGH_ORIGIN:
        spread = r"\overline{y^2}"
    formulas = {
        "gradient_slope": rf"\frac{{\partial L}}{{\partial w}} = {twice} \sum rx",
        "gradient_intercept": rf"\frac{{\partial L}}{{\partial b}} = {twice} \sum r",
        "prediction": rf"\hat y({', '.join(map(write_tex, problem.at))})",
        "r_squared": rf"R^2 = 1 - \frac{{\text{{MSE}}}}{{{spread}}}",
    }
    for name, formula in formulas.items():
        if name in parts and (value := problem.key(name)) is not None:
            yield _show(f"{formula} {write_equals(value)}")


def _mean_square(squares: Fraction, size: int) -> str:
    return _show(rf"\text{{MSE}} = \frac{{\sum r^2}}{{n}} {_divide(squares, Fraction(size))}")


def _divide(top: Fraction, bottom: Fraction) -> str:
    return rf"= \frac{{{write_tex(top)}}}{{{write_tex(bottom)}}} {write_equals(top / bottom)}"


def _points(problem: Problem) -> Iterator[tuple[Fraction, Fraction]]:
    return zip(problem.features[0], problem.y, strict=True)


def _table(
    headings: Sequence[str],
    rows: Iterator[Sequence[Fraction]],
    size: int,
    sums: Sequence[Fraction | None],
) -> str:
    footer = ["Sum", *("" if value is None else _cell(value) for value in sums[1:])]
    cells = ([_cell(value) for value in row] for row in rows)
    return write_table(
        [typeset(heading) for heading in headings], cells, size, footer if any(footer[1:]) else ()
    )


def _cell(value: Fraction) -> str:
    return write_short(value, figures=6).replace("-", "−")


def _show(tex: str) -> str:
    return typeset(tex, display=True)
