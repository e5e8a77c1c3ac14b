"""Runs inside the process of a site that the first release made, with its library loaded."""

import json
from io import StringIO
from pathlib import Path
from unittest import mock

from django.core.management import call_command
from django.test.utils import setup_test_environment

from authoring import staging
from authoring.bundled import LIBRARY
from tests.support.client import Api

RELEASE = Path(__file__).parents[1] / "upgrades/0.1.0"
RECORD = json.loads((RELEASE / "library-record.json").read_text())


def update_and_check():
    setup_test_environment()
    # Drawing the fresh numbers is half of the work, and other tests look at those.
    with mock.patch.object(staging, "draw_pool", return_value=mock.Mock(changes=[])):
        call_command("update_library", stdout=(output := StringIO()), stderr=output)
    said = output.getvalue()
    assert "warning" not in said, said
    left = [line for line in said.splitlines() if line.startswith("Left")]
    assert left == ["Left M04.3: it was edited or signed off on this site."], said

    learner = Api(RECORD["token"])
    assert "Our own closing words." in str(learner.get("lessons/M04.3/"))
    assert learner.questions("M04.4").keys() > RECORD["right"]["M04.4"].keys()
    states = learner.states()
    assert len(states) == len(list(LIBRARY.glob("*/*.md")))
    assert RECORD["states"].items() <= states.items(), states
    for before, after in zip(RECORD["cards"], learner.all("review/cards/"), strict=True):
        assert before.items() <= after.items(), after
    # This was shown before the update, as in a tab that stayed open.
    assert learner.answer(RECORD["unanswered"], {"choice": ["raise-w"]})["correct"]
