"""Questions that can be tried in the preview. Nothing about a try is stored."""

import json
from dataclasses import asdict, dataclass, replace
from functools import lru_cache
from html import escape

from django.core.signing import Signer

from authoring.parsing.questions import OwnQuestion
from quizzes.grading.answer_keys import KeyEntry, NamedMistake
from quizzes.grading.kinds.registry import KINDS
from quizzes.grading.posing import PosedVariant, QuestionTexts
from quizzes.grading.responses import Response
from quizzes.grading.results import AskAgain, Malformed
from quizzes.inspection import describe_for_control

_SALT = "authoring.preview"


@dataclass(frozen=True)
class Trial:
    # The settings, signed because they hold HTML that is trusted to have been sanitised.
    token: str
    variant: PosedVariant
    for_control: dict[str, object]
    key: list[KeyEntry]
    mistakes: list[NamedMistake]
    solution_html: str
    variant_count: int


def prepare_trial(question: OwnQuestion) -> Trial:
    """Raises ValueError if no variants can be drawn."""
    settings = question.kind.model_dump_json(exclude_defaults=True)
    written = QuestionTexts(question.prompt_html, question.hints_html, question.solution_html)
    return _prepare(question.key, question.kind_name, settings, written)


# Most of a lesson's questions are the same from one keystroke to the next.
@lru_cache(maxsize=200)
def _prepare(key: str, kind_name: str, settings: str, written: QuestionTexts) -> Trial:
    variant = PosedVariant(key, kind_name, json.loads(settings), written, changes={})
    return Trial(
        token=Signer(salt=_SALT).sign_object([kind_name, settings], compress=True),
        variant=variant,
        for_control=describe_for_control(variant),
        key=variant.kind.list_key(),
        mistakes=[
            replace(item, feedback_html=item.feedback_html.replace("{yours}", escape(item.answer)))
            for item in variant.kind.list_mistakes()
        ],
        solution_html=variant.write_solution(),
        variant_count=_count_variants(key, kind_name, settings),
    )


# Drawing is slow, and typing in a prompt doesn't change it.
@lru_cache(maxsize=200)
def _count_variants(key: str, kind_name: str, settings: str) -> int:
    return len(KINDS[kind_name].model_validate(json.loads(settings)).draw_variants(seed=key))


def mark_trial(token: str, response: Response) -> dict[str, object]:
    """Raises BadSignature for a token that no preview gave out."""
    kind_name, settings = Signer(salt=_SALT).unsign_object(token)
    kind = KINDS[kind_name].model_validate(json.loads(settings))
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
