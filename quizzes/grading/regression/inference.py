"""How sure a fit is: the residuals' spread, and the slope's standard error, t and interval."""

from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import isqrt

from flint import fmpq

from quizzes.grading.steps.distributions import normal_quantile, t_quantile
from quizzes.grading.steps.values import to_value

# In the order of the working.
INFERENCE = ("residual_sd", "slope_se", "slope_t", "slope_low", "slope_high")


@dataclass(frozen=True)
class Inference:
    """What turns a line's slope and sum of squared residuals into each quantity."""

    degrees_of_freedom: int
    # Σ(x − x̄)², or Σx² for a line through the origin.
    spread_of_x: Fraction
    # How many standard errors the interval reaches to each side.
    reach: Fraction

    def work_out(self, name: str, slope: Fraction, squares: Fraction) -> Fraction | None:
        variance = squares / self.degrees_of_freedom
        if name == "residual_sd":
            return find_root(variance)
        error = find_root(variance / self.spread_of_x)
        if name == "slope_t":
            return slope / error if error else None
        margin = self.reach * error
        return {"slope_se": error, "slope_low": slope - margin, "slope_high": slope + margin}[name]


@lru_cache(maxsize=500)
def find_quantile(level: Fraction, degrees_of_freedom: int | None) -> Fraction:
    """Of the t distribution or, with no degrees of freedom given, of the normal."""
    chance = fmpq(level.numerator, level.denominator)
    found = to_value(
        normal_quantile(chance)
        if degrees_of_freedom is None
        else t_quantile(chance, fmpq(degrees_of_freedom))
    )
    assert isinstance(found, Fraction)
    return found


def find_root(value: Fraction) -> Fraction:
    """Return the square root: exactly if it is rational, and else to some forty figures."""
    stretch = 10**40
    top = isqrt(value.numerator * value.denominator * stretch**2)
    return Fraction(top, value.denominator * stretch)
