"""The steps to the correlation as an answer, and to how sure the slope is."""

from dataclasses import replace
from fractions import Fraction
from functools import partial
from operator import add, mul, sub, truediv

from quizzes.grading.regression.fit import Model
from quizzes.grading.regression.inference import find_root
from quizzes.grading.regression.problem import Problem
from quizzes.grading.regression.steps.measures import measure
from quizzes.grading.working.building import (
    Steps,
    by_hand,
    divide,
    exactly,
    result,
    route,
    start_at,
    step,
    take_root,
)
from quizzes.grading.working.steps import Rounded, Route, Step


def follow_through_correlation(problem: Problem, steps: dict[str, Step]) -> Steps:
    """Yield again the steps that lead to and from r, with routes for follow-through."""

    def extend(name: str, *routes: Route) -> tuple[str, Step]:
        return name, replace(steps[name], routes=[*steps[name].routes, *routes])

    def correlate(both: Fraction, x: Fraction, y: Fraction) -> Fraction:
        return both / find_root(x * y)

    yield extend(
        "r",
        exactly(correlate, "sum_uv", "sum_uu", "sum_vv"),
        exactly(correlate, *map(problem.name_spread, ("covariance", "variance_x", "variance_y"))),
    )
    if problem.model is Model.LINE and problem.given is None and not problem.ridge:
        yield extend("r_squared", exactly(lambda r: r * r, "r"))
        rise = exactly(lambda r, x, y: r * find_root(y / x), "r", "sum_uu", "sum_vv")
        yield extend("slope", rise)


def list_inference(problem: Problem) -> Steps:
    size, degrees = problem.size, problem.degrees_of_freedom
    yield (
        "residual variance",
        step(
            divide("sum of squares", degrees),
            by_hand(partial(mul, size / degrees), "mse"),
        ),
    )
    yield (
        "residual_sd",
        result(
            measure(problem, "residual_sd", problem.coefficient_names),
            exactly(lambda mse: find_root(mse * size / degrees), "mse"),
            by_hand(take_root, "residual variance"),
        ),
    )
    if not problem.is_straight:
        return
    centred = problem.model is Model.LINE
    spread = "sum_uu" if centred else "total_xx"
    yield "root of spread", step(by_hand(take_root, spread))
    yield "variance of slope", step(by_hand(truediv, "residual variance", spread))
    routes = [
        by_hand(truediv, "residual_sd", "root of spread"),
        by_hand(take_root, "variance of slope"),
        exactly(lambda sd: sd / find_root(problem.inference.spread_of_x), "residual_sd"),
    ]
    if centred:
        routes.append(exactly(lambda sd, uu: sd / find_root(uu), "residual_sd", "sum_uu"))
        routes.append(
            by_hand(lambda sd, x: sd / x / (size - 1) ** 0.5, "residual_sd", "sample sd_x")
        )
    yield "slope_se", result(*routes)
    yield "slope_t", result(route(truediv, "slope", "slope_se"))
    reach = problem.inference.reach
    # A printed table rounds it.
    yield "critical t", Step([start_at(reach)], Rounded.AS_RESULT)
    yield "margin", step(by_hand(mul, "critical t", "slope_se"))
    for name, join in (("slope_low", sub), ("slope_high", add)):
        carried = exactly(partial(_reach_from, join is add, reach), "slope", "slope_se")
        # An end of the interval can be near zero, where the slope and its margin cancel.
        scale = abs(problem.coefficients[1]) / 10
        yield name, Step([carried, by_hand(join, "slope", "margin")], scale=scale)


def _reach_from(upwards: bool, reach: Fraction, slope: Fraction, error: Fraction) -> Fraction:
    return slope + (reach if upwards else -reach) * error
