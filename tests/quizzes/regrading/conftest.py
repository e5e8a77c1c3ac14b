import io

import pytest
from django.core.management import call_command

from tests.support.content import lesson, question


@pytest.fixture
def key(publish, anyone):
    """Publish the one question `sum` with a key, and return it as learners get it."""

    def set_key(answer, prompt="Add 3 and 4.", more="", **options):
        settings = f"kind: number\nanswer: {answer}\n{more}"
        publish(lesson("T.1", question("sum", settings, prompt, **options)))
        return anyone.questions("T.1")["sum"]

    return set_key


@pytest.fixture
def regrade(db):
    def run(*options):
        output = io.StringIO()
        call_command("regrade", *options, stdout=output)
        return output.getvalue()

    return run
