"""Why an author's expression can't be read, or has no value."""

from quizzes.grading.typed.errors import NoValue


class BadExpression(ValueError):
    """The text isn't an expression of the language."""


class Unsuitable(NoValue):
    """An operation can't be done on these values. The message is for the author."""


class TooMuchWork(Unsuitable):
    def __init__(self) -> None:
        super().__init__("it takes too much work. Use shorter lists, or fewer distributions.")


class StepFailed(ValueError):
    """A step has no value on some numbers. `step` is None for an expression that isn't a step."""

    def __init__(self, step: str | None, cause: str, numbers: str) -> None:
        subject = "this" if step is None else f"the step `{step}`"
        super().__init__(f"{subject} has no value{f' when {numbers}' if numbers else ''}: {cause}")
        self.step, self.cause = step, cause
