import pytest
from streamlit import net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from gdview.hosts.streamlit import server


def test_an_unknown_origin_is_refused_without_asking_anyone_outside(monkeypatch):
    for name in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, name, lambda: pytest.fail("it looked up an address"))
    server.forbid_look_ups()
    assert not is_url_from_allowed_origins("http://elsewhere.test")
