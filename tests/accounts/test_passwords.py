import re

import pytest

from accounts.mailing.tasks import send_letters
from tests.support.client import Api

LOGIN = {"email": "learner@example.com", "password": "a long enough phrase"}
NEW = "another long phrase"


@pytest.fixture
def devices(anyone, mailbox):
    first = anyone.send("POST", "auth/signup/", LOGIN, **{"User-Agent": "A phone"}).json()
    Api(first["token"]).post("auth/confirm/", {"code": mailbox.code(LOGIN["email"], "confirm")})
    return Api(first["token"]), Api(anyone.post("auth/login/", LOGIN)["token"])


@pytest.fixture
def ask_for_code(anyone, mailoutbox):
    def ask():
        anyone.post("auth/reset/", {"email": LOGIN["email"].upper()}, 202)
        send_letters()
        return re.search(r"/reset/#(\S+)", mailoutbox[-1].body)[1]

    return ask


def test_devices_are_listed_and_one_can_be_logged_out(devices, learner):
    phone, laptop = devices
    listed = laptop.all("me/tokens/")
    assert [(item["device"], item["current"]) for item in listed] == [
        ("", True),
        ("A phone", False),
    ]
    learner.call("DELETE", f"me/tokens/{listed[1]['id']}/", None, 404)
    laptop.call("DELETE", f"me/tokens/{listed[1]['id']}/", None, 204)
    phone.get("me/", 401)


def test_changing_the_password_logs_the_other_devices_out(devices, anyone):
    phone, laptop = devices
    laptop.post("auth/password/", {"current_password": "wrong", "password": NEW}, 400)
    assert phone.get("me/")
    laptop.post("auth/password/", {"current_password": LOGIN["password"], "password": NEW}, 204)
    phone.get("me/", 401)
    assert laptop.get("me/")
    assert anyone.post("auth/login/", LOGIN | {"password": NEW})


def test_a_reset_link_works_once_and_logs_every_device_out(devices, anyone, ask_for_code):
    body = {"code": ask_for_code(), "password": NEW}
    assert (
        anyone.post("auth/reset/confirm/", body | {"password": "short"}, 400)["field"] == "password"
    )
    assert (
        Api(anyone.post("auth/reset/confirm/", body)["token"]).get("me/")["email"] == LOGIN["email"]
    )
    assert anyone.post("auth/reset/confirm/", body, 400)["code"] == "bad_code"
    for device in devices:
        device.get("me/", 401)


def test_a_reset_link_expires(devices, anyone, ask_for_code, clock):
    code = ask_for_code()
    clock("2030-03-01 14:01")
    anyone.post("auth/reset/confirm/", {"code": code, "password": NEW}, 400)


def test_a_reset_does_not_reveal_who_has_an_account(devices, anyone, mailoutbox):
    mailoutbox.clear()
    replies = [
        anyone.send("POST", "auth/reset/", {"email": email})
        for email in (LOGIN["email"], "x@example.com")
    ]
    assert {(reply.status_code, reply.content) for reply in replies} == {(202, b"")}
    send_letters()
    assert [letter.to for letter in mailoutbox] == [[LOGIN["email"]]]
