"""Questions that cover others, for tests."""

from tests.support.content import question

RIGHT, WRONG = {"value": "7"}, {"value": "8"}


def covering(key, *covered, **texts):
    return question(key, f"kind: number\nanswer: 7\ncovers: [{', '.join(covered)}]", **texts)
