"""The schema types every kind and block, and what the site really sends fits it exactly."""

import json
import re

import pytest
from django.db import OperationalError
from django.test import Client
from jsonschema import Draft202012Validator

from api.questions import INPUTS
from authoring.parsing import blocks as block_parser
from quizzes.grading.kinds.registry import KINDS
from tests.api.samples import answer_rightly
from tests.support.client import ROOT, Api, answer_body, point_at
from tests.support.site import REPOSITORY


def close(shape):
    """Forbid the fields that a schema doesn't name. The published one leaves room for new ones."""
    if isinstance(shape, list):
        return list(map(close, shape))
    if not isinstance(shape, dict):
        return shape
    # An `allOf` only adds conditions to fields that are named beside it.
    closed = {name: inner if name == "allOf" else close(inner) for name, inner in shape.items()}
    return {"additionalProperties": False} | closed if "properties" in shape else closed


def list_faults(schema, shape, value):
    root = shape | {"components": schema["components"]}
    validator = Draft202012Validator(root, format_checker=Draft202012Validator.FORMAT_CHECKER)
    return [f"{error.json_path}: {error.message[:300]}" for error in validator.iter_errors(value)]


def fits(schema, name, value):
    return not list_faults(schema, {"$ref": f"#/components/schemas/{name}"}, value)


class CheckedApi(Api):
    """Checks each reply against the schema, and each body that was accepted."""

    def call(self, method, path, body, status):
        reply = super().call(method, path, body, status)
        (operation,) = (
            operations[method.lower()]
            for template, operations in self.schema["paths"].items()
            if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), ROOT + path.partition("?")[0])
        )
        responses = operation["responses"]
        pairs = [(responses.get(str(status)) or responses[f"{status // 100}XX"], reply)]
        if body and status < 400 and path != "answers/batch/":
            pairs.append((operation["requestBody"], body))
        for described, value in pairs:
            (content,) = described["content"].values()
            assert list_faults(self.schema, content["schema"], value) == [], path
        return reply


@pytest.fixture
def checked(schema, learner):
    api = CheckedApi(learner.token)
    api.schema = close(schema)
    return api


def walk(blocks):
    for block in blocks:
        yield block
        yield from walk(block.get("blocks", ()))


def list_told_apart(schema, name):
    return set(schema["components"]["schemas"][name]["discriminator"]["mapping"])


def test_every_kind_is_in_the_schema_and_among_the_samples(schema, everything):
    assert list_told_apart(schema, "Question") == set(KINDS)
    assert list_told_apart(schema, "BundledQuestion") == set(KINDS)
    assert {shown["kind"] for shown in everything.values()} == set(KINDS)
    assert {part["input"] for shown in everything.values() for part in shown["parts"]} == {*INPUTS}


def test_every_block_type_is_in_the_schema_and_among_the_samples(schema, everything, anyone):
    typed = list_told_apart(schema, "KnownBlock")
    assert {block["type"] for block in walk(anyone.get("lessons/T.1/")["blocks"])} == typed
    assert set(block_parser._LEAF_TYPES.values()) <= typed
    assert {block_type for block_type, _ in block_parser._BOXES.values()} <= typed
    guide = (REPOSITORY / "docs/authoring.md").read_text()
    table = guide.partition("| Block type |\n")[2].partition("\n\n")[0]
    cells = " ".join(row.split(" | ")[-1] for row in table.splitlines())
    assert set(re.findall(r"`(\w+)`", cells)) == typed


def test_an_unknown_block_type_needs_only_its_html_but_a_known_one_needs_its_fields(schema):
    assert fits(schema, "Block", {"id": "a", "type": "video", "html": "<p>A</p>", "seconds": 9})
    assert not fits(schema, "Block", {"id": "a", "type": "video"})
    assert not fits(schema, "Block", {"id": "a", "type": "heading", "html": "<h2>A</h2>"})


def test_a_question_fits_its_own_kind_only(schema, everything):
    assert not fits(schema, "Question", everything["descent"] | {"kind": "least_squares"})
    assert not fits(schema, "Question", everything["line"] | {"kind": "number"})
    assert not fits(schema, "Response", {"value": None})
    # An author may give a part any name.
    members = [item["$ref"] for item in schema["components"]["schemas"]["Response"]["anyOf"]]
    names = [member.rpartition("/")[2] for member in members]
    for response in ({"choice": "a"}, {"rating": "fine"}, {"slop": "1"}):
        assert [name for name in names if fits(schema, name, response)] == ["PartsResponse"]


def test_a_response_fits_the_component_that_its_question_names(schema, everything):
    shapes = schema["components"]["schemas"]
    for shown in everything.values():
        member = shapes["Question"]["discriminator"]["mapping"][shown["kind"]].rpartition("/")[2]
        named = re.findall(r"`(\w+)`", shapes[member]["description"])
        assert sum(fits(schema, name, answer_rightly(shown)) for name in named) == 1


@pytest.mark.parametrize("source", ["everything", "library"])
def test_all_that_a_learner_reads_and_sends_fits_the_schema(request, checked, clock, source):
    request.getfixturevalue(source)
    for course in checked.get("courses/")["results"]:
        checked.get(f"courses/{course['code']}/bundle/")
        for entry in course["lessons"]:
            for shown in checked.questions(entry["code"]).values():
                response = answer_rightly(shown)
                assert checked.answer(shown, response)["correct"]
                if shown["kind"] == "descent":
                    first = {"step": 1, "prediction": (shown["data"]["next"]["choices"] or "1")[0]}
                    assert checked.answer(shown, first)["follow_up"]["next"]
                    assert checked.get(f"runs/{shown['id']}/")["played"]
    checked.post("grade/", {**point_at(shown), "response": response})
    checked.reveal(shown, "solution", response=response)
    clock("2030-04-01 12:00")
    for path in ("answers/?limit=1000", "review/due/", "review/cards/", "progress/weakest/"):
        assert checked.get(path)["results"]
    for path in ("review/practice/", "progress/", "progress/activity/", "me/", "me/tokens/"):
        checked.get(path)
    export = json.loads(checked.send("GET", "me/export/").getvalue())
    assert fits(checked.schema, "Export", export)


def test_each_outcome_of_a_batch_fits_the_schema(checked, everything):
    kept = answer_body(everything["descent"], answer_rightly(everything["descent"]))
    unreadable = answer_body(everything["number"], {"value": "?"})
    answers = [kept, kept, kept | {"hints_used": 1}, unreadable, kept | {"id": 1}, None]
    outcomes = checked.post("answers/batch/", {"answers": answers})["results"]
    assert [outcome["status"] for outcome in outcomes] == [201, 200, 409, 422, 400, 400]


@pytest.mark.parametrize(("error", "status"), [(OperationalError, "503"), (ValueError, "5XX")])
def test_a_failure_on_our_side_is_described_too(schema, monkeypatch, error, status):
    def fail(*_):
        raise error

    monkeypatch.setattr("api.courses.select_public_courses", fail)
    reply = Client(raise_request_exception=False).get(f"{ROOT}courses/")
    for operations in schema["paths"].values():
        for operation in operations.values():
            assert status in operation["responses"]
    described = schema["paths"][f"{ROOT}courses/"]["get"]["responses"][status]
    shape = described["content"][reply["Content-Type"]]["schema"]
    assert list_faults(close(schema), shape, reply.json()) == []
    assert ("Retry-After" in reply) == ("Retry-After" in described.get("headers", ()))
