import pytest

from tests.review.placement.steps import write_chain


@pytest.fixture
def chain(publish):
    """T.1 to T.8, each needing the one before."""
    publish(*write_chain(8))
