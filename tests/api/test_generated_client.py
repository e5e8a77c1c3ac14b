"""A client that a stock generator writes from the schema works as it comes."""

import importlib
import json
import re
import subprocess
import sys
import uuid
from datetime import timedelta
from itertools import count
from operator import attrgetter

import httpx
import pytest
from django.core.wsgi import get_wsgi_application
from django.db import transaction
from playwright.sync_api import expect

from tests.api.samples import answer_rightly
from tests.review.placement.steps import list_placed, write_chain
from tests.support import content
from tests.support.client import Api
from tests.support.content import FOUR_POINTS
from tests.support.outage import outage, reconnect, wait_until_held
from tests.web.visitor import Visitor, find_kind, press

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
    assert call("progress.progress_retrieve").next_lesson == "M04.3"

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


class SecondDevice:
    """A generated client that learns of cards and lessons through `sync/` alone."""

    def __init__(self, generated, token):
        transport = httpx.WSGITransport(get_wsgi_application())
        self.client = generated("client").AuthenticatedClient(
            "http://testserver", token, httpx_args={"transport": transport}
        )
        self._call = generated("api.sync.sync_retrieve").sync
        self.cards, self.lessons, self._cursor = {}, {}, ""

    def pull(self):
        """Catch up, and return the cards and the lessons."""
        more = True
        while more:
            page = self._call(client=self.client, since=self._cursor, limit=7)
            self.cards.update({card.question_id: card.to_dict() for card in page.cards})
            self.lessons.update({lesson.code: lesson.to_dict() for lesson in page.lessons})
            for question_id in page.removed_cards:
                self.cards.pop(question_id, None)
            self._cursor, more = page.cursor, page.more
        return [self.cards[key] for key in sorted(self.cards)], list(self.lessons.values())


def read_state(learner):
    return learner.all("review/cards/"), learner.get("progress/")["lessons"]


@pytest.mark.django_db(transaction=True)
def test_a_second_device_reaches_the_firsts_state_through_sync_alone(
    generated, everything, learner, clock
):
    device = SecondDevice(generated, learner.token)
    for shown in everything.values():
        learner.answer(shown, answer_rightly(shown))
    assert device.pull() == read_state(learner)
    learner.post("review/undo/", {})
    clock("2030-03-08 12:00")
    for item in learner.all("review/ahead/")[:3]:
        shown = everything[item["question"]["key"]]
        learner.answer(shown, answer_rightly(shown), answered_at="2030-03-03T12:00:00Z")
    event = {"id": str(uuid.uuid4()), "kind": "known", "lesson": "T.1"}
    body = generated("models").EventBatchRequest.from_dict({"events": [event]})
    (kept,) = (
        generated("api.sync.events_batch_create").sync(client=device.client, body=body).results
    )
    assert kept.status == 201
    assert device.pull() == read_state(learner)
    assert device.lessons["T.1"]["already_known"]
    assert any(card["reviews"] == 2 for card in device.cards.values())


def test_a_placed_learners_week_offline_ends_as_a_week_online_would_on_both_devices(
    generated, publish, live_server, page, clock
):
    fresh = content.question(
        "fit", f"kind: least_squares\n{FOUR_POINTS}\nfresh: true\ncovers: [seven]"
    )
    fact = content.question("fact", "kind: recall", solution="A fact.")
    publish(
        *write_chain(2),
        content.lesson("T.3", content.question("seven"), fresh, fact, needs=["T.2"]),
    )
    visitor = Visitor(page.context.browser, live_server.url, "desktop", service_workers="allow")
    visitor.context.clock.set_system_time("2030-03-01T12:00:00Z")
    page = visitor.open("/placement/?course=T")
    press(page, "Start")
    for number in count(1):
        expect(page.locator("main")).to_contain_text(re.compile(f"Question {number}|You already"))
        if not page.locator(".question").count():
            break
        if "About T.3" in page.locator(".sitting").inner_text():
            press(page, "I haven’t learned this")
        else:
            page.get_by_role("textbox").fill("7")
            press(page, "Answer")
    learner = visitor.api
    assert list_placed(learner) == ["T.1", "T.2"]
    page.get_by_role("link", name="Start with “About T.3”").click()
    page.wait_for_url("**/lessons/T.3/")
    wait_until_held(page)
    clock("2030-03-01 13:00")
    for shown in learner.questions("T.3").values():
        learner.answer(shown, find_kind(shown).model_response())
    learner.patch("me/", {"longest_interval_days": 3})
    device = SecondDevice(generated, learner.token)
    assert device.pull() == read_state(learner)
    # Over an hour has passed, so opening a page brings the device up to date.
    clock("2030-03-01 15:00")
    visitor.context.clock.set_system_time("2030-03-01T15:00:00Z")
    visitor.open("/")
    expect(page.locator("#page-held")).to_contain_text("until Fri 8 Mar (5 cards)")
    wait_until_held(page)
    days = [f"2030-03-0{day}" for day in range(1, 9)]

    with outage(visitor):
        # Dates and numbers depend on the learner, so the same one has the week online first.
        with transaction.atomic():
            week = {}
            for day in days:
                clock(f"{day} 16:00")
                while due := learner.all("review/due/"):
                    shown = due[0]["question"]
                    week.setdefault(day, []).append(shown)
                    learner.answer(shown, find_kind(shown).model_response())
            online = read_state(learner)
            transaction.set_rollback(True)
        assert read_state(learner) != online

        for day in days:
            visitor.context.clock.set_system_time(f"{day}T16:00:00Z")
            visitor.open("/review/")
            waiting = week.get(day, []).copy()
            for position in range(1, len(waiting) + 1):
                card = page.locator(".question")
                expect(card).to_contain_text(f"Card {position} of {len(week[day])}")
                shown = waiting.pop(find_shown(page, waiting))
                visitor.answer_rightly(card, shown)
                if shown["kind"] != "recall":
                    press(page, "Next")
            expect(page.locator("main")).to_contain_text("No more cards for today")
        clock(f"{days[-1]} 17:00")
    reconnect(page)

    assert read_state(learner) == online == device.pull()
    fits = [shown["variant"] for day in week.values() for shown in day if shown["key"] == "fit"]
    assert len(set(fits)) > 1
    visitor.context.close()
    assert visitor.take_faults() == []


def find_shown(page, questions):
    """Return the place in `questions` of the one that Review shows."""
    address = page.locator(".sitting > .note a").first.get_attribute("href")
    return [question["key"] for question in questions].index(address.partition("#")[2])
