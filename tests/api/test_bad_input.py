"""Whatever is sent, the answer is no 500, and a refusal stores nothing."""

import copy
import json
import uuid
from itertools import chain, islice, product
from urllib.parse import quote

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test import Client

from accounts.models import Learner
from tests.api.samples import SETTINGS, answer_rightly
from tests.classes.lti.scene import LmsScene
from tests.support.client import ROOT, Api, answer_body, point_at
from tests.support.content import RIGHT_LINE

ODD_VALUES = [
    *(None, True, -1, 0, 1.5, 2**63, 10**400, float("nan"), float("inf")),
    *("", " ", "x" * 20_000, "a\0b", "\ud800", "nan", "<script>", "'; DROP TABLE x; --"),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2020-01-01T00:00:00", "../etc"),
    *([], [[]], [None], [{}], ["a", 1], {}, {"a": {}}, {"\0": 1}),
]
PASSWORD = "a long enough phrase"


def list_calls(asked):
    """Return a good body for each call, or several that have all of its fields between them."""
    extra = {"answered_at": "2020-01-01T12:00:00Z", "time_zone": "UTC", "hints_used": 0}
    extra["practice"] = False
    login = {"email": "a@example.com", "password": PASSWORD}
    points = {"x": ["1", "2", "3"], "y": ["1", "3", "2"]}
    report = {"lesson": "T.1", "message": "Hi"}
    line, number = point_at(asked["line"]), asked["number"]
    event = {"kind": "visit", "block": "a-heading", "happened_at": "2020-01-01T12:00:00Z"}
    return {
        "POST answers/": [answer_body(number, {"value": "7"}, saw_solution=False, **extra)],
        "POST answers/batch/": [{"answers": [answer_body(number, {"value": "7"})]}],
        "POST grade/": [{**line, "response": RIGHT_LINE}],
        "POST reveal/": [
            {**line, "what": "hint", "index": 0},
            {**line, "what": "solution", "response": RIGHT_LINE},
        ],
        "POST tell-us/": [
            report | {"block": "a-heading", "email": "", "category": "typo"},
            report | {"question": None, "answer": None, "key": None},
        ],
        "POST tell-us/read/": [{"until": "2030-01-01T00:00:00Z"}],
        "POST lessons/{code}/events/": [event],
        "POST events/batch/": [{"events": [event | {"id": str(uuid.uuid4()), "lesson": "T.1"}]}],
        "PATCH me/courses/": [{"courses": ["T"], "goal": "T.1"}],
        "POST placement/": [{"course": "T"}],
        "POST placement/{id}/": [{**line, "response": RIGHT_LINE, "unknown": False}],
        "POST review/undo/": [{"answer": str(uuid.uuid4())}],
        "POST numbers/read/": [{"text": "1"}],
        "POST typed/read/": [
            {"input": "matrix", "text": "1 2", "format": {"shape": [1, 2], "unit": False}},
            {"input": "formula", "text": "x", "format": {"variables": ["w"], "points": ["x"]}},
            {"input": "line", "text": "x", "format": {"labels": ["t"], "intercept_first": True}},
        ],
        "POST fit/": [{**points, "model": "polynomial", "degree": 2}],
        "POST descend/": [{**points, "slope": 0, "intercept": 0, "rate": 0.1, "steps": 3}],
        "PATCH me/": [
            {"time_zone": "UTC", "day_starts_at": 4, "retention": 0.9, "daily_limit": 20},
            {"longest_interval_days": 30, "reminders": True, "reminder_hour": 9},
            {"email": "a@example.com", "password": PASSWORD},
        ],
        "POST guests/": [{"time_zone": "UTC"}],
        "POST auth/login/": [login | {"new_email": "c@example.com"}],
        "POST auth/merge/": [{"guest_token": "ended"}],
        "POST auth/confirm/": [{"code": "1:1:1", "password": PASSWORD}],
        "POST auth/invitation/": [{"code": "used", "password": PASSWORD}],
        "POST auth/invitation/read/": [{"code": "used"}],
        "POST auth/reset/read/": [{"code": "1.1-1"}],
        "POST auth/signup/": [login | {"email": "b@example.com"}],
        "POST auth/password/": [{"current_password": PASSWORD, "password": PASSWORD}],
        "POST auth/reset/": [{"email": "a@example.com"}],
        "POST auth/reset/confirm/": [{"code": "1.1-1", "password": PASSWORD}],
    }


def spoil(body):
    """Yield the body with each field, and each field's first level, made odd in turn."""
    for name, value in body.items():
        inner = list(value) if isinstance(value, dict) else [0] if isinstance(value, list) else []
        for odd in ODD_VALUES:
            yield name, body | {name: odd}
            for step in inner:
                changed = copy.copy(value)
                changed[step] = odd
                yield name, body | {name: changed}


def count_rows():
    models = ("quizzes.Answer", "quizzes.Event", "feedback.Report", "accounts.Token")
    tables = [apps.get_model(name)._meta.db_table for name in (*models, "mailing.Letter")]
    # This runs around each of many thousand requests, and the ORM would take longer than they do.
    with connection.cursor() as cursor:
        cursor.execute("SELECT " + ", ".join(f"(SELECT count(*) FROM {name})" for name in tables))
        return cursor.fetchone()


def list_operations(schema):
    for path, operations in schema["paths"].items():
        for method, operation in operations.items():
            yield method.upper(), path.removeprefix(ROOT), operation


@pytest.fixture
def send(anyone, client, everything):
    """Send as a learner who has answered, and check what holds for every reply."""
    login = {"email": "a@example.com", "password": PASSWORD}
    account = Api(anyone.post("auth/signup/", login, 201)["token"])
    account.answer(everything["recall"], {"rating": "good"})

    def check(method, path, body=None, **headers):
        before = count_rows()
        headers = {"Authorization": f"Bearer {account.token}", **headers}
        data = "" if body is None else json.dumps(body)
        reply = client.generic(method, ROOT + path, data, "application/json", headers=headers)
        reply.case = (path[:80], repr(body)[:300], reply.content[:300])
        assert reply.status_code < 500, reply.case
        if reply.status_code >= 400:
            assert reply["Content-Type"] == "application/problem+json", reply.case
            assert count_rows() == before, reply.case
        return reply

    yield check
    for path in ("progress/", "progress/activity/", "review/due/", "review/forecast/", "answers/"):
        account.get(path)
    assert json.loads(account.send("GET", "me/export/").getvalue())["answers"]


def renew_id(body, spoiled_name):
    return body | {"id": str(uuid.uuid4())} if "id" in body and spoiled_name != "id" else body


def test_every_field_of_every_call_is_tried(schema, everything):
    described = {}
    for method, path, operation in list_operations(schema):
        if "requestBody" in operation:
            name = operation["requestBody"]["content"]["application/json"]["schema"]["$ref"]
            shape = schema["components"]["schemas"][name.rpartition("/")[2]]
            described[f"{method} {path}"] = set(shape["properties"])
    tried = {call: set().union(*bodies) for call, bodies in list_calls(everything).items()}
    scene = LmsScene.taught_by(Learner.objects.create())
    assert tried | {call: set(body) for call, body in scene.list_calls().items()} == described


def test_any_odd_value_in_any_field_is_accepted_or_refused_by_name(send, everything):
    refused = 0
    placement = send("POST", "placement/", {"course": "T"}).json()["id"]
    for call, bodies in list_calls(everything).items():
        for name, spoiled in chain.from_iterable(map(spoil, bodies)):
            reply = send(*call.format(code="T.1", id=placement).split(), renew_id(spoiled, name))
            if reply.status_code >= 400:
                refused += 1
                assert reply.json()["field"].split(".")[0] in spoiled, reply.case
    assert refused > 1500


def test_any_odd_value_in_a_call_about_a_class_is_accepted_or_refused_by_name(send):
    scene = LmsScene.taught_by(Learner.objects.get(email="a@example.com"))
    for call, body in scene.list_calls().items():
        method, path = call.format_map(scene.name_ids(call)).split()
        # One in four, since these calls share a few types of field.
        for _, spoiled in [(None, body), *islice(spoil(body), 0, None, 4)]:
            with transaction.atomic():
                reply = send(method, path, spoiled)
                transaction.set_rollback(True)
            if reply.status_code >= 400:
                assert spoiled is not body, reply.case
                assert reply.json()["field"].split(".")[0] in spoiled, reply.case


@pytest.mark.parametrize("key", SETTINGS)
def test_any_odd_value_in_any_part_of_any_kind_is_marked_or_refused_by_name(send, everything, key):
    shown = everything[key]
    right = answer_rightly(shown)
    for odd in ODD_VALUES:
        refusal = send("POST", "answers/", answer_body(shown, odd))
        assert refusal.json()["field"].split(".")[0] == "response", refusal.case
    for part, response in spoil(right):
        answered = send("POST", "answers/", answer_body(shown, response))
        if answered.status_code >= 400:
            assert f"{answered.json()['field']}.".startswith(f"response.{part}."), answered.case
        send("POST", "reveal/", {**point_at(shown), "what": "solution", "response": response})


def test_an_odd_answer_in_a_batch_gets_its_own_status_and_spoils_no_other(send, everything):
    (body,) = list_calls(everything)["POST answers/"]
    for name, spoiled in spoil(body):
        alone = send("POST", "answers/", renew_id(spoiled, name)).status_code
        batch = [renew_id(spoiled, name), renew_id(body, None)]
        outcomes = send("POST", "answers/batch/", {"answers": batch}).json()["results"]
        assert [item["status"] for item in outcomes] == [alone, 201], (name, spoiled[name])


def test_any_odd_text_in_an_address_is_accepted_or_refused(send, schema):
    texts = [quote(str(odd), safe="", errors="surrogatepass") for odd in ODD_VALUES]
    scene, tried = LmsScene.taught_by(Learner.objects.get(email="a@example.com")), 0
    for method, path, operation in list_operations(schema):
        if method != "GET" and path.startswith(("classes/", "assignments/", "lti/")):
            continue  # Their ids are read as for a GET, and some would delete the class.
        ids = scene.name_ids(path)
        in_address = [item for item in operation.get("parameters", ()) if item["in"] != "header"]
        for parameter, text in product(in_address, texts):
            name, body = parameter["name"], {"kind": "read"} if method == "POST" else None
            if parameter["in"] == "path":
                send(method, path.format_map(ids | {name: text}), body)
            elif (
                reply := send(
                    method, f"{path.format_map(ids) if '{id}' in path else path}?{name}={text}"
                )
            ).status_code >= 400:
                assert reply.json()["field"] == name, reply.case
            tried += 1
    assert tried > 500


@pytest.mark.parametrize(
    "header", ["Authorization", "User-Agent", "If-None-Match", "Accept", "Origin", "Cookie"]
)
def test_any_odd_text_in_a_header_is_ignored_or_refused(send, header):
    for text in ("", "Bearer", "Bearer \xff\xfe", "a\0b", '"', "http://[", "x" * 20_000):
        assert send("POST", "guests/", {}, **{header: text}).status_code == 201
        assert send("GET", "courses/T/bundle/", **{header: text}).status_code in (200, 401)


@pytest.mark.parametrize(
    "body",
    ["{", "[]", "null", '"text"', b"\xff\xfe\xfd", "[" * 100_000, '{"a": ' + "9" * 5000 + "}"],
    ids=range(7),
)
def test_a_body_that_is_no_json_object_is_refused(learner, body):
    assert learner.post("answers/", body, 400)["field"] == "body"


def test_a_body_past_the_limit_is_refused(learner):
    assert learner.post("tell-us/", " " * (5 * 2**20), 413)["code"] == "too_large"


def test_missing_fields_are_all_named(learner):
    problem = learner.post("answers/", {}, 400)
    assert {error["field"] for error in problem["errors"]} == {
        "id",
        "question",
        "variant",
        "response",
    }


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("nothing/", 404),
        ("courses", 404),
        ("lessons/a%00b/", 400),
        ("courses/%ff/", 404),
        ("answers/?cursor=junk", 400),
        ("answers/?cursor=%00", 400),
        ("review/cards/?limit=0", 400),
        ("runs/99999999999999999999999/", 404),
        ("guests/", 405),
    ],
)
def test_a_bad_address_is_a_problem_too(learner, path, status):
    assert learner.get(path, status)["status"] == status


def test_other_media_types_and_hosts_are_problems_too(db):
    form = Client().post("/api/v1/guests/", "a=b", "application/x-www-form-urlencoded")
    stranger = Client().get("/api/v1/courses/", headers={"Host": "elsewhere.example"})
    assert (form.status_code, form.json()["code"]) == (415, "unsupported_media_type")
    assert (stranger.status_code, stranger.json()["code"]) == (400, "bad_host")
