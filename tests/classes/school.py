"""A teacher, a class and students, who do everything through the API."""

import itertools
import json
import re

from django.contrib.auth.models import Group

from accounts.models import Learner
from accounts.services import issue_token
from tests.support.client import Api
from tests.support.content import lesson, question

DUE = "2030-03-08T17:00:00Z"
AFTER_DUE = "2030-03-08 17:01"
# No rounding of a key is this far from it.
FAR = 100_001

DOUBLE = question(
    "double",
    """
    kind: number
    given: {n: {first: 1001, from: 1000, to: 9999}}
    steps: {twice: 2 * n}
    answer: twice
    mistakes:
      - {step: twice, is: n + 2, code: added, feedback: You added two.}
      - {step: twice, is: 3 * n, code: trebled, feedback: "It should be {{twice}}."}
    """,
    prompt="Double {{n}}.",
    hints=["Add it to itself.", "It comes to {{twice}}."],
    solution="The secret is {{twice}}.",
)
SEVEN = question("seven", hints=["Count."], solution="Seven secrets.")
WHY = question(
    "why", "kind: explain\nrubric: [{key: point, text: A secret point}]", solution="A secret."
)
FACT = question("fact", "kind: recall", solution="A secret fact.")
LESSON = lesson("T.1", DOUBLE, SEVEN, WHY, FACT)

_numbers = itertools.count()


def make_teacher(email=None):
    account = Learner.objects.create_user(email or f"teacher{next(_numbers)}@example.com")
    account.groups.add(Group.objects.get(name="teacher"))
    return Api(issue_token(account))


def read_number(shown):
    return int(re.search(r"Double (\d+)", shown["prompt_html"])[1])


def double(shown, off_by=0):
    return {"value": str(2 * read_number(shown) + off_by)}


def export(api):
    return json.loads(api.send("GET", "me/export/").getvalue())


class School:
    def __init__(self, course="T", teacher=None, **settings):
        self.teacher = teacher or make_teacher()
        made = self.teacher.post("classes/", {"title": "Stats", "course": course, **settings}, 201)
        self.id, self.code = made["id"], made["join_code"]
        self.path = f"classes/{self.id}/"

    def enrol(self, name="A student", student=None, **more):
        student = student or Api.guest()
        body = {"code": self.code, "name": name, **more}
        student.member = student.post("classes/join/", body, 201)["member"]
        return student

    def assign(self, *questions, status=201, **settings):
        body = {"title": "Week 1", "questions": questions, "due_at": DUE, **settings}
        made = self.teacher.post(f"{self.path}assignments/", body, status)
        return Homework(self, made) if status == 201 else made


class Homework:
    def __init__(self, school, made):
        self.school, self.made, self.id = school, made, made["id"]
        self.path = f"assignments/{self.id}/"

    def open(self, student):
        return {item["key"]: item for item in student.get(self.path)["questions"]}

    def reveal(self, student, shown, what, status=200, **more):
        body = {"question": shown["id"], "what": what, **more}
        return student.post(f"{self.path}reveal/", body, status)

    def row(self, student):
        rows = self.school.teacher.all(f"{self.school.path}gradebook/")
        (row,) = (row for row in rows if row["id"] == student.member)
        assert row["scores"][str(self.id)] == row["details"][str(self.id)]["score"]
        return row["details"][str(self.id)]

    def score(self, student):
        return self.row(student)["score"]

    def work(self, student):
        return self.school.teacher.get(f"{self.path}students/{student.member}/")

    def decide(self, student, what, status=200, **body):
        path = f"{self.path}students/{student.member}/{what}/"
        return self.school.teacher.post(path, body, status)

    def change(self, status=200, **settings):
        return self.school.teacher.patch(self.path, settings, status)
