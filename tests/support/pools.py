"""Drawing a question's variants is most of the cost of an import, and always gives the same."""

import json
from contextlib import contextmanager
from unittest import mock

from authoring import staging
from quizzes.grading.pools import draw_pool

_pools = {}


@contextmanager
def remembering_pools():
    """For fixtures that import the same questions for many tests. Not for tests of drawing."""
    with mock.patch.object(staging, "draw_pool", draw_pool_once):
        yield


def draw_pool_once(kind, seed):
    name = (type(kind), json.dumps(kind.stored), seed)
    if name not in _pools:
        _pools[name] = draw_pool(kind, seed)
    return _pools[name]
