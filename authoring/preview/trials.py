"""Questions that can be tried in the preview, with any of their variants. Nothing is stored."""

import json
from dataclasses import asdict, astuple, dataclass, replace
from functools import lru_cache
from html import escape
from typing import Any

from django.core.signing import Signer
from django.template.loader import render_to_string

from authoring.checking.draws import Drawing, find_pool
from quizzes.grading.posing import PosedVariant, QuestionTexts
from quizzes.grading.responses import Response
from quizzes.grading.results import AskAgain, Malformed
from quizzes.inspection import describe_for_control

_SALT = "authoring.preview.trial"


@dataclass(frozen=True)
class Trial:
    drawing: Drawing
    texts: QuestionTexts
    # How many variants follow the first.
    variant_count: int
    # The lesson that the question is borrowed from.
    lender: str | None = None
    number: int = 0

    def pose(self, changes: dict[str, Any]) -> PosedVariant:
        drawing = self.drawing
        name = f"{drawing.key} {self.number}" if self.number else drawing.key
        settings = json.loads(drawing.settings_json)
        return PosedVariant(name, drawing.kind_name, settings, self.texts, changes)


# Most of a lesson's questions are the same from one keystroke to the next.
@lru_cache(maxsize=200)
def render_trial(trial: Trial) -> str:
    changes = find_pool(trial.drawing).changes[trial.number - 1] if trial.number else {}
    variant = trial.pose(changes)
    context = {
        "trial": trial,
        # Signed, because it holds HTML that is trusted to have been sanitised.
        "token": Signer(salt=_SALT).sign_object([astuple(trial), changes], compress=True),
        "variant": variant,
        "numbers": variant.kind.draw.describe(),
        "for_control": describe_for_control(variant),
        "key": variant.kind.list_key(),
        "mistakes": [
            replace(item, feedback_html=item.feedback_html.replace("{yours}", escape(item.answer)))
            for item in variant.kind.list_mistakes()
        ],
        "solution_html": variant.write_solution(),
    }
    return render_to_string("authoring/preview_question.html", context)


def step_trial(token: str, by: int) -> str:
    """Return the question with a later or an earlier variant. Raises BadSignature."""
    trial, _ = _unsign(token)
    return render_trial(replace(trial, number=(trial.number + by) % (trial.variant_count + 1)))


def mark_trial(token: str, response: Response) -> dict[str, object]:
    """Raises BadSignature for a token that no preview gave out."""
    trial, changes = _unsign(token)
    kind = trial.pose(changes).kind
    try:
        marking = kind.mark(response)
    except AskAgain as error:
        return {"faults": [asdict(fault) for fault in error.faults]}
    except Malformed as error:
        return {"faults": [asdict(error.fault)]}
    follow_up = kind.follow_up(response)
    return {
        "correct": marking.correct,
        "score": float(marking.score),
        "parts": {name: asdict(part) for name, part in marking.parts.items()},
        "follow_up": None if follow_up is None else follow_up.to_json(),
    }


def _unsign(token: str) -> tuple[Trial, dict[str, Any]]:
    (drawing, (prompt, hints, solution), *rest), changes = Signer(salt=_SALT).unsign_object(token)
    return Trial(Drawing(*drawing), QuestionTexts(prompt, tuple(hints), solution), *rest), changes
