import pytest
from django.test import Client

from api.guest_cookie import GUEST_COOKIE
from tests.support.client import Api, answer_body
from tests.support.content import RIGHT

LOGIN = {"email": "learner@example.com", "password": "a long enough phrase"}
REPORT = {"lesson": "T.1", "message": "A typo"}


@pytest.fixture
def send(asked):
    """Make a call from one browser, which keeps its cookies."""
    browser = Client()

    def send(path, body=None, token=None, method="post", **headers):
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        call = getattr(browser, method)
        return call(f"/api/v1/{path}", body or {}, "application/json", headers=headers)

    return send


@pytest.mark.parametrize("path", ["answers/", "answers/batch/", "tell-us/"])
def test_a_guests_first_work_sets_a_cookie_that_only_restores_their_token(send, asked, path):
    made = send("guests/")
    token = made.json()["token"]
    read = send("lessons/T.1/events/", {"kind": "visit"}, token)
    assert not any(reply.cookies for reply in (made, read, send("guests/restore/", None, token)))
    assert send("guests/restore/").status_code == 204
    answer = answer_body(asked["seven"], RIGHT["seven"])
    body = {"answers/": answer, "answers/batch/": {"answers": [answer]}, "tell-us/": REPORT}[path]
    cookie = send(path, body, token).cookies[GUEST_COOKIE]
    assert (cookie["httponly"], cookie["samesite"]) == (True, "Lax")
    assert send("guests/restore/").json() == made.json()
    assert send("me/", method="delete").status_code == 401
    Api(cookie.value).get("me/", 401)


def test_readers_and_accounts_get_no_guest_cookie(send):
    account = send("auth/signup/", LOGIN).json()["token"]
    for token in (None, account):
        assert not send("tell-us/", REPORT, token).cookies


@pytest.mark.parametrize("way", ["logout", "delete", "signup", "login", "merge"])
def test_the_cookie_ends_with_the_guest(send, learner, anyone, way):
    cookie = send("tell-us/", REPORT, learner.token).cookies[GUEST_COOKIE].value
    account = way in ("login", "merge") and anyone.post("auth/signup/", LOGIN, 201)["token"]
    if way == "delete":
        reply = send("me/", None, learner.token, "delete")
    elif way == "merge":
        reply = send("auth/merge/", {"guest_token": learner.token}, account)
    else:
        reply = send(f"auth/{way}/", LOGIN, learner.token)
    assert reply.cookies[GUEST_COOKIE]["max-age"] == 0
    assert anyone.send("POST", "guests/restore/", Cookie=f"{GUEST_COOKIE}={cookie}").content == b""


def test_logging_in_without_the_guests_token_leaves_the_guest_to_come_back(send, learner, anyone):
    send("tell-us/", REPORT, learner.token)
    anyone.post("auth/signup/", LOGIN, 201)
    account = send("auth/login/", LOGIN).json()["token"]
    assert Api(account).all("tell-us/") == []
    send("auth/logout/", None, account)
    assert send("guests/restore/").json()["token"] == learner.token


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://testserver"}, 200),
        ({"Origin": "http://testserver:8080"}, 403),
        ({"Origin": "https://app.example"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_our_own_pages_can_use_the_cookie(send, learner, settings, headers, status):
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example"]
    send("tell-us/", REPORT, learner.token)
    assert send("guests/restore/", **headers).status_code == status
    assert bool(send("tell-us/", REPORT, learner.token, **headers).cookies) == (status == 200)
