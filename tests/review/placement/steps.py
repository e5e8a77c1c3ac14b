"""What the tests of placement do again and again."""

from tests.support.client import point_at
from tests.support.content import lesson, question

RIGHT, WRONG = {"value": "7"}, {"value": "8"}


def write_chain(count, course="T", first_needs=(), answer=7):
    settings = f"kind: number\nanswer: {answer}"
    return [
        lesson(
            f"{course}.{n}",
            question(f"a{n}", settings),
            question(f"b{n}", settings),
            needs=[f"{course}.{n - 1}"] if n > 1 else first_needs,
        )
        for n in range(1, count + 1)
    ]


def name_lessons(count, course="T"):
    return [f"{course}.{n}" for n in range(1, count + 1)]


def reply(learner, state, status=200, **body):
    return learner.post(f"placement/{state['id']}/", point_at(state["question"]) | body, status)


def place(learner, knows, course="T", otherwise=None):
    """Go through a placement, and return its last state with the lessons that it asked about."""
    state, asked = learner.post("placement/", {"course": course}, 201), []
    while state["question"]:
        asked.append(state["question"]["lesson"]["code"])
        body = {"response": RIGHT} if asked[-1] in knows else otherwise or {"response": WRONG}
        state = reply(learner, state, **body)
    return state | {"asked": asked}


def list_placed(learner):
    return [item["code"] for item in learner.get("progress/")["lessons"] if item["placed"]]
