"""What learners are told that each of the grader's own mistakes is called."""

from quizzes.grading.slips.families import Family

MISTAKE_TITLES = {
    **{family.value: family.title_text for family in Family},
    "absolute_errors": "Averaging the residuals without squaring them",
    "intercept_sign": "A sign slip in the intercept",
    "inverted_ratio": "Turning the slope's ratio upside down",
    "kept_intercept": "Fitting an intercept to a line through the origin",
    "mixed_divisors": "Mixing the divisors n and n − 1",
    "n_minus_one": "Dividing by n − 1 instead of n",
    "no_intercept": "Forcing the line through the origin",
    "no_penalty": "Leaving the ridge penalty out",
    "penalty_on_mean": "Adding the ridge penalty to the mean instead of the sum",
    "residual_sign": "Subtracting the wrong way round in a residual",
    "root_mean": "Taking a square root that wasn't asked for",
    "slope_intercept_swapped": "Swapping the slope and the intercept",
    "sum_not_mean": "Giving a total instead of a mean",
    "swapped_axes": "Predicting x from y",
    "through_end_points": "Joining the first and last points",
    "uphill": "Stepping up the gradient instead of down",
}
