"""Schemathesis sends what the schema allows and what it forbids, and checks every reply.

FUZZ_SEED and FUZZ_EXAMPLES give another or a longer run.
"""

import os
import random
import re
import uuid
from collections import defaultdict

import pytest
import schemathesis
from django.contrib.auth.models import Group
from django.contrib.auth.tokens import default_token_generator
from django.core.wsgi import get_wsgi_application
from hypothesis import given, seed, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from accounts.confirming import change_address
from accounts.invitations import invite
from accounts.models import Learner
from accounts.services import issue_token
from review.placement.placing import start_placement
from tests.api.samples import answer_rightly
from tests.classes.lti.scene import LmsScene
from tests.support.client import ROOT, answer_body, point_at

SEED = int(os.environ.get("FUZZ_SEED", "1"))
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "20"))
PASSWORD = "a long enough phrase"
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


def is_about_classes(path):
    return path.startswith((f"{ROOT}classes/", f"{ROOT}assignments/", f"{ROOT}lti/"))


class Grounding:
    """Swaps real names into generated requests, most of which would otherwise get a 404."""

    def __init__(self, client, questions):
        self.client, self.questions = client, questions
        self.chance = random.Random(SEED)
        self.join()

    def join(self):
        self.scene = None
        self.account = Learner.objects.create_user(f"{uuid.uuid4()}@example.com", PASSWORD)
        self.headers = {"Authorization": f"Bearer {issue_token(self.account)}"}
        for shown in map(self.questions.get, ("line", "descent", "recall")):
            self.rating = answer_body(shown, answer_rightly(shown), answered_at="2020-01-01T12:00Z")
            reply = self.client.post(
                f"{ROOT}answers/", self.rating, "application/json", headers=self.headers
            )
            assert reply.status_code == 201

    def apply(self, case, share):
        """Replace each value that has a real counterpart, with a probability of `share`."""
        self.share = share
        if is_about_classes(case.path):
            self._apply_class(case)
            return
        if not self.account.tokens.filter(device="").exists() or "password" in case.path:
            self.join()
        if "confirmation" in case.path:
            change_address(self.account, f"{uuid.uuid4()}@example.com")
        named = self.questions["descent" if "runs" in case.path else "line"]
        real = {"code": "T" if "courses" in case.path else "T.1", "question": named["id"]}
        if "{id}" in case.path:
            issue_token(self.account, "another")
            real["id"] = self.account.tokens.latest("pk").pk
        if "placement/{id}" in case.path:
            self.placement, _ = start_placement(self.account, "T")
            real["id"] = self.placement.id
        self._swap(case.path_parameters, real)
        self._swap(case.query, {"q": "note", "course": "T", "lesson": "T.1", "since": ""})
        if case.query and "cursor" in case.query and self.chance.random() < share:
            del case.query["cursor"]
        if (case.method, case.path) == ("DELETE", f"{ROOT}me/"):
            # OpenAPI generators give a DELETE no body.
            case.body, case.media_type = {"password": "a guess"}, "application/json"
        if isinstance(case.body, dict):
            batch = case.body.get("answers", case.body.get("events"))
            for body in batch if isinstance(batch, list) else [case.body]:
                if isinstance(body, dict):
                    self._swap(body, self._list_real(case.path, body))

    def _apply_class(self, case):
        """The first request of each call is real throughout. Later ones may find the class gone."""
        is_first = self.scene is None
        if is_first:
            self.scene, self.share = LmsScene.taught_by(self.account), 1
            if case.method == "DELETE":
                self.scene.student.learner.answers.all().delete()
        self._swap(case.path_parameters, self.scene.name_ids(case.path))
        good = self.scene.list_calls().get(f"{case.method} {case.path.removeprefix(ROOT)}")
        if is_first:
            case.query = {"lesson": "T.1"}
            case.body, case.media_type = good or case.body, good and "application/json"
        elif good and isinstance(case.body, dict):
            self._swap(case.body, good)

    def _list_real(self, path, body):
        shown = self.chance.choice(list(self.questions.values()))
        account = Learner.objects.get(pk=self.account.pk)
        real = {
            **point_at(shown),
            "id": str(uuid.UUID(int=self.chance.getrandbits(128))),
            "response": self._mix(answer_rightly(shown), body.get("response")),
            "time_zone": self.chance.choice(["Pacific/Kiritimati", "Etc/GMT+12"]),
            "lesson": "T.1",
            "block": "a-heading",
            "answer": self.rating["id"],
            "index": 0,
            "email": f"{uuid.uuid4()}@example.com" if "signup" in path else account.email,
            "password": PASSWORD,
            "current_password": PASSWORD,
            "code": f"{account.pk}.{default_token_generator.make_token(account)}",
        }
        real |= {"course": "T", "courses": ["T"], "goal": "T.1"}
        if "placement/{id}" in path and self.placement.question:
            asked = self.placement.question.variant
            real |= {"question": asked.question_id, "variant": asked.name}
            real |= {"response": asked.kind.model_response(), "unknown": "response" not in body}
        if "merge" in path:
            real["guest_token"] = issue_token(Learner.objects.create())
        if "invitation" in path:
            _, link = invite(f"{uuid.uuid4()}@example.com", Group.objects.get(name="teacher"))
            real["code"] = link.partition("#")[2]
        if path.endswith("auth/confirm/"):
            change_address(account, f"{uuid.uuid4()}@example.com")
            real["code"] = re.search(r"/confirm/#(\S+)", account.letters.latest("pk").body)[1]
        if "tell-us" in path:
            real["question"] = self.questions["recall"]["id"]
        if "x" in body:
            real |= {"x": [1, 2, 4], "y": ["1/3", 2.5, "1e2"], "model": "line", "degree": 1}
        return real

    def _mix(self, right, generated):
        """Keep the parts that the question has, and give some of them generated values."""
        values = list(generated.values()) if isinstance(generated, dict) else []
        return {
            part: self.chance.choice(values) if values and self.chance.random() < 0.4 else value
            for part, value in right.items()
        }

    def _swap(self, generated, real):
        for name in generated or ():
            if name in real and self.chance.random() < self.share:
                generated[name] = real[name]


@pytest.mark.django_db(transaction=True)
def test_no_request_gets_a_5xx_or_a_reply_outside_the_schema(client, everything):
    application = get_wsgi_application()
    description = schemathesis.openapi.from_wsgi(f"{ROOT}schema/", application)
    grounding, statuses = Grounding(client, everything), defaultdict(set)

    def fuzz(operation, mode, share):
        @seed(SEED)
        @settings(
            max_examples=max(1, EXAMPLES // 10) if is_about_classes(operation.path) else EXAMPLES
        )
        @given(operation.as_strategy(generation_mode=mode))
        def send(case):
            grounding.apply(case, share)
            response = case.call(headers=grounding.headers)
            statuses[operation.label].add(response.status_code)
            case.validate_response(response, checks=CHECKS)

        send()

    operations = [result.ok() for result in description.get_all_operations()]
    for operation in operations:
        grounding.join()
        fuzz(operation, GenerationMode.POSITIVE, share=0.85)
        # Calls about classes get their forbidden values in test_bad_input.py, which is cheaper.
        if (operation.body or operation.query) and not is_about_classes(operation.path):
            fuzz(operation, GenerationMode.NEGATIVE, share=0.6)
    assert [item.label for item in operations if min(statuses[item.label]) >= 300] == []
