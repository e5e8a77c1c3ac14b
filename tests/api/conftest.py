import json
from functools import cache

import pytest

from tests.api.samples import publish_everything
from tests.support.client import Api
from tests.support.pools import remembering_pools


@pytest.fixture
def everything(publish, anyone):
    """Questions of every kind and shape, by key."""
    with remembering_pools():
        publish_everything(publish)
    return anyone.questions("T.1")


@pytest.fixture
def schema(db):
    return json.loads(_fetch_schema())


@cache
def _fetch_schema():
    return json.dumps(Api().get("schema/"))
