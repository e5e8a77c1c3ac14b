import pytest
from django.test import Client

from accounts import limits
from accounts.models import KnownAddress, Learner
from accounts.services import issue_token
from tests.accounts.people import PASSWORD

EMAIL, HOME, SCHOOL, CAFE = "ann@example.com", "192.0.2.1", "192.0.2.2", "192.0.2.3"


@pytest.fixture(autouse=True)
def account(settings, db):
    settings.RATE_LIMIT_FACTOR = 1
    limits.get_counters.cache_clear()
    yield Learner.objects.create_superuser(EMAIL, PASSWORD)
    limits.get_counters.cache_clear()


def log_in_by_api(device, address, password=PASSWORD, **headers):
    body = {"email": EMAIL, "password": password}
    reply = device.post(
        "/api/v1/auth/login/", body, "application/json", REMOTE_ADDR=address, headers=headers
    )
    return {200: "in", 401: "wrong", 429: "slowed"}[reply.status_code]


def log_in_to_admin(device, address, password=PASSWORD):
    form = {"username": EMAIL, "password": password}
    reply = device.post("/admin/login/", form, REMOTE_ADDR=address)
    if reply.status_code == 302:
        device.post("/admin/logout/")
        return "in"
    return "slowed" if "too many" in reply.text else "wrong"


def guess(addresses):
    """Return how many guesses were tried."""
    device = Client()
    return [log_in_by_api(device, address, "a guess") for address in addresses].count("wrong")


@pytest.mark.parametrize("log_in", [log_in_by_api, log_in_to_admin])
def test_guesses_from_everywhere_leave_the_owners_device_and_address_open(log_in):
    laptop = Client()
    assert log_in(laptop, HOME) == "in"
    assert log_in(Client(), CAFE, "a guess") == "wrong"
    assert guess(f"198.51.100.{number}" for number in range(40)) == 29
    assert log_in(Client(), CAFE) == "slowed"
    assert (log_in(laptop, CAFE), log_in(Client(), HOME)) == ("in", "in")


def test_one_guesser_leaves_room_for_the_owner_on_a_new_device():
    assert guess([CAFE] * 40) == 20
    assert log_in_by_api(Client(), HOME) == "in"


def test_a_guesser_beside_the_owner_is_slowed_and_locks_nobody_out(clock):
    laptop = Client()
    log_in_by_api(laptop, SCHOOL)
    assert guess([SCHOOL] * 40) == 31
    assert log_in_by_api(laptop, SCHOOL) == "in"
    clock("2030-03-01 12:00:30")
    assert log_in_by_api(Client(), SCHOOL) == "in"
    assert guess([SCHOOL] * 3) == 1


def test_another_accounts_device_or_a_made_up_one_is_a_stranger():
    device = Client()
    other = {"email": "bob@example.com", "password": PASSWORD}
    device.post("/api/v1/auth/signup/", other, "application/json")
    guess([CAFE] * 20)
    assert log_in_by_api(device, CAFE) == "slowed"
    device.cookies["slopewise_device"] = "a.b"
    assert log_in_by_api(device, CAFE) == "slowed"


def test_a_token_marks_a_device_and_its_address_as_used(account, clock):
    header = {"Authorization": f"Bearer {issue_token(account)}"}
    clock("2030-03-02 12:00")
    Client().get("/api/v1/me/", headers=header, REMOTE_ADDR=HOME)
    guess([CAFE, SCHOOL] * 20)
    assert (log_in_by_api(Client(), HOME), log_in_by_api(Client(), CAFE, **header)) == ("in", "in")


def test_a_stolen_token_gives_no_more_guesses(account):
    device = Client(headers={"Authorization": f"Bearer {issue_token(account)}"})
    body = {"password": "a guess"}
    replies = [device.delete("/api/v1/me/", body, "application/json") for _ in range(45)]
    assert [reply.status_code for reply in replies] == [400] * 40 + [429] * 5


def test_right_passwords_use_up_no_guesses_but_are_bounded_too():
    device = Client()
    results = [log_in_by_api(device, f"198.51.100.{number}") for number in range(61)]
    assert results == ["in"] * 60 + ["slowed"]
    assert KnownAddress.objects.count() == 20


def test_an_admins_open_session_gives_no_more_guesses(account, client):
    guess(["127.0.0.1"] * 19)
    client.force_login(account)
    form = {"old_password": "a guess", "new_password1": PASSWORD, "new_password2": PASSWORD}
    pages = [client.post("/admin/password_change/", form, follow=True).text for _ in range(2)]
    assert ["too many" in page for page in pages] == [False, True]


def test_logging_in_again_and_again_keeps_a_bounded_number_of_tokens(account, monkeypatch):
    monkeypatch.setattr("accounts.services.TOKENS_PER_ACCOUNT", 2)
    for name in "abc":
        log_in_by_api(Client(), HOME, **{"User-Agent": name})
    assert sorted(account.tokens.values_list("device", flat=True)) == ["b", "c"]
