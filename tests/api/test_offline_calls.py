"""What the API gives a client that is about to go offline, or has just come back."""

import hashlib
import uuid

import pytest
from django.test import Client

from tests.support.client import point_at
from tests.support.content import RIGHT, lesson, question

DOT = '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle r="{}"/></svg>'


@pytest.mark.parametrize(
    ("prefer", "is_applied"),
    [
        ("return=minimal", True),
        ('wait=5, Return = "minimal"; x', True),
        ("return=representation", False),
        ("return=minimalist", False),
    ],
)
def test_a_minimal_batch_differs_only_in_its_solutions(asked, learner, prefer, is_applied):
    answer = point_at(asked["fit"]) | {"id": str(uuid.uuid4()), "response": RIGHT["fit"]}
    body = {"answers": [answer]}
    headers = {"Authorization": f"Bearer {learner.token}", "Prefer": prefer}
    reply = Client().post("/api/v1/answers/batch/", body, "application/json", headers=headers)
    (full,) = learner.post("answers/batch/", body, 200)["results"]
    assert full["solution_html"]
    expected = full | {"status": 201} | ({"solution_html": None} if is_applied else {})
    assert reply.json()["results"] == [expected]
    assert reply.get("Preference-Applied") == ("return=minimal" if is_applied else None)


def test_another_origin_may_state_a_preference_and_read_that_it_was_applied(db, settings):
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example"]
    headers = {"Origin": "https://app.example", "Access-Control-Request-Method": "POST"}
    reply = Client().options("/api/v1/answers/batch/", headers=headers)
    assert "prefer" in reply["Access-Control-Allow-Headers"]
    assert "Preference-Applied" in reply["Access-Control-Expose-Headers"]


def test_a_bundle_lists_the_files_of_its_open_lessons(publish, learner):
    files = {f"{n}.svg": DOT.format(n) for n in (1, 2, 3)} | {"my data.csv": "x\n1\n"}
    first = lesson(
        "T.1",
        "![A dot](1.svg)\n\n[The data](<my data.csv>)\n",
        question("seven", hints=["![Another](2.svg)"]),
    )
    locked = lesson("T.2", "![A third](3.svg)\n", needs=["T.1"])
    publish(first, locked, files=files, settings="locks: binding")
    bundle = learner.get("courses/T/bundle/")
    served = {item["url"]: Client().get(item["url"]).getvalue() for item in bundle["files"]}
    assert set(served.values()) == {files[name].encode() for name in files if name != "3.svg"}
    for item in bundle["files"]:
        content = served[item["url"]]
        assert (item["sha256"], item["size"]) == (hashlib.sha256(content).hexdigest(), len(content))
    assert served[bundle["lessons"][0]["blocks"][0]["src"]] == files["1.svg"].encode()


def test_the_coming_cards_bring_help_when_asked_but_no_marked_solution(asked, learner):
    for key in ("seven", "fact"):
        learner.answer(asked[key], RIGHT[key])
    assert learner.get("review/ahead/")["help"] == {}
    ahead = learner.get("review/ahead/?with_help=true")
    shown = [card["question"] for card in ahead["results"]]
    helps = {item["key"]: ahead["help"][f"{item['id']}/{item['variant']}"] for item in shown}
    assert helps["seven"] == {"hints_html": ["<p>Count.</p>"], "solution_html": None, "rubric": []}
    assert "A secret fact." in helps["fact"]["solution_html"]
