"""deploy/nginx.conf in a real nginx, in front of two servers. Only its addresses and paths are changed."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from collections import Counter
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from uuid import uuid4

import psutil
import pytest
from playwright.sync_api import expect

from benchmarks import rig

SECRET = "private-table"
LONG_QUERY = f"?table={SECRET}".ljust(8 * 1024 + 1, "7")


def until(found):
    deadline = time.monotonic() + 20
    while not (result := found()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return result


class Proxy:
    def __init__(self, folder):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.url = f"http://localhost:{self.port}"
        self.log = folder / "log"  # both of nginx's logs

    def get(self, path, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=20)) as connection:
            connection.request("GET", path, headers=headers)
            response = connection.getresponse()
            response.read()
            return response

    def new_cookie(self):
        return self.get("/lab/").headers["Set-Cookie"].split(";")[0]

    def replica(self, **headers):
        """The port of the replica that answers a request with these headers, from the access log."""
        path = f"/lab/{uuid4().hex}"
        assert self.get(path, **headers).status == 200
        return int(until(lambda: re.search(rf'{path} .*:(\d+)" "', self.log.read_text()))[1])


@pytest.fixture(scope="module")
def nginx():
    places = [str(Path(sys.executable).parent), os.environ["PATH"], "/usr/sbin"]
    return shutil.which("nginx", path=os.pathsep.join(places)) or pytest.fail(
        "These tests need nginx. On Debian and Ubuntu `make test-browser` gets it; "
        "elsewhere install it (brew install nginx, dnf install nginx).",
        pytrace=False,
    )


@pytest.fixture(scope="module")
def second_server():
    with rig.serve() as running:
        yield running
        assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="module")
def proxy(nginx, server, second_server, tmp_path_factory):
    folder = tmp_path_factory.mktemp("nginx")
    proxy = Proxy(folder)
    config = (rig.ROOT / "deploy/nginx.conf").read_text()
    for old, new in {
        "/tmp/": f"{folder}/",
        "/dev/stdout": str(proxy.log),
        "listen 8080": f"listen 127.0.0.1:{proxy.port}",
        "lab1:8501": f"127.0.0.1:{server.port}",
        "lab2:8501": f"127.0.0.1:{second_server.port}",
    }.items():
        assert old in config
        config = config.replace(old, new)
    (folder / "nginx.conf").write_text(config)
    with proxy.log.open("a") as log:
        process = subprocess.Popen([nginx, "-c", folder / "nginx.conf", "-g", "daemon off;"], stderr=log)
    try:
        until(lambda: (folder / "nginx.pid").exists() or process.poll() is not None)
        assert process.poll() is None, proxy.log.read_text()
        yield proxy
    finally:
        process.terminate()
        process.wait(30)


def test_a_class_behind_one_address_is_spread_and_each_visitor_stays_put(proxy, server, second_server):
    seats = {cookie: proxy.replica(Cookie=cookie) for cookie in (proxy.new_cookie() for _ in range(100))}
    taken = Counter(seats.values())
    assert min(taken[server.port], taken[second_server.port]) >= 15
    for cookie, port in list(seats.items())[:20]:
        assert proxy.replica(Cookie=cookie) == port
        assert "Set-Cookie" not in proxy.get("/lab/", Cookie=cookie).headers


def test_a_browser_that_withholds_the_cookie_stays_put_too(proxy):
    assert len({proxy.replica() for _ in range(20)}) == 1


@pytest.mark.parametrize(("path", "goal"), [("/", "/lab/"), ("/lab", "/lab/"), ("/lab/line/", "/lab/line")])
def test_a_long_link_is_redirected_whole_and_never_logged(proxy, path, goal):
    assert proxy.get(path + LONG_QUERY).headers["Location"] == goal + LONG_QUERY
    assert proxy.get(goal + LONG_QUERY, Referer=proxy.url + goal + LONG_QUERY).status == 200
    proxy.replica()  # by when the lines above are written
    assert f"GET {goal} 200" in proxy.log.read_text()
    assert SECRET not in proxy.log.read_text()


def test_a_deep_link_takes_uploads_and_gives_downloads_under_the_sub_path(proxy, open_lab, tmp_path):
    lab = open_lab("/lab/line?steps=40", at=proxy)
    lab.says("step 0 of 40")
    lab.press("Use your own data…")
    chooser = lab.page.locator("input[type=file]").first
    # The largest file allowed. That the reader refuses a picture shows that it arrived.
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\r\n\x1a\n".ljust(50_000_000, b"\0"))
    chooser.set_input_files(tmp_path / "photo.png")
    lab.says("The lesson keeps the data that it had.")
    (tmp_path / "marks.csv").write_text("hours,marks\n1,3\n2,5\n4,9\n")
    chooser.set_input_files(tmp_path / "marks.csv")
    lab.says("3 rows used")
    lab.press("Fit this data")
    expect(lab.player).to_contain_text("hours")
    with lab.page.expect_download() as download:
        lab.press("This script, with its data")
    assert "4.0 9.0" in download.value.path().read_text()
    lab.go("Scaling")
    assert lab.page.url.startswith(f"{proxy.url}/lab/scaling")


# Last, because it stops the second server.
def test_the_first_page_keeps_its_settings_when_its_replica_stops(proxy, open_lab, server, second_server):
    cookie = until(lambda: proxy.replica(Cookie=(new := proxy.new_cookie())) == second_server.port and new)
    name, value = cookie.split("=")
    jar = {"cookies": [{"name": name, "value": value, "domain": "localhost", "path": "/lab/"}]}
    lab = open_lab("/lab/", at=proxy, storage_state=jar)
    lab.type("Rate B", "0.25")
    lab.links("rates", "0.005,0.25,1.02")

    stopping = psutil.Process(second_server.pid)
    stopping.terminate()
    until(lambda: stopping.status() == psutil.STATUS_ZOMBIE)
    until(lambda: re.search(rf'/stream 101 .*:{second_server.port}"', proxy.log.read_text()))
    lab.page.reload()
    lab.ready().has(rates="0.005,0.25,1.02")
    lab.type("Rate A", "0.01")
    lab.links("rates", "0.01,0.25,1.02")
    assert proxy.replica(Cookie=cookie) == server.port
    # The failed attempt is in the access log, and the error log's quotation of the request is not.
    assert '"502, ' in proxy.log.read_text()
    assert "request:" not in proxy.log.read_text()
    assert "?" not in proxy.log.read_text()
