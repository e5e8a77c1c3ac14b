"""Lists, matrices, units and forms through the API, and the preview of every typed box."""

import pytest

from authoring.parsing.faults import Faulty
from tests.support.content import FOUR_POINTS, lesson, question

QUESTIONS = {
    "inverse": "kind: number\nanswer: [[-2, 1], [3/2, -1/2]]\nexpect: [[-2, 1], [1.5, -0.5]]",
    "shares": "kind: number\nanswer: [1/3, 2/3]\n"
    "mistakes: [{answer: [2/3, 1/3], code: swapped, feedback: Mind the order.}]",
    "drift": "kind: number\nanswer: 2.5\nunit: cm/year\ntolerance: 0.1\nexpect: 2.5",
    "square": "kind: formula\nvariables: [w, x, y]\nanswer: w^2 x^2 - 2wxy + y^2\nform: expanded",
    "total": "kind: formula\npoints: [x, y]\nsums: {Sxy: xy}\nanswer: Sxy/n - xbar ybar",
    "fit": f"kind: least_squares\n{FOUR_POINTS}\nlabels: {{x: hours, y: score}}\n"
    "ask: [line, coefficients]",
}
TYPED = lesson("T.1", *(question(key, settings) for key, settings in QUESTIONS.items()))


@pytest.fixture
def asked(publish, anyone):
    publish(TYPED)
    return anyone.questions("T.1")


def preview(client, part, text, **options):
    body = {name: part[name] for name in ("input", "format") if name in part}
    return client.post("typed/read/", body | {"text": text}, **options)


def test_the_wrong_entries_of_a_matrix_are_shown_and_kept(asked, learner):
    (part,) = asked["inverse"]["parts"]
    assert (part["input"], part["format"]) == ("matrix", {"shape": [2, 2]})
    mark = learner.answer(asked["inverse"], {"value": [[-2, 1], ["1.5", "0.5"]]})["parts"]["value"]
    assert mark["entries"] == [["right", "right"], ["right", "wrong"]]
    assert learner.all("answers/")[0]["parts"]["value"] == mark
    receipt = learner.answer(asked["inverse"], {"value": "-1/2 [4 -2; -3 1]"})
    assert receipt["correct"]
    assert "<mtable" in receipt["solution_html"]
    swapped = learner.answer(asked["shares"], {"value": "0.667, 0.333"})
    assert swapped["parts"]["value"]["mistake"] == "swapped"


def test_a_missing_unit_or_an_unfinished_form_is_sent_back_and_not_logged(asked, learner):
    assert "within 0.1 cm/year" in asked["drift"]["parts"][0]["precision"]
    for key, response, code, words in [
        ("drift", {"value": "2.5"}, "unreadable", "unit is missing"),
        ("inverse", {"value": "1 2 3 4"}, "unreadable", "2 rows of 2"),
        ("square", {"formula": "(wx − y)²"}, "wrong_form", "Multiply out (w * x - y)^2"),
    ]:
        (error,) = learner.answer(asked[key], response, status=422)["errors"]
        assert error["code"] == code
        assert words in error["message"]
    assert learner.all("answers/") == []
    assert learner.answer(asked["drift"], {"value": "26 mm per year"})["correct"]
    assert not learner.answer(asked["square"], {"formula": "(wx + y)^2"})["correct"]
    assert learner.answer(asked["square"], {"formula": "y² - 2xwy + (wx)²"})["correct"]


def test_the_preview_reads_each_box_as_marking_does_with_no_query(
    asked, anyone, learner, django_assert_num_queries
):
    for key, response in {
        "inverse": {"value": r"\begin{pmatrix} 1/3 & \sqrt2 \\ 1e30 & 0.6/0.283 \end{pmatrix}"},
        "shares": {"value": "7,5 2"},
        "drift": {"value": "3 × 10^2 inches a day"},
        "square": {"formula": "w/(x+1)"},
        "total": {"formula": "Σ x_i y_i + Sxy - x̄"},
        "fit": {"line": "score = 9/2 hours - 70", "coefficients": "w = 20; b = 300"},
    }.items():
        marks = learner.answer(asked[key], response)["parts"]
        for part in asked[key]["parts"]:
            with django_assert_num_queries(0):
                reply = preview(anyone, part, response[part["name"]])
            assert reply["read_as"] == marks[part["name"]]["read_as"]
            assert ("<math" in reply["html"]) == (part["input"] in ("matrix", "line", "formula"))


def test_the_preview_says_what_is_unclear_and_keeps_text_as_text(anyone, db):
    box = {"input": "number", "format": {"unit": True}}
    assert preview(anyone, box, "5 ms^-1")["html"] == "Read as 5 /ms or m/s"
    assert preview(anyone, box, "5 J/kg K")["status"] == "ambiguous"
    assert preview(anyone, {"input": "formula"}, "<b>")["html"] is None
    preview(anyone, {"input": "matrix", "format": {"shape": [50, 50]}}, "1", status=400)
    preview(anyone, {"input": "formula", "format": {"variables": ["<b>"]}}, "1", status=400)


def test_a_key_that_lacks_its_own_form_is_refused_at_import(publish):
    settings = "kind: formula\nvariables: [x]\nanswer: (x + 1)^2\nform: expanded"
    with pytest.raises(Faulty, match="the answer itself isn't expanded"):
        publish(lesson("T.1", question("square", settings)))
