"""Signing up, logging in, settings, and a learner's own data."""

import json
import re

import pytest
from django.contrib.auth.models import Group
from playwright.sync_api import expect

from accounts.invitations import invite
from accounts.mailing.models import Letter
from accounts.models import EmailState, Learner, Token
from review import reminders
from tests.accounts.people import NEW_PASSWORD, PASSWORD, Mailbox, log_in, sign_up
from tests.support.content import RIGHT
from tests.web.visitor import LOSE_NEXT_REPLY, press

EMAIL, OTHER = "ada@example.org", "bob@example.org"


@pytest.fixture
def mailbox(db, mailoutbox):
    return Mailbox(mailoutbox)


@pytest.fixture
def member(mailbox):
    return sign_up(EMAIL, confirm_from=mailbox)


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
    expect(page.locator("#page-settings")).to_contain_text("No time zone has this name")
    page.get_by_label("Time zone").fill("paris")
    press(page, "Save settings")
    expect(page.get_by_text("Saved.")).to_be_visible()
    expect(page.get_by_label("Time zone")).to_have_value("Europe/Paris")
    assert "UTC" in page.locator("#page-zones option").all_text_contents()
    me = member.get("me/")
    assert (me["time_zone"], me["retention"], me["reminders"]) == ("Europe/Paris", 0.85, True)


def test_the_mailed_link_sets_a_password_which_can_then_be_changed(
    member, anyone, visitor, mailbox
):
    page = visitor.open("/reset/")
    page.get_by_label("E-mail").fill(EMAIL)
    press(page, "Send the link")
    expect(page.get_by_text("on its way")).to_be_visible()
    visitor.open(f"/reset/#{mailbox.code(EMAIL, 'reset')}")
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


def delete(page, password=PASSWORD):
    page.get_by_label("Password, to show").fill(password)
    page.get_by_label("I understand").check()
    press(page, "Delete everything")


def test_logging_in_asks_before_it_takes_a_guests_work(asked, member, visitor):
    answer_one(visitor)
    guest, page = visitor.api.token, visitor.page
    enter(visitor, "Log in")
    expect(page.get_by_role("dialog")).to_contain_text("Is the work in this browser yours?")
    visitor.audit()
    press(page, "No, leave it")
    press(page, "Log out")
    expect(page.get_by_role("form", name="Log in")).to_be_visible()
    assert member.all("answers/") == []

    enter(visitor, "Log in")
    expect(page.get_by_role("dialog")).to_be_visible()
    assert visitor.api.token == guest
    press(page, "Yes, add it to my account")
    expect(page.get_by_text(f"logged in as {EMAIL}")).to_be_visible()
    assert (len(member.all("answers/")), Learner.objects.count()) == (1, 1)
    assert "slopewise_guest" not in [cookie["name"] for cookie in visitor.context.cookies()]


def test_someone_else_can_sign_up_without_the_guests_work(asked, visitor):
    answer_one(visitor)
    guest = visitor.api
    form = visitor.open("/account/").get_by_role("form", name="Sign up")
    form.get_by_label("The work in this browser is mine").uncheck()
    form.get_by_label("E-mail").fill(EMAIL)
    form.get_by_label("Password").fill(PASSWORD)
    press(form, "Sign up")
    expect(visitor.page.get_by_text(f"logged in as {EMAIL}")).to_be_visible()
    assert (len(guest.all("answers/")), visitor.api.all("answers/")) == (1, [])


def test_an_open_page_never_deletes_the_next_learners_account(member, visitor):
    bob = sign_up(OTHER)
    visitor.become(member)
    page = visitor.open("/account/")
    page.get_by_label("Password, to show").fill(PASSWORD)
    page.get_by_label("I understand").check()
    visitor.log_in(
        visitor.open_tab("/search/"), {"token": bob.token, "learner": bob.get("me/")["id"]}
    )
    expect(page.get_by_text(f"logged in as {OTHER}")).to_be_visible()
    expect(page.get_by_label("I understand")).not_to_be_checked()
    visitor.expected_failures.append("400")
    delete(page, NEW_PASSWORD)
    expect(page.get_by_text("This isn't your password.")).to_be_visible()
    assert Learner.objects.count() == 2
    delete(page)
    expect(page.get_by_text("Everything has been deleted.")).to_be_visible()
    assert Learner.objects.get().email == EMAIL


@pytest.mark.parametrize("action", ["delete", "download"])
def test_a_page_whose_token_has_ended_says_to_log_in_first(member, visitor, action):
    visitor.expected_failures.append("401")
    visitor.become(member)
    page, downloads = visitor.open("/account/"), []
    page.once("download", lambda download: downloads.append(download))
    member.post("auth/logout/", None, 204)
    delete(page) if action == "delete" else press(page, "Download my data")
    expect(page.get_by_role("form", name="Log in")).to_be_visible()
    expect(page.locator("#page-notices")).to_contain_text("logged out on this device")
    expect(page.locator("#page-data")).to_be_hidden()
    expect(page.locator("main")).not_to_contain_text("has been deleted")
    assert (downloads, Learner.objects.count()) == ([], 1)


def test_typed_settings_outlive_a_reload_and_overwrite_nothing_else(asked, member, visitor):
    member.answer(asked["seven"], RIGHT["seven"], answered_at="2020-01-01T12:00:00Z")
    visitor.become(member)
    page = visitor.open("/account/")
    expect(page.locator("#page-due")).to_have_text("1 due")
    page.get_by_label("Most reviews").fill("7")
    page.get_by_label("New address").fill(OTHER)
    page.reload()
    visitor.settle()
    expect(page.get_by_label("New address")).to_have_value(OTHER)
    member.patch("me/", {"retention": 0.8})
    press(page, "Save settings")
    expect(page.get_by_label("Ask again when")).to_have_value("80")
    assert (member.get("me/")["daily_limit"], member.get("me/")["retention"]) == (7, 0.8)


def test_a_mistyped_address_is_corrected_and_confirmed_on_another_device(mailbox, visitor, arrive):
    enter(visitor, "Sign up")
    page = visitor.page
    expect(page.get_by_text(f"{EMAIL} isn’t confirmed yet")).to_be_visible()
    page.get_by_label("New address").fill(OTHER)
    press(page, "Change address")
    expect(page.get_by_text(f"on its way to {OTHER}")).to_be_visible()
    link = f"/confirm/#{mailbox.code(OTHER, 'confirm')}"

    phone = arrive("phone")
    phone.expected_failures.append("403")
    phone.open(link).get_by_label("Password").fill(PASSWORD)
    phone.audit()
    press_twice_losing_a_reply(phone, phone.page.locator("#page-confirm"), "Confirm", "confirm/")
    expect(phone.page.get_by_text(f"{OTHER} is confirmed.")).to_be_visible()
    visitor.expected_failures.append("400")
    expect(visitor.open(link).get_by_text(f"{OTHER} is confirmed.")).to_be_visible()

    visitor.open("/account/").get_by_label("New address").fill(EMAIL)
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Change address")
    expect(page.get_by_text(f"Your address becomes {EMAIL}")).to_be_visible()
    visitor.open(f"/confirm/#{mailbox.code(EMAIL, 'confirm')}")
    expect(page.get_by_text(f"{EMAIL} is confirmed.")).to_be_visible()


def test_an_account_from_before_confirmation_is_asked_for_its_password(member, visitor):
    Learner.objects.update(email_state=EmailState.UNASKED)
    visitor.expected_failures.append("400")
    visitor.become(member)
    page = visitor.open("/account/")
    page.get_by_label("New address").fill(OTHER)
    press(page, "Change address")
    page.get_by_label("Your password").fill(PASSWORD)
    press(page, "Change address")
    press(page, "Keep my present address")
    expect(page.get_by_text(f"{EMAIL} isn’t confirmed yet")).to_be_visible()


def test_a_claimed_address_leaves_its_earlier_holder_their_work(asked, mailbox, visitor):
    earlier = sign_up(EMAIL)
    earlier.answer(asked["seven"], RIGHT["seven"])
    link = f"/reset/#{mailbox.ask_for_reset(EMAIL)}"
    page = visitor.open(link)
    expect(page.get_by_text("a new, empty account")).to_be_visible()
    page.get_by_label("New password").fill(NEW_PASSWORD)
    press(page, "Save and log in")
    press(page, "Log out")
    visitor.expected_failures += ["400", "401"]
    expect(visitor.open(link).get_by_text("used up or too old")).to_be_visible()

    visitor.become(earlier)
    expect(visitor.open("/account/").get_by_text("its owner has claimed it")).to_be_visible()
    press(page, "Log out")
    expect(page.get_by_role("form", name="Sign up")).to_be_visible()
    form = enter(visitor, "Log in")
    form.get_by_label("Another address").fill(OTHER)
    press(form, "Log in")
    expect(page.get_by_text(f"logged in as {OTHER}")).to_be_visible()
    assert (len(visitor.api.all("answers/")), log_in(EMAIL, NEW_PASSWORD).all("answers/")) == (
        1,
        [],
    )


def test_an_invitation_leads_to_the_admin(asked, visitor):
    answer_one(visitor)
    _, link = invite(EMAIL, Group.objects.get_or_create(name="author")[0])
    page = visitor.open(link[link.index("/invitation/") :])
    expect(page.get_by_text(f"{EMAIL} is invited")).to_be_visible()
    visitor.audit()
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Accept and log in")
    expect(page.get_by_role("dialog")).to_be_visible()
    page.keyboard.press("Escape")
    expect(page.get_by_role("link", name="Open the admin")).to_be_visible()
    assert (visitor.api.all("answers/"), Learner.objects.get(email=EMAIL).is_staff) == ([], True)


def press_twice_losing_a_reply(visitor, form, name, call):
    visitor.expected_failures.append("status of 4")
    visitor.page.evaluate(LOSE_NEXT_REPLY, call)
    press(form, name)
    expect(form).to_contain_text("can’t be reached")
    press(form, name)


def test_signing_up_outlives_a_reload_and_a_lost_reply(asked, visitor):
    answer_one(visitor)
    page = visitor.open("/account/")
    form = page.get_by_role("form", name="Sign up")
    form.get_by_label("E-mail").fill(EMAIL)
    page.reload()
    form.get_by_label("Password").fill(PASSWORD)
    press_twice_losing_a_reply(visitor, form, "Sign up", "auth/signup/")
    expect(page.locator("#page-who")).to_contain_text(f"logged in as {EMAIL}")
    assert len(visitor.api.all("answers/")) == 1
    press(page, "Log out")
    expect(form).to_be_visible()
    page.reload()
    expect(
        visitor.settle().get_by_role("form", name="Sign up").get_by_label("E-mail")
    ).to_be_empty()


def test_an_invitation_whose_reply_was_lost_still_logs_in(visitor):
    _, link = invite(EMAIL, Group.objects.get_or_create(name="teacher")[0])
    page = visitor.open(f"/invitation/#{link.partition('#')[2]}")
    form = page.locator("#page-accept")
    form.get_by_label("Password").fill(PASSWORD)
    press_twice_losing_a_reply(visitor, form, "Accept and log in", "auth/invitation/")
    expect(page.locator("#page-outcome")).to_contain_text(f"logged in as {EMAIL}")


def test_a_lost_reply_stops_neither_the_first_log_in_nor_a_change_of_password(asked, visitor):
    answer_one(visitor)
    page = visitor.open("/account/")
    visitor.expected_failures.append("status of 4")
    page.evaluate(LOSE_NEXT_REPLY, "auth/signup/")
    for action, outcome in (("Sign up", "can’t be reached"), ("Log in", f"logged in as {EMAIL}")):
        form = page.get_by_role("form", name=action)
        form.get_by_label("E-mail").fill(EMAIL)
        form.get_by_label("Password").fill(PASSWORD)
        press(form, action)
        expect(page.get_by_role("main")).to_contain_text(outcome)
    assert len(visitor.api.all("answers/")) == 1

    expect(page.locator("#page-who")).to_be_focused()
    form = page.locator("#page-password")
    form.locator("[name=current_password]").fill(PASSWORD)
    form.locator("[name=password]").fill(NEW_PASSWORD)
    press_twice_losing_a_reply(visitor, form, "Change password", "auth/password/")
    expect(form).to_contain_text("Changed.")
    log_in(EMAIL, NEW_PASSWORD)
