import pytest

from accounts.models import Learner
from tests.accounts.people import PASSWORD, Mailbox


@pytest.fixture
def mailbox(db, mailoutbox):
    return Mailbox(mailoutbox)


@pytest.fixture
def boss(client, db):
    """The site's only superuser, whose session `client` has."""
    account = Learner.objects.create_superuser("boss@example.com", PASSWORD)
    client.force_login(account)
    return account
