"""What the author of a `parts` question is told, and where its gaps may be."""

import io
import re

import pytest
from django.core.management import call_command

from authoring.parsing.faults import Faulty
from tests.support.content import FOUR_POINTS, lesson, question

HEAD = (
    "kind: parts\ngiven: {a: 3}\nsteps: {area: a^2, side: {is: max(a, 1) + [a, 2][2], label: S}}\n"
)


def write(settings="ask: [area, side]", prompt="Find them.", **options):
    return lesson("T.1", question("q", HEAD + settings, prompt), **options)


@pytest.mark.parametrize(
    ("settings", "at", "message"),
    [
        ("ask:\n  - side\n  - aera", "aera", "there is no step `aera`. Did you mean `area`?"),
        ("ask: [area, area]", "ask", "two parts are called `area`"),
        ("ask:\n  - name: w\n    kind: recall", "recall", "a part is one of choice, formula"),
        ("ask:\n  - name: w\n    kind: parts", "  kind: parts", "a part is one of"),
        ("ask:\n  - name: area\n    weight: 0", "weight", "a weight is more than 0"),
        ("ask:\n  - name: area\n    given: {b: 1}", "b: 1", "belongs to the whole question"),
        ("ask:\n  - name: area\n    figurs: 3", "figurs", "there is no such setting"),
        ("ask:\n  - name: w\n    answer: a +", "a +\n", "`ask.1.answer`"),
        ("ask:\n  - name: a b\n    answer: 1", "a b", "a name is a letter or digit"),
        ("ask: area\nexpect: {area: 8}", "expect", "the key is 9, not 8"),
        ("ask: area\nmistakes: [{step: x, is: 1, feedback: No}]", "mistakes", "no step `x`"),
    ],
)
def test_a_fault_in_a_part_is_reported_once_at_its_line(publish, settings, at, message):
    text = write(settings)
    with pytest.raises(Faulty) as caught:
        publish(text)
    (fault,) = caught.value.faults
    assert message in fault.message
    assert fault.line == text.count("\n", 0, text.rindex(at)) + 1


@pytest.mark.parametrize(
    ("prompt", "message"),
    [
        ("$A = [[area]]$", "End a formula before it"),
        ("x^[[area]]", "no box can stand"),
        ("[[area]] or [[area]]", "twice"),
    ],
)
def test_a_gap_that_cannot_hold_its_box_is_an_error(publish, prompt, message):
    with pytest.raises(Faulty, match=message):
        publish(write(prompt=prompt))


def test_gaps_open_in_tables_and_code_and_other_brackets_stay(publish, anyone):
    prompt = "| A |\n|---|\n| [[area]] |\n\n`f([[side]], [[1, 2]])` [[sied]]"
    (warning,) = publish(write(prompt=prompt)).warnings
    assert "Did you mean [[side]]?" in warning.message
    html = anyone.questions("T.1")["q"]["prompt_html"]
    assert '<td><span class="gap" data-part="area">' in html
    assert 'f(<span class="gap" data-part="side">_____</span>, [[1, 2]])</code> [[sied]]' in html


def test_a_least_squares_part_takes_its_lessons_sign_of_residuals(publish, learner):
    settings = f"ask: [{{name: r, kind: least_squares, ask: residuals, {FOUR_POINTS}}}]"
    publish(write(settings, front="residual: target-minus-prediction\n"))
    assert learner.answer(learner.questions("T.1")["q"], {"r": "0.1; -0.3; 0.3; -0.1"})["correct"]


def test_correcting_one_part_regrades_on_the_learners_own_numbers(publish, learner, clock):
    def write_area(step):
        settings = f"""
            kind: parts
            given: {{a: {{first: 3, from: 3, to: 90}}}}
            steps: {{area: {step}}}
            ask: [{{name: area, weight: 3}}, {{name: shape, kind: text, answer: square}}]
        """
        return lesson("T.1", question("q", settings, "A side is {{a}}."))

    publish(write_area("a^3"))
    learner.answer(learner.questions("T.1")["q"], {"area": "27", "shape": "square"})
    clock("2030-03-20 12:00")
    (due,) = learner.all("review/due/")
    side = int(re.search(r"\d+", due["question"]["prompt_html"])[0])
    learner.answer(due["question"], {"area": str(side**2), "shape": "square"})
    assert [answer["score"] for answer in learner.all("answers/")] == [0.25, 1]
    publish(write_area("a^2"))
    call_command("regrade", "--lower", stdout=io.StringIO())
    assert [answer["score"] for answer in learner.all("answers/")] == [1, 0.25]
