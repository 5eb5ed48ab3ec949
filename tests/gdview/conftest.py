from urllib.parse import parse_qsl

import pytest


@pytest.fixture
def link():
    """Settings from a query that must have nothing wrong with it."""

    def link(kind, query="", **more):
        settings, complaints = kind.from_link(dict(parse_qsl(query)) | more)
        assert complaints == []
        return settings

    return link
