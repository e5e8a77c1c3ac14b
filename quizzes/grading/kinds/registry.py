"""The kinds of question, by the name that lessons use."""

from quizzes.grading.kinds.base import Kind
from quizzes.grading.kinds.choice import ChoiceKind
from quizzes.grading.kinds.descent import DescentKind
from quizzes.grading.kinds.explain import ExplainKind
from quizzes.grading.kinds.formula import FormulaKind
from quizzes.grading.kinds.least_squares import LeastSquaresKind
from quizzes.grading.kinds.match import MatchKind
from quizzes.grading.kinds.number import NumberKind
from quizzes.grading.kinds.order import OrderKind
from quizzes.grading.kinds.parts import PartsKind
from quizzes.grading.kinds.recall import RecallKind
from quizzes.grading.kinds.text import TextKind

KINDS: dict[str, type[Kind]] = {
    "choice": ChoiceKind,
    "descent": DescentKind,
    "explain": ExplainKind,
    "formula": FormulaKind,
    "least_squares": LeastSquaresKind,
    "match": MatchKind,
    "number": NumberKind,
    "order": OrderKind,
    "parts": PartsKind,
    "recall": RecallKind,
    "text": TextKind,
}
PartsKind.hold(KINDS)
