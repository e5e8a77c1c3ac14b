"""The settings by which an author adds a slip of their own, or turns one off."""

from collections.abc import Sequence
from difflib import get_close_matches
from functools import lru_cache
from typing import Annotated

from pydantic import ConfigDict, Field

from quizzes.grading.fields import Foreseen, OneOrMore, SettingError
from quizzes.grading.slips.families import Family
from quizzes.grading.slips.trees import substitute
from quizzes.grading.steps.errors import BadExpression, StepFailed
from quizzes.grading.steps.evaluation import Calculation
from quizzes.grading.steps.plan import Draw, Plan, read_calculation
from quizzes.grading.steps.settings import ExpressionText
from quizzes.grading.steps.values import describe_shape, find_shape

MAX_FORESEEN = 50
ALL = "all"

# Each entry is a slip's code, a step's name, `step.code`, or `all`.
SlipsOff = Annotated[tuple[str, ...], OneOrMore, Field(max_length=200)]


class ForeseenSlip(Foreseen):
    """A wrong way to work a step. It is carried through to the later steps."""

    model_config = ConfigDict(serialize_by_alias=True)

    step: str
    expression: ExpressionText = Field(alias="is")

    def read(self, plan: Plan) -> Calculation:
        """It may use the step's own name, for its right value. Raises BadExpression."""
        names = plan.names[: plan.names.index(self.step) + 1]
        calculation = read_calculation(self.expression, names)
        if self.step in calculation.names:
            return _put_in_step(calculation, self.step, plan.steps[self.step])
        return calculation


@lru_cache(maxsize=1000)
def _put_in_step(calculation: Calculation, name: str, step: Calculation) -> Calculation:
    return Calculation(substitute(calculation.tree, {name: step.tree}))


def is_turned_off(slips_off: Sequence[str], step: str, family: Family) -> bool:
    return any(entry in (ALL, step, family, f"{step}.{family}") for entry in slips_off)


def check_slip_settings(
    draw: Draw, mistakes: Sequence[ForeseenSlip], slips_off: Sequence[str]
) -> None:
    """Raise SettingError for an unknown step or code, or a mistake of the wrong shape."""
    if len(mistakes) > MAX_FORESEEN:
        raise SettingError("mistakes", f"a question can have at most {MAX_FORESEEN} of these.")
    for mistake in mistakes:
        _check_mistake(draw, mistake)
    steps = draw.plan.steps
    known = [ALL, *steps, *Family]
    for entry in slips_off:
        step, _, code = entry.partition(".")
        if entry not in known and not (step in steps and code in list(Family)):
            close = get_close_matches(code if step in steps else step, known, n=1)
            advice = f"Did you mean `{close[0]}`?" if close else "The preview lists the codes."
            raise SettingError("slips_off", f"“{entry}” is no step or slip. {advice}")


def _check_mistake(draw: Draw, mistake: ForeseenSlip) -> None:
    if mistake.step not in draw.plan.steps:
        steps = ", ".join(name for name in draw.plan.steps if not name.startswith("_"))
        advice = f"Choose from {steps}." if steps else "Add it under `steps`."
        raise SettingError("mistakes", f"there is no step `{mistake.step}`. {advice}")
    try:
        shape = find_shape(draw.evaluate(mistake.read(draw.plan)))
    except BadExpression as error:
        raise SettingError("mistakes", f"in “{mistake.expression}”, {error}") from error
    except StepFailed:
        return  # It may still have a value on other draws.
    if shape != (wanted := find_shape(draw.value(mistake.step))):
        raise SettingError(
            "mistakes",
            f"“{mistake.expression}” is {describe_shape(shape)}, but `{mistake.step}` is "
            f"{describe_shape(wanted)}.",
        )
