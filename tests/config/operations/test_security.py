import json
import logging
from concurrent.futures import ThreadPoolExecutor
from ipaddress import ip_network
from itertools import cycle

import pytest
import requests
from django.core.management import call_command
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from accounts import limits
from accounts.addresses import find_client_address
from accounts.mailing.models import Letter
from accounts.mailing.sending import send_waiting
from accounts.models import Learner
from common.refusal import Refusal
from config.logs import JSONFormatter
from tests.support.client import Api
from tests.support.needs import need_variable

LOGIN = {"email": "learner@example.com", "password": "a long enough phrase"}


@pytest.fixture
def limited(settings, db):
    """Rate limits as a real site has them, or times a factor."""

    def limit(factor=1):
        settings.RATE_LIMIT_FACTOR = factor
        limits.get_counters.cache_clear()

    yield limit
    limits.get_counters.cache_clear()


@pytest.fixture
def post(client):
    """Return a call's status. One client for them all is much quicker."""
    return lambda path, body: client.post(f"/api/v1/{path}", body, "application/json").status_code


def test_a_class_of_300_behind_one_address_can_all_join_and_log_in(limited, post):
    limited()
    for number in range(300):
        login = LOGIN | {"email": f"pupil{number}@example.com"}
        assert post("guests/", {}) == 201
        assert post("auth/signup/", login) == 201
        assert post("auth/login/", login) == 200


def test_a_class_of_300_can_all_reset_a_password_even_if_each_first_picks_a_weak_one(limited, post):
    limited()
    for number in range(300):
        assert post("auth/reset/", {"email": f"pupil{number}@example.com"}) == 202
        for password in ("short", LOGIN["password"]):
            assert post("auth/reset/confirm/", {"code": "0", "password": password}) == 400


def test_a_reset_does_the_same_work_with_an_account_and_without(anyone, mailoutbox):
    def list_statements(email):
        with CaptureQueriesContext(connection) as queries:
            anyone.post("auth/reset/", {"email": email}, 202)
        return [query["sql"][:50] for query in queries]

    anyone.post("auth/signup/", LOGIN, 201)
    Letter.objects.all().delete()
    assert list_statements(LOGIN["email"]) == list_statements("stranger@example.com")
    send_waiting()
    assert [letter.to for letter in mailoutbox] == [[LOGIN["email"]]]
    assert not Letter.objects.filter(to="stranger@example.com").exists()


@pytest.mark.parametrize("way", ["own page", "admin's page", "switched off", "command"])
def test_a_password_that_is_set_outside_the_api_logs_every_device_out(
    anyone, client, monkeypatch, way
):
    account = Learner.objects.create_superuser(**LOGIN)
    device, bystander = Api(anyone.post("auth/login/", LOGIN)["token"]), Api.guest()
    Learner.objects.create_superuser("second@example.com", LOGIN["password"])
    client.force_login(account)
    new, page = "another long phrase", f"/admin/accounts/learner/{account.pk}/password/"
    assert device.get("me/")
    if way == "own page":
        form = {"old_password": LOGIN["password"], "new_password1": new, "new_password2": new}
        client.post("/admin/password_change/", form)
    elif way == "admin's page":
        client.post(page, {"usable_password": "true", "password1": new, "password2": new})
    elif way == "switched off":
        client.post(page, {"usable_password": "false", "unset-password": ""})
    else:
        monkeypatch.setattr("getpass.getpass", lambda prompt: new)
        call_command("changepassword", account.email)
    device.get("me/", 401)
    assert bystander.get("me/")


def test_hashing_a_password_again_at_log_in_logs_nobody_out(anyone, settings):
    device = Api(anyone.post("auth/signup/", LOGIN, 201)["token"])
    stronger = "django.contrib.auth.hashers.ScryptPasswordHasher"
    settings.PASSWORD_HASHERS = [stronger, *settings.PASSWORD_HASHERS]
    anyone.post("auth/login/", LOGIN)
    assert Learner.objects.get().password.startswith("scrypt")
    assert device.get("me/")


def test_guessing_at_one_account_is_stopped_in_the_api_and_the_admin(limited, anyone, client):
    limited()
    for _ in range(20):
        anyone.post("auth/login/", LOGIN, 401)
    reply = anyone.send("POST", "auth/login/", LOGIN | {"email": LOGIN["email"].upper()})
    assert (reply.status_code, reply.json()["code"]) == (429, "throttled")
    assert 0 < int(reply["Retry-After"]) <= 600
    form = {"username": LOGIN["email"], "password": "a guess"}
    assert "too many requests" in client.post("/admin/login/", form).text


def test_processes_share_one_atomic_count_through_redis(limited, settings, monkeypatch, tmp_path):
    limited()
    url = need_variable("TEST_REDIS_URL", "a Redis server")
    processes = [limits._Counters(url) for _ in range(8)]
    monkeypatch.setattr(limits, "get_counters", cycle(processes).__next__)

    def is_allowed(_):
        try:
            limits.count(limits.Rate("tries", 20, 600), f"{tmp_path}{id(processes)}")
        except Refusal:
            return False
        return True

    with ThreadPoolExecutor(8) as pool:
        assert sum(pool.map(is_allowed, range(64))) == 20
    monkeypatch.undo()


@pytest.mark.parametrize(("proxies", "second_status"), [([], 429), (["127.0.0.0/8"], 201)])
def test_a_forwarded_address_is_believed_only_from_our_proxy(
    limited, settings, anyone, proxies, second_status
):
    def join(forwarded):
        return anyone.send("POST", "guests/", **{"X-Forwarded-For": forwarded}).status_code

    limited(1e-9)
    settings.TRUSTED_PROXIES = list(map(ip_network, proxies))
    assert [join("192.0.2.1"), join("192.0.2.2")] == [201, second_status]
    # A client can put anything in front of what the proxy adds.
    assert join("192.0.2.99, 192.0.2.1") == 429


@pytest.mark.parametrize(
    ("peer", "forwarded", "counted_as"),
    [
        ("10.0.0.1", "192.0.2.1:50123", "192.0.2.1"),
        ("10.0.0.1", "[2001:db8::7]:50123", "2001:db8::/64"),
        ("10.0.0.1", "192.0.2.1, 10.0.0.2:443", "192.0.2.1"),
        ("::ffff:10.0.0.1", "192.0.2.1", "192.0.2.1"),
        ("::ffff:192.0.2.9", "192.0.2.1", "192.0.2.9"),
        ("10.0.0.1", "", "10.0.0.1"),
        ("10.0.0.1", "192.0.2.1, unknown", "unknown"),
    ],
)
def test_one_client_has_one_count_however_its_address_is_written(
    rf, settings, peer, forwarded, counted_as
):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/8")]
    request = rf.get("/", REMOTE_ADDR=peer, headers={"X-Forwarded-For": forwarded})
    assert find_client_address(request) == counted_as


def test_cors_is_an_allow_list(settings, anyone):
    def allowed(origin):
        return anyone.send("GET", "courses/", Origin=origin).get("Access-Control-Allow-Origin")

    assert allowed("https://app.example") is None
    settings.CORS_ALLOWED_ORIGINS = ["https://app.example"]
    assert (allowed("https://app.example"), allowed("https://other.example")) == (
        "https://app.example",
        None,
    )


def test_behind_https_the_deployment_check_is_clean_and_only_the_proxy_is_believed(site):
    site.environment |= {"SITE_URL": "https://learn.example.org", "LOG_REQUESTS": "1"}
    assert site.run("check", "--deploy", "--fail-level", "WARNING").returncode == 0
    headers = {"Host": "learn.example.org", "X-Forwarded-Proto": "https"}
    for proxies, status in (("", 301), ("127.0.0.1", 200)):
        site.environment["TRUSTED_PROXIES"] = proxies
        server = site.serve()
        url = f"{site.url}/api/v1/search/?q=private"
        assert requests.get(url, headers=headers, allow_redirects=False).status_code == status
        assert requests.get(f"{site.url}/readyz", allow_redirects=False).status_code == 200
    entry = json.loads(server.log.read_text().splitlines()[-1])
    assert (entry["route"], entry["status_code"]) == ("api/v1/search/", 200)
    assert "private" not in server.log.read_text()


def test_a_crash_is_logged_without_the_token_or_the_answer(learner, asked, monkeypatch, caplog):
    def crash(learner, submission, *rest, **options):
        raise ValueError(submission.response)

    monkeypatch.setattr("api.answers.submit_answer", crash)
    body = {"id": "0" * 32, "question": 1, "variant": "v", "response": {"value": "my-own-words"}}
    with caplog.at_level(logging.ERROR):
        reply = Client(raise_request_exception=False).post(
            "/api/v1/answers/",
            body,
            "application/json",
            headers={"Authorization": f"Bearer {learner.token}"},
        )
    assert (reply.status_code, reply.json()["code"]) == (500, "server_error")
    (line,) = map(JSONFormatter().format, caplog.records)
    assert json.loads(line)["error"] == "ValueError"
    assert "my-own-words" not in line
    assert learner.token not in line
