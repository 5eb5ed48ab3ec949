"""Tests of a built image. check-image.sh builds it, and runs these on a network that has only loopback."""

import io
import json
import os
import re
import subprocess
import time
from contextlib import contextmanager, suppress

import openpyxl
import psutil
import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks import rig
from gdview.ui.request import PAGES

CONTAINER = os.environ["GDLAB_CONTAINER"]
IMAGE = json.loads(subprocess.check_output(["buildah", "inspect", CONTAINER]))["Docker"]["config"]
ROOT = subprocess.check_output(["buildah", "mount", CONTAINER], text=True).strip()
HEALTH = IMAGE["Healthcheck"]["Test"][1:]
SITE = "http://lectern.test:8501"

# `buildah run` has no read-only root, and does not make its command process 1. This does both.
CONFINE = """
root=$1 user=$2 folder=$3 watcher=$4; shift 4
mount --bind "$root" "$root"
mount -t tmpfs tmp "$root/tmp"
mount -t proc proc "$root/proc"
mount -t tmpfs dev "$root/dev"
mkdir -m 1777 "$root/dev/shm"
for device in null urandom; do touch "$root/dev/$device"; mount --bind "/dev/$device" "$root/dev/$device"; done
mount -o remount,bind,ro "$root"
printf %s "$watcher" >"$root/tmp/sitecustomize.py"
exec setpriv --no-new-privs --bounding-set=-all,+setuid,+setgid,+sys_chroot \
    chroot --userspec="$user:$user" "$root" env -i --chdir="$folder" HOME="$folder" PYTHONPATH=/tmp "$@"
"""
# Python runs this as it starts. It reports each attempt to reach or look up a host, even one that fails.
WATCHER = """
import sys

def report(event, args):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        print("Reaching", args[1], file=sys.stderr)
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        print("Reaching", args[0], file=sys.stderr)

sys.addaudithook(report)
"""

expect.set_options(timeout=60_000)


def confined(*command, env=()):
    namespaces = ["unshare", "--mount", "--pid", "--fork"]
    arguments = [ROOT, IMAGE["User"], IMAGE["WorkingDir"], WATCHER, *IMAGE["Env"], *env, *command]
    return [*namespaces, "sh", "-euc", CONFINE, "sh", *arguments]


def run(*command, env=()):
    return subprocess.run(confined(*command, env=env), capture_output=True, text=True, check=False)


def stop(pid):
    """Kill what unshare started, since it does not pass signals on."""
    with suppress(psutil.NoSuchProcess):
        for child in psutil.Process(pid).children():
            child.kill()


def reached(log):
    return set(re.findall(r"^Reaching \(?'?([^'\n]*)", log, re.MULTILINE))


@contextmanager
def container():
    """Run the default command, and yield its process. It must raise nothing and reach for no host."""
    with rig.serve(confined(*IMAGE["Cmd"]), port=8501) as server:
        (first,) = psutil.Process(server.pid).children()
        try:
            yield first
        finally:
            stop(server.pid)
        assert "Traceback" not in server.log.read_text()
        assert reached(server.log.read_text()) == set()


@pytest.fixture
def page():
    with sync_playwright() as playwright:
        browser = rig.launch(playwright, "--host-resolver-rules=MAP lectern.test 127.0.0.1")
        page, faults = browser.new_page(reduced_motion="reduce"), []
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("console", lambda line: line.type == "error" and faults.append(line.text))
        page.faults = faults
        yield page


def test_it_runs_as_an_ordinary_user_who_cannot_write_to_its_root():
    assert int(subprocess.check_output(["buildah", "run", CONTAINER, "--", "id", "-u"])) != 0
    assert "Read-only file system" in run("touch", "note").stderr
    assert run("touch", "/tmp/note").returncode == 0


def test_the_health_check_passes_only_while_the_server_answers():
    down = run(*HEALTH)
    assert down.returncode == 1
    assert reached(down.stderr) == {"127.0.0.1"}  # so the watcher does see attempts
    with container() as first:
        assert run(*HEALTH).returncode == 0
        assert run(*HEALTH, env=["STREAMLIT_SERVER_BASE_URL_PATH=elsewhere"]).returncode == 1
        listening = [tuple(c.laddr) for c in first.net_connections() if c.status == "LISTEN"]
        assert listening == [("0.0.0.0", 8501)]
        assert list(IMAGE["ExposedPorts"]) == ["8501/tcp"]


def test_the_health_check_follows_the_server_to_another_port_and_sub_path():
    env = ["STREAMLIT_SERVER_PORT=9000", "STREAMLIT_SERVER_BASE_URL_PATH=/lab/"]
    with subprocess.Popen(confined(*IMAGE["Cmd"], env=env)) as process:
        try:
            deadline = time.monotonic() + 120
            while run(*HEALTH, env=env).returncode:
                assert process.poll() is None
                assert time.monotonic() < deadline
                time.sleep(1)
        finally:
            stop(process.pid)


def test_every_page_loads_by_the_machines_name(page):
    titles = {name: entry.title for name, entry in PAGES.items()}
    titles |= {"rates": "Gradient Descent Lab", "start": "Five houses and a line"}
    with container():
        for index, (name, title) in enumerate(titles.items()):
            page.goto(f"{SITE}/{name if index else ''}")
            expect(page.get_by_role("heading", level=1).first).to_have_text(title)
            expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
            expect(page.get_by_test_id("stException")).to_have_count(0)
            page.wait_for_selector(f"{rig.PLAYER}[data-step]")
        assert page.faults == []


def test_it_takes_a_text_file_and_a_workbook(page):
    # Over a megabyte, which is when the server spools an upload to a temporary file.
    text = "hours,marks\n" + "".join(f"{row},{2 * row + row % 7}\n" for row in range(150_000))
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in (["area", "price"], [2, 3], [3, 5], [7, 6]):
        book.active.append(row)
    book.save(file)
    with container():
        page.goto(f"{SITE}/line")
        page.get_by_role("button", name="Use your own data…").click()
        for name, content, rows in (("a.csv", text.encode(), "150,000"), ("b.xlsx", file.getvalue(), "3")):
            upload = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
            page.locator("input[type=file]").first.set_input_files(upload)
            expect(page.get_by_text(f"{rows} rows used").first).to_be_visible()
        page.get_by_role("button", name="Fit this data").click()
        expect(page.locator(rig.PLAYER)).to_contain_text("area")
        assert page.faults == []


def test_it_stops_promptly_on_sigterm_with_a_visitor_connected(page):
    with container() as first:
        page.goto(SITE)
        page.wait_for_selector(f'{rig.PLAYER}[data-rates="0.005,0.05,1.02"]')
        asked = time.monotonic()
        first.terminate()
        first.wait(5)  # Docker kills after ten
        print(f"Stopped in {time.monotonic() - asked:.1f} s")
