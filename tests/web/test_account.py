"""Signing up, logging in, settings, and a learner's own data."""

import json
import re

import pytest
from playwright.sync_api import expect

from accounts.mailing.models import Letter
from accounts.mailing.tasks import send_letters
from accounts.models import Learner, Token
from review import reminders
from tests.support.client import Api
from tests.web.visitor import press

EMAIL, PASSWORD = "ada@example.org", "a long enough phrase"


@pytest.fixture
def member(anyone):
    return Api(anyone.post("auth/signup/", {"email": EMAIL, "password": PASSWORD}, 201)["token"])


def enter(visitor, action, password=PASSWORD):
    form = visitor.open("/account/").get_by_role("form", name=action)
    form.get_by_label("E-mail").fill(EMAIL)
    form.get_by_label("Password").fill(password)
    press(form, action)
    return form


def answer_one(visitor):
    visitor.open("/lessons/T.1/")
    visitor.type_in(visitor.block("seven"), {"value": "7"})
    expect(visitor.block("seven")).to_contain_text("Right.")


def test_a_guests_work_follows_them_through_signing_up_to_another_device(asked, visitor, arrive):
    answer_one(visitor)
    enter(visitor, "Sign up")
    expect(visitor.page.get_by_text(f"logged in as {EMAIL}")).to_be_visible()
    visitor.audit()

    phone = arrive("phone")
    phone.expected_failures.append("401")
    expect(enter(phone, "Log in", "not the password")).to_contain_text("No account has this")
    phone.audit()
    enter(phone, "Log in")
    expect(phone.page.get_by_text(f"logged in as {EMAIL}")).to_be_visible()
    expect(phone.open("/lessons/T.1/").locator("#seven .verdict")).to_have_text("Right.")

    devices = visitor.open("/account/").locator("#page-devices li")
    expect(devices).to_have_text([re.compile(r"^Chrome on \w+Last used")] * 2)
    press(devices, "Log it out")
    expect(visitor.page.locator("#page-devices li")).to_have_count(1)
    expect(phone.open("/").locator("#page-notices")).to_contain_text("logged out on this device")
    expect(phone.page.get_by_role("link", name="Start with")).to_be_visible()

    press(visitor.page, "Log out")
    expect(visitor.page.get_by_role("form", name="Log in")).to_be_visible()
    assert visitor.page.evaluate("localStorage.length") == 0
    assert not Token.objects.exists()


def test_settings_are_saved_and_a_bad_one_is_explained(member, visitor):
    visitor.expected_failures.append("400")
    visitor.become(member)
    page = visitor.open("/account/")
    page.get_by_label("Time zone").fill("Mars/Olympus")
    page.get_by_label("Ask again when").fill("85")
    page.get_by_label("E-mail me").check()
    press(page, "Save settings")
    expect(page.locator("#page-settings")).to_contain_text("Give an IANA time zone")
    page.get_by_label("Time zone").fill("Europe/Paris")
    press(page, "Save settings")
    expect(page.get_by_text("Saved.")).to_be_visible()
    me = member.get("me/")
    assert (me["time_zone"], me["retention"], me["reminders"]) == ("Europe/Paris", 0.85, True)


def test_the_mailed_link_sets_a_password_which_can_then_be_changed(
    member, anyone, visitor, mailoutbox
):
    page = visitor.open("/reset/")
    page.get_by_label("E-mail").fill(EMAIL)
    press(page, "Send the link")
    expect(page.get_by_text("on its way")).to_be_visible()
    send_letters()
    visitor.open(re.search(r"/reset/#\S+", mailoutbox[0].body)[0])
    page.get_by_label("New password").fill("a second long phrase")
    press(page, "Save and log in")
    page.get_by_label("Current password").fill("a second long phrase")
    page.get_by_label("New password").fill("a third long phrase")
    press(page, "Change password")
    expect(page.get_by_text("Changed.")).to_be_visible()
    anyone.post("auth/login/", {"email": EMAIL, "password": "a third long phrase"})


def test_a_learner_can_take_their_data_and_then_delete_it(asked, visitor):
    answer_one(visitor)
    page = visitor.open("/account/")
    with page.expect_download() as download:
        press(page, "Download my data")
    (answer,) = json.loads(download.value.path().read_text())["answers"]
    assert answer["response"] == {"value": "7"}
    page.get_by_label("I understand").check()
    press(page, "Delete everything")
    expect(page.get_by_text("Everything has been deleted.")).to_be_visible()
    assert not Learner.objects.exists()
    assert page.evaluate("localStorage.length") == 0


def test_logging_out_is_refused_while_it_would_lose_answers(asked, member, visitor):
    visitor.become(member)
    visitor.open("/search/")
    visitor.keep_to_browser()
    answer_one(visitor)
    press(visitor.open("/account/"), "Log out")
    expect(visitor.page.get_by_text("would lose 1 answer")).to_be_visible()
    assert Token.objects.exists()


def test_opening_an_unsubscribe_link_is_all_that_it_takes(visitor, settings):
    learner = Learner.objects.create_user("reader@example.com", reminders=True)
    reminders._queue_reminder(learner, 1, "a reminder")
    link = Letter.objects.get().headers["List-Unsubscribe"].strip("<>")
    visitor.page.goto(link.removeprefix(settings.SITE_URL))
    expect(visitor.page.get_by_role("heading", name="Reminders are off")).to_be_visible()
    assert Learner.objects.get().reminders is False
