"""A client that a stock generator writes from the schema works as it comes."""

import importlib
import json
import subprocess
import sys
import uuid
from datetime import timedelta
from operator import attrgetter

import httpx
import pytest
from django.core.wsgi import get_wsgi_application

from tests.api.samples import answer_rightly
from tests.support.client import Api

PACKAGE = "generated_slopewise"


@pytest.fixture(scope="module")
def generated(tmp_path_factory):
    """Return a function that imports one of the client's modules."""
    folder = tmp_path_factory.mktemp("client")
    (folder / "schema.json").write_text(json.dumps(Api().get("schema/")))
    # By default it would go on to format what it wrote.
    (folder / "settings.json").write_text(json.dumps({"post_hooks": []}))
    command = [sys.executable, "-m", "openapi_python_client", "generate", "--fail-on-warning"]
    command += ["--path", "schema.json", "--config", "settings.json"]
    command += ["--meta", "none", "--output-path", PACKAGE]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stdout + result.stderr
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        yield lambda name: importlib.import_module(f"{PACKAGE}.{name}")


def test_it_completes_the_readmes_walk(generated, library_site):
    site = library_site
    site.serve()
    models, clients = generated("models"), generated("client")
    client = clients.Client(site.url, raise_on_unexpected_status=True)

    def call(name, *arguments, **options):
        return generated(f"api.{name}").sync(*arguments, client=client, **options)

    token = call("auth.guests_create", body=models.GuestRequest()).token
    client = clients.AuthenticatedClient(site.url, token, raise_on_unexpected_status=True)

    lesson = call("lessons.lessons_retrieve", "ML01.4.2")
    (shown,) = (question for question in lesson.questions if question.key == "hours-and-scores")
    assert isinstance(shown, models.LeastSquaresQuestion)
    assert len(shown.data.x) == len(shown.data.y) > 2

    def answer(**parts):
        body = models.SubmissionRequest(
            id=uuid.uuid4(),
            question=shown.id,
            variant=shown.variant,
            response=models.LeastSquaresResponse(**parts),
        )
        return call("answers.answers_create", body=body)

    problem = answer(slope="nine-ish", intercept="33", mse="8")
    assert (problem.status, problem.code, problem.part) == (422, "unreadable", "slope")
    receipt = answer(slope="9", intercept="33", mse="8")
    assert receipt.correct
    assert receipt.solution_html

    (card,) = call("review.review_cards_retrieve").results
    assert card.due - card.last_reviewed == timedelta(days=2)
    assert call("progress.progress_retrieve").next_lesson == "M02.1"

    message = models.MessageRequest(lesson="ML01.4.2", message="The springs made it click.")
    assert call("tell_us.tell_us_create", body=message).status == "open"
    assert site.query("SELECT message FROM feedback_report") == [(message.message,)]


def test_it_reads_each_kind_and_block_as_its_own_class(generated, everything, learner):
    def name_classes(items, field):
        return {(str(attrgetter(field)(item)), type(item).__name__.lower()) for item in items}

    models, sent = generated("models"), learner.get("lessons/T.1/")
    sent["blocks"].append({"id": "new", "type": "video", "html": "<p>A film.</p>"})
    lesson = models.Lesson.from_dict(sent)
    *known, unknown = lesson.blocks
    assert all(name == f"{kind}block" for kind, name in name_classes(known, "type_"))
    assert (type(unknown), unknown.html) == (models.UnknownBlock, "<p>A film.</p>")
    for kind, name in name_classes(lesson.questions, "kind"):
        assert name == f"{kind.replace('_', '')}question"
    assert lesson.to_dict() == sent


def test_it_loses_nothing_of_a_logged_response(generated, everything, learner):
    for shown in everything.values():
        learner.answer(shown, answer_rightly(shown))
    sent = learner.get("answers/")
    read = generated("models").LoggedAnswerPage.from_dict(sent).results
    assert [item.response.to_dict() for item in read] == [
        item["response"] for item in sent["results"]
    ]


@pytest.mark.django_db(transaction=True)
def test_a_second_device_reaches_the_firsts_state_through_sync_alone(
    generated, everything, learner, clock
):
    transport = httpx.WSGITransport(get_wsgi_application())
    client = generated("client").AuthenticatedClient(
        "http://testserver", learner.token, httpx_args={"transport": transport}
    )
    models, cards, lessons, cursor = generated("models"), {}, {}, ""

    def pull():
        nonlocal cursor
        more = True
        while more:
            page = generated("api.sync.sync_retrieve").sync(client=client, since=cursor, limit=7)
            cards.update({card.question_id: card.to_dict() for card in page.cards})
            lessons.update({lesson.code: lesson.to_dict() for lesson in page.lessons})
            for question_id in page.removed_cards:
                cards.pop(question_id, None)
            cursor, more = page.cursor, page.more
        assert [cards[key] for key in sorted(cards)] == learner.all("review/cards/")
        assert list(lessons.values()) == learner.get("progress/")["lessons"]

    for shown in everything.values():
        learner.answer(shown, answer_rightly(shown))
    pull()
    learner.post("review/undo/", {})
    clock("2030-03-08 12:00")
    for item in learner.all("review/ahead/")[:3]:
        shown = everything[item["question"]["key"]]
        learner.answer(shown, answer_rightly(shown), answered_at="2030-03-03T12:00:00Z")
    event = {"id": str(uuid.uuid4()), "kind": "known", "lesson": "T.1"}
    body = models.EventBatchRequest.from_dict({"events": [event]})
    (kept,) = generated("api.sync.events_batch_create").sync(client=client, body=body).results
    assert kept.status == 201
    pull()
    assert lessons["T.1"]["already_known"]
    assert any(card["reviews"] == 2 for card in cards.values())
