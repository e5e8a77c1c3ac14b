"""Questions and answers for staff: as the learner met them, and with their keys."""

from django.template.loader import render_to_string

from quizzes.grading.display import Option
from quizzes.grading.posing import PosedVariant
from quizzes.grading.responses import Response
from quizzes.models import Answer, Mark, QuestionRevision
from quizzes.variants import LoadedVariant, load_variants

STYLESHEETS = {"all": ["web/lesson.css", "quizzes/staff.css"]}


def describe_answer(answer: Answer) -> str:
    """Return what was sent, as a line of plain text."""
    return _load_variant(answer).kind.describe_response(answer.response)


def describe_for_control(
    variant: PosedVariant, response: Response | None = None
) -> dict[str, object]:
    """Return what a JavaScript control needs to draw a question, and any response to it."""
    kind = variant.kind
    display = variant.display if response is None else kind.show_before(response, variant.name)
    question = {
        "kind": variant.kind_name,
        "variant": variant.name,
        "parts": [vars(part) for part in display.parts],
        "choices": list(map(_write_option, display.choices)),
        "data": display.data_json,
    }
    rubric = list(map(_write_option, kind.list_rubric()))
    return {"question": question, "rubric": rubric, "response": response}


def draw_question(revision: QuestionRevision, *, key_open: bool = True) -> str:
    """Return the question with the author's numbers, and its solution."""
    context = _build_context(LoadedVariant(revision.variants.get(number=0)), None)
    return render_to_string("quizzes/question.html", context | {"key_open": key_open})


def draw_answer(answer: Answer) -> str:
    """Return the variant that was shown, what was sent, and every mark that it has had."""
    marks = Mark.objects.filter(answer=answer).select_related("revision").order_by("-pk")
    context = {"answer": answer, "marks": marks, "sent": describe_answer(answer)}
    shown = _build_context(_load_variant(answer), answer.response)
    return render_to_string("quizzes/answer.html", shown | context)


def _load_variant(answer: Answer) -> LoadedVariant:
    name = answer.variant.name
    return load_variants([name])[name]


def _build_context(variant: LoadedVariant, response: Response | None) -> dict[str, object]:
    return {
        "variant": variant,
        "for_control": describe_for_control(variant, response),
        "solution": variant.write_solution(),
    }


def _write_option(option: Option) -> dict[str, str]:
    return {"key": option.key, "html": option.html, "text": option.text}
