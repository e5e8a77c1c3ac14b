"""A page, and whatever waits in the browser, belongs to one learner."""

import json
import uuid
from contextlib import ExitStack, closing

import pytest
from playwright.sync_api import expect

from accounts.models import Learner, Token
from quizzes.models import Answer, Event
from tests.support.client import Api, point_at
from tests.support.site import wait_for
from tests.web.visitor import outlast_navigation, press

PASSWORD = "a long enough phrase"


class Member(Api):
    def __init__(self, email):
        self.email = email
        super().__init__(Api().post("auth/signup/", self.login, 201)["token"])

    @property
    def login(self):
        return {"email": self.email, "password": PASSWORD}

    def start_session(self):
        return Api().post("auth/login/", self.login)

    def end_sessions(self):
        Token.objects.filter(learner__email=self.email).delete()

    def list_responses(self):
        answers = Answer.objects.filter(learner__email=self.email)
        return list(answers.values_list("response", flat=True))


@pytest.fixture
def alice(visitor):
    member = Member("alice@example.org")
    visitor.become(member)
    return member


@pytest.fixture
def bob(transactional_db):
    return Member("bob@example.org")


def test_an_open_account_page_follows_another_tabs_log_in(alice, bob, visitor):
    page = visitor.open("/account/")
    page.get_by_label("I understand").check()
    visitor.log_in(visitor.open_tab("/search/"), bob.start_session())
    expect(page.locator("#page-who")).to_contain_text(bob.email)
    expect(page.get_by_label("I understand")).not_to_be_checked()


def test_a_page_that_has_not_heard_of_the_change_yet_sends_nothing(alice, bob, visitor):
    page = visitor.open("/search/")
    visitor.requests.clear()
    # A tab gets no event for its own writes, which is how it is before another tab's event comes.
    refusal = page.evaluate(
        """async (token) => {
            const { call } = await import("/static/web/core/api.js");
            localStorage.setItem("slopewise.token", JSON.stringify(token));
            return call("PATCH", "me/", { daily_limit: 3 }).catch((error) => error.message);
        }""",
        bob.token,
    )
    assert "Log in first" in refusal
    assert "PATCH" not in {request.method for request in visitor.requests}
    expect(page.locator("html:not([data-leaving]) body[data-ready]")).to_be_visible()


def test_an_ended_session_downloads_nothing_and_asks_for_a_log_in(alice, visitor):
    visitor.expected_failures.append("401")
    page, downloads = visitor.open("/account/"), []
    page.once("download", downloads.append)
    alice.end_sessions()
    press(page, "Download my data")
    expect(page.get_by_role("form", name="Log in")).to_be_visible()
    expect(page.locator("#page-notices")).to_contain_text("Log in first")
    expect(page.get_by_role("button", name="Delete everything")).to_be_hidden()
    assert downloads == []


def test_answers_kept_for_an_account_wait_for_it_and_reach_nobody_else(asked, alice, bob, visitor):
    visitor.expected_failures.append("401")
    page = visitor.open("/lessons/T.1/")
    visitor.keep_to_browser()
    visitor.type_in(visitor.block("seven"), {"value": "7"})
    expect(visitor.block("seven")).to_contain_text("Right.")
    alice.end_sessions()
    page.goto("/search/")
    expect(page.locator("#page-notices")).to_contain_text("1 answer kept here for you")

    visitor.log_in(page, bob.start_session())
    visitor.keep_to_browser(False)
    expect(visitor.open("/lessons/T.1/").locator("#seven input")).to_be_empty()
    assert not Answer.objects.exists()

    visitor.log_in(visitor.open("/search/"), alice.start_session())
    expect(visitor.open("/lessons/T.1/").locator("#seven .verdict")).to_have_text("Right.")
    assert (alice.list_responses(), bob.list_responses()) == ([{"value": "7"}], [])


def test_text_stays_on_screen_when_a_session_ends_but_is_not_the_next_learners(
    asked, alice, bob, visitor
):
    visitor.expected_failures.append("401")
    page = visitor.open("/lessons/T.1/")
    page.get_by_label("Slope").fill("1.25")
    alice.end_sessions()
    visitor.type_in(visitor.block("seven"), {"value": "14/2"})
    expect(page.locator("body[data-ready] #page-account")).to_have_text("Log in")
    expect(page.get_by_label("Slope")).to_have_value("1.25")
    expect(page.locator("#seven input")).to_have_value("14/2")
    assert Learner.objects.count() == 2

    other = visitor.open_tab("/search/")
    visitor.log_in(other, bob.start_session())
    expect(page.locator("body[data-ready] #page-account")).to_have_text("Account")
    expect(page.get_by_label("Slope")).to_be_empty()
    visitor.log_in(other, alice.start_session())
    expect(page.get_by_label("Slope")).to_have_value("1.25")
    expect(page.locator("#seven .verdict")).to_have_text("Right.")
    assert (alice.list_responses(), bob.list_responses()) == ([{"value": "14/2"}], [])


@pytest.mark.parametrize(("choice", "taken"), [("Add to my account", 1), ("Not mine", 0)])
def test_work_from_before_a_log_in_is_asked_about(asked, bob, visitor, choice, taken):
    page = visitor.open("/lessons/T.1/")
    visitor.keep_to_browser()
    visitor.type_in(visitor.block("seven"), {"value": "7"})
    expect(visitor.block("seven")).to_contain_text("Right.")
    visitor.log_in(visitor.open("/search/"), bob.start_session())
    visitor.keep_to_browser(False)
    press(page, choice)
    expect(page.locator("#page-notices")).to_be_empty()
    visitor.open("/")
    assert len(bob.list_responses()) == taken
    assert sum("anonymous.answer." in key for key in visitor.list_stored()) == 1 - taken


def test_two_tabs_share_one_new_guest_without_reloading(asked, visitor):
    page, other = visitor.open("/lessons/T.1/"), visitor.open_tab("/lessons/T.1/")
    other.evaluate("window.isSamePage = true")
    visitor.type_in(visitor.block("seven"), {"value": "7"})
    visitor.answer_rightly(other.locator("#way"), asked["way"])
    expect(page.locator("#seven .verdict")).to_have_text("Right.")
    expect(other.locator("#way .verdict")).to_have_text("Right.")
    assert Learner.objects.get().answers.count() == 2
    assert other.evaluate("window.isSamePage")


@pytest.fixture
def browser_with_cache(launch):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(closing(launch(back_forward_cache=True)))


@pytest.mark.parametrize("cached", [False, True])
def test_back_keeps_ones_own_text_and_never_shows_the_last_learners(
    asked, bob, browser_with_cache, arrive, browser, cached
):
    visitor = arrive(browser=browser_with_cache() if cached else browser)
    visitor.become(Member("alice@example.org"))
    page = visitor.open("/lessons/T.1/")
    page.get_by_label("Slope").fill("1.25")
    page.evaluate("window.isSamePage = true")
    # Playwright doesn't follow a page into the cache and out again, so the browser is asked itself.
    devtools = visitor.context.new_cdp_session(page)

    def evaluate(script):
        asking = {"expression": script, "awaitPromise": True}
        reply = outlast_navigation(lambda: devtools.send("Runtime.evaluate", asking))
        return reply["result"].get("value")

    def go(script, path):
        # The reply comes before the page is left, so that the move is never made twice.
        evaluate(f"void setTimeout(() => {{ {script} }})")
        ready = "document.querySelector('html:not([data-leaving]) body[data-ready]')"
        wait_for(lambda: evaluate(f"{ready} && location.pathname") == path)

    slope = "document.querySelector('[name=slope]').value"
    go("location.assign('/search/')", "/search/")
    go("history.back()", "/lessons/T.1/")
    assert (evaluate(slope), evaluate("'isSamePage' in window")) == ("1.25", cached)

    go("location.assign('/search/')", "/search/")
    session = json.dumps(bob.start_session())
    evaluate(f"import('/static/web/core/session.js').then(({{begin}}) => begin({session}))")
    go("history.back()", "/lessons/T.1/")
    wait_for(lambda: evaluate("'isSamePage' in window") is False)
    go("", "/lessons/T.1/")
    assert evaluate(slope) == ""


@pytest.mark.parametrize("holder", ["nobody", "guest", "account"])
def test_what_the_first_release_left_in_a_browser_is_shown_and_sent(asked, visitor, holder):
    def entry(key, response, **rest):
        body = {"id": str(uuid.uuid4()), **point_at(asked[key]), "response": response}
        body |= {"hints_used": 1, "saw_solution": False, "answered_at": "2024-05-01T10:00:00.000Z"}
        return {f"answer.{body['id']}": {"body": body, "lesson": "T.1", "key": key, **rest}}

    up = {"choice": ["up"]}
    mark = Api().post("grade/", {**point_at(asked["way"]), "response": up})
    fault = {"status": 422, "code": "unreadable", "detail": "Unreadable.", "errors": []}
    visit = {"lesson": "T.1", "kind": "visit", "block": "lines"}
    stored = {
        **entry("seven", {"value": "7"}, question=asked["seven"]),
        **entry("way", up, mark=mark),
        **entry("fit", {"slope": "0.0.5"}, question=asked["fit"], fault=fault),
        "event.visit.T.1": visit | {"happened_at": "2024-05-01T10:01:00.000Z"},
        "lesson.T.1": {"questionIds": [question["id"] for question in asked.values()]},
        "browserOnly": True,
    }
    if holder != "nobody":
        stored["token"] = (Api.guest() if holder == "guest" else Member("a@example.org")).token
    visitor.store(stored)

    page = visitor.open("/lessons/T.1/")
    expect(page.locator("#page-tally")).to_contain_text("2 of 4")
    expect(page.get_by_label("Slope")).to_have_value("0.0.5")
    visitor.keep_to_browser(False)
    expect(page.get_by_text("2 answers uploaded")).to_be_visible()
    answers = Learner.objects.get().answers.values_list("hints_used", "answered_at__year")
    assert list(answers) == [(1, 2024)] * 2
    expect(page.locator("#page-notices")).not_to_contain_text("waiting")
    assert Event.objects.filter(kind="visit").exists()


@pytest.mark.parametrize("from_release", [False, True])
def test_a_guest_outlives_the_loss_of_the_browsers_storage(asked, visitor, from_release):
    if from_release:
        guest = Api.guest()
        guest.answer(asked["seven"], {"value": "7"})
        visitor.become(guest)
    page = visitor.open("/lessons/T.1/")
    if not from_release:
        visitor.type_in(visitor.block("seven"), {"value": "7"})
    expect(page.locator("#seven .verdict")).to_have_text("Right.")
    visitor.store({})
    page.evaluate("localStorage.clear()")
    expect(visitor.open("/lessons/T.1/").locator("#seven .verdict")).to_have_text("Right.")
    expect(visitor.open("/").locator("#page-news")).to_contain_text("only this browser")
    assert Learner.objects.count() == 1
