import pytest

from accounts.models import EmailState, Learner
from review.reminders import queue_reminders
from tests.accounts.people import NEW_PASSWORD, PASSWORD, log_in, sign_up
from tests.support.client import Api
from tests.support.content import RIGHT

ANN, TYPO, OTHER = "ann@example.com", "anne@example.com", "other@example.com"


@pytest.fixture
def mistyped(asked, mailbox):
    """Ann, who has an answer, and signed up with someone else's address."""
    account = sign_up(TYPO)
    account.answer(asked["seven"], RIGHT["seven"])
    return account


def reset(caller, code, password=NEW_PASSWORD):
    return Api(caller.post("auth/reset/confirm/", {"code": code, "password": password})["token"])


def test_a_link_confirms_once_with_a_token_or_the_password(mailbox, anyone):
    phone, other = sign_up(ANN), sign_up(OTHER)
    body = {"code": mailbox.code(ANN, "confirm")}
    for caller in (anyone, other):
        assert caller.post("auth/confirm/", body, 403)["code"] == "password_needed"
    anyone.post("auth/confirm/", body | {"password": NEW_PASSWORD}, 400)
    assert phone.get("me/")["email_confirmed"] is False
    assert anyone.post("auth/confirm/", body | {"password": PASSWORD}) == {"email": ANN}
    assert phone.get("me/")["email_confirmed"] is True
    again = anyone.post("auth/confirm/", body, 400)
    assert (again["code"], f"{ANN} is confirmed." in again["detail"]) == ("bad_code", True)
    assert ANN not in str(anyone.post("auth/confirm/", {"code": body["code"] + "0"}, 400))
    assert phone.post("me/confirmation/", None, 400)["code"] == "nothing_to_confirm"


def test_a_link_expires_and_another_can_be_had(mailbox, clock):
    account = sign_up(ANN)
    old = mailbox.code(ANN, "confirm")
    clock("2030-03-08 12:01")
    account.post("auth/confirm/", {"code": old}, 400)
    account.post("me/confirmation/", None, 202)
    account.post("auth/confirm/", {"code": mailbox.code(ANN, "confirm")})


@pytest.mark.parametrize("code", ["0", "1.", "1.a.b", "².1.1", "9" * 30, "1.1-1", "1.é-é"])
def test_a_made_up_code_is_refused(mailbox, code):
    account = sign_up(ANN)
    for call in ("confirm", "reset/confirm", "invitation"):
        refusal = account.post(f"auth/{call}/", {"code": code, "password": PASSWORD}, 400)
        assert refusal["code"] == "bad_code"


def test_reminders_wait_for_the_confirmation(clock, mistyped, mailbox):
    mistyped.patch("me/", {"reminders": True})
    code = mailbox.code(TYPO, "confirm")
    clock("2030-03-07 09:30")
    queue_reminders()
    assert len(mailbox.read(TYPO)) == 1
    mistyped.post("auth/confirm/", {"code": code})
    queue_reminders()
    assert "to review" in mailbox.read(TYPO)[1].subject


def test_correcting_an_address_voids_the_links_that_went_to_the_wrong_one(mistyped, mailbox):
    codes = mailbox.code(TYPO, "confirm"), mailbox.ask_for_reset(TYPO)
    mistyped.post("me/confirmation/", None, 202)
    assert mistyped.patch("me/", {"email": ANN.upper()})["email"] == ANN
    assert len(mailbox.read(TYPO)) == 2
    mistyped.post("auth/confirm/", {"code": codes[0]}, 400)
    Api().post("auth/reset/confirm/", {"code": codes[1], "password": NEW_PASSWORD}, 400)
    mistyped.post("auth/confirm/", {"code": mailbox.code(ANN, "confirm")})
    assert len(log_in(ANN).all("answers/")) == 1


def test_a_confirmed_address_changes_with_the_password_and_a_new_link(mailbox):
    account = sign_up(ANN, mailbox)
    for body in ({}, {"password": NEW_PASSWORD}):
        refusal = account.patch("me/", {"email": OTHER, "daily_limit": 5, **body}, 400)
        assert refusal["field"] == "password"
    me = account.patch("me/", {"email": OTHER, "password": PASSWORD})
    assert (me["email"], me["pending_email"], me["daily_limit"]) == (ANN, OTHER, 100)
    assert account.patch("me/", me) == me
    account.post("auth/confirm/", {"code": mailbox.code(OTHER, "confirm")})
    assert log_in(OTHER).get("me/") == me | {"email": OTHER, "pending_email": None}
    assert OTHER in mailbox.read(ANN)[-1].body


@pytest.mark.parametrize("way", ["cancel", "new password", "reset"])
def test_a_change_of_address_can_be_stopped(mailbox, way):
    account = sign_up(ANN, mailbox)
    account.patch("me/", {"email": OTHER, "password": PASSWORD})
    code = mailbox.code(OTHER, "confirm")
    if way == "cancel":
        account.call("DELETE", "me/confirmation/", None, 204)
    elif way == "reset":
        account = reset(Api(), mailbox.ask_for_reset(ANN))
    else:
        body = {"current_password": PASSWORD, "password": NEW_PASSWORD}
        account.post("auth/password/", body, 204)
    account.post("auth/confirm/", {"code": code}, 400)


def test_a_change_takes_an_unconfirmed_address_but_not_a_confirmed_one(mistyped, mailbox):
    owner = sign_up(ANN, mailbox)
    assert mistyped.patch("me/", {"email": ANN}, 409)["code"] == "email_taken"
    owner.patch("me/", {"email": TYPO, "password": PASSWORD})
    assert mistyped.get("me/")["email"] == TYPO
    owner.post("auth/confirm/", {"code": mailbox.code(TYPO, "confirm")})
    assert (owner.get("me/")["email"], mistyped.get("me/")["lost_email"]) == (TYPO, TYPO)


def test_the_mailboxs_owner_gets_the_address_and_none_of_the_work(mistyped, mailbox, anyone):
    code = mailbox.ask_for_reset(TYPO)
    assert anyone.post("auth/reset/read/", {"code": code})["keeps_work"] is False
    # Nothing that the holder does can void the link.
    log_in(TYPO).post("auth/password/", {"current_password": PASSWORD, "password": PASSWORD}, 204)
    laptop = log_in(TYPO)
    owner = reset(anyone, code)
    assert (owner.get("me/")["email_confirmed"], owner.all("answers/")) == (True, [])
    anyone.post("auth/reset/confirm/", {"code": code, "password": PASSWORD}, 400)
    me = laptop.get("me/")
    assert (me["email"], me["lost_email"], len(laptop.all("answers/"))) == (None, TYPO, 1)
    laptop.call("DELETE", "me/", None, 400)
    assert laptop.patch("me/", {"email": ANN})["lost_email"] is None
    assert len(log_in(ANN).all("answers/")) == 1


def test_an_earlier_holder_with_no_device_logs_in_by_giving_another_address(mistyped, mailbox):
    reset(Api(), mailbox.ask_for_reset(TYPO))
    login = {"email": TYPO, "password": PASSWORD}
    assert Api().post("auth/login/", login, 401)["code"] == "email_lost"
    account = Api(Api().post("auth/login/", login | {"new_email": ANN})["token"])
    assert (account.get("me/")["email"], len(account.all("answers/"))) == (ANN, 1)
    assert log_in(TYPO, NEW_PASSWORD).all("answers/") == []


@pytest.mark.parametrize("proof", ["token", "password"])
def test_a_reset_keeps_the_work_of_someone_who_also_holds_the_account(mistyped, mailbox, proof):
    code = mailbox.ask_for_reset(TYPO)
    account = reset(mistyped, code) if proof == "token" else reset(Api(), code, PASSWORD)
    assert (account.get("me/")["email_confirmed"], len(account.all("answers/"))) == (True, 1)
    mistyped.get("me/", 401)


def test_an_account_from_before_confirmation_keeps_its_reset_and_reminders(
    clock, mistyped, mailbox
):
    Learner.objects.update(email_state=EmailState.UNASKED, reminders=True)
    assert mistyped.patch("me/", {"email": ANN}, 400)["field"] == "password"
    clock("2030-03-07 09:30")
    queue_reminders()
    assert "to review" in mailbox.read(TYPO)[-1].subject
    assert len(reset(Api(), mailbox.ask_for_reset(TYPO)).all("answers/")) == 1


def test_an_address_that_would_grow_in_lower_case_is_refused(mailbox, anyone):
    long = "İ" * 200 + "@x.example"
    assert (
        anyone.post("auth/signup/", {"email": long, "password": PASSWORD}, 400)["field"] == "email"
    )
    assert sign_up(ANN).patch("me/", {"email": long}, 400)["field"] == "email"
    anyone.post("auth/reset/", {"email": long}, 202)
    anyone.post("auth/login/", {"email": long, "password": PASSWORD}, 401)


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("london", "Europe/London"),
        (" new york ", "America/New_York"),
        ("utc", "UTC"),
        ("asia/kolkata", "Asia/Kolkata"),
        ("Buenos Aires", "America/Argentina/Buenos_Aires"),
    ],
)
def test_a_time_zone_can_be_named_by_its_city(learner, typed, zone):
    assert learner.patch("me/", {"time_zone": typed})["time_zone"] == zone


@pytest.mark.parametrize("typed", ["Atlantis", "west"])
def test_an_unknown_or_ambiguous_time_zone_is_refused_in_plain_words(learner, typed):
    assert "a large city" in learner.patch("me/", {"time_zone": typed}, 400)["detail"]
