"""Requests that arrive together."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection

from accounts.models import Learner
from tests.accounts.people import NEW_PASSWORD, PASSWORD, log_in, sign_up
from tests.support.client import Api

pytestmark = pytest.mark.django_db(transaction=True)


def send_together(callers, method, path, body):
    start = threading.Barrier(len(callers))

    def send(caller):
        start.wait()
        try:
            return caller.send(method, path, body).status_code
        finally:
            connection.close()

    with ThreadPoolExecutor(len(callers)) as pool:
        return sorted(pool.map(send, callers))


def test_the_last_two_superusers_cannot_both_go():
    emails = ["ann@example.com", "bob@example.com"]
    callers = [log_in(Learner.objects.create_superuser(one, PASSWORD).email) for one in emails]
    assert send_together(callers, "DELETE", "me/", {"password": PASSWORD}) == [204, 409]


def test_a_link_that_claims_an_address_works_once(mailbox):
    sign_up("ann@example.com")
    body = {"code": mailbox.ask_for_reset("ann@example.com"), "password": NEW_PASSWORD}
    assert send_together([Api()] * 4, "POST", "auth/reset/confirm/", body) == [200, 400, 400, 400]
    assert Learner.objects.count() == 2
