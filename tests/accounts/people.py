"""What people do with an account and with their mail."""

import re

from accounts.mailing.tasks import send_letters
from tests.support.client import Api

PASSWORD, NEW_PASSWORD = "a long enough phrase", "another long phrase"


class Mailbox:
    def __init__(self, sent):
        self._sent = sent

    def read(self, address):
        send_letters()
        return [letter for letter in self._sent if letter.to == [address]]

    def code(self, address, page):
        """Return the code of the latest link to a page."""
        text = "".join(letter.body for letter in self.read(address))
        return re.findall(rf"/{page}/#(\S+)", text)[-1]

    def ask_for_reset(self, address):
        Api().post("auth/reset/", {"email": address}, 202)
        return self.code(address, "reset")


def sign_up(email, confirm_from=None):
    account = Api(Api().post("auth/signup/", {"email": email, "password": PASSWORD}, 201)["token"])
    if confirm_from:
        account.post("auth/confirm/", {"code": confirm_from.code(email, "confirm")})
    return account


def log_in(email, password=PASSWORD):
    return Api(Api().post("auth/login/", {"email": email, "password": password})["token"])
