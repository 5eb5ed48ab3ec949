"""The package as users get it: installed somewhere else, and started by its command."""

import shutil
import subprocess
import sys
import sysconfig
from http.client import HTTPConnection

import psutil
import pytest

from benchmarks import rig


def run(*words, cwd=None):
    return subprocess.run(
        list(map(str, words)), cwd=cwd, check=True, stdout=subprocess.PIPE, text=True
    ).stdout


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_gdlab_serves_the_page_from_an_install_outside_the_checkout(source, tmp_path, open_lab):
    project, home = tmp_path / "project", tmp_path / "home"
    shutil.copytree(
        rig.ROOT, project, ignore=shutil.ignore_patterns(".git", ".venv", "node_modules", ".*cache")
    )
    if source == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target=wheel", cwd=project)
        (target,) = project.glob("dist/gradient_descent_lab-*.whl")
    else:
        run("git", "init", "-q", cwd=project)
        run("git", "add", ".", cwd=project)
        run(
            "git",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.com",
            "commit",
            "-qm",
            "Test",
            cwd=project,
        )
        target = f"git+{project.as_uri()}"
    run(sys.executable, "-m", "venv", "--without-pip", home)
    run(sys.executable, "-m", "pip", "--python", home / "bin/python", "install", "-q", "--no-deps", target)
    shutil.rmtree(project)
    (packages,) = home.glob("lib/*/site-packages")
    assert {path.name for path in packages.iterdir() if path.suffix != ".dist-info"} == {"gdcore", "gdview"}
    # Borrow the dependencies. A folder named in a .pth file has its own .pth files, and so the checkout, ignored.
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    with rig.serve([str(home / "bin/gdlab"), "--no-browser", "--port", "{port}"], cwd=tmp_path) as server:
        open_lab(at=server).has(rates="0.005,0.05,1.02")
        listening = [c.laddr.ip for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
        assert listening == ["127.0.0.1"]


def test_the_server_talks_to_nobody_else_and_answers_only_to_local_names(server, open_lab):
    open_lab()
    assert {c.raddr.ip for c in psutil.Process(server.pid).net_connections() if c.raddr} == {"127.0.0.1"}

    def handshake(host):
        connection = HTTPConnection("127.0.0.1", server.port)
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        headers = upgrade | {"Host": host, "Sec-WebSocket-Key": "A" * 22 + "=="}
        connection.request("GET", "/_stcore/stream", headers=headers)
        status = connection.getresponse().status
        connection.close()
        return status

    assert (handshake("localhost"), handshake("elsewhere.test")) == (101, 403)


def test_streamlit_run_works_too(open_lab):
    flags = ["--server.port={port}", "--server.headless=true"]
    command = [sys.executable, "-m", "streamlit", "run", "app.py", *flags]
    with rig.serve(command) as server:
        open_lab("/?data=diabetes&rates=0.005,0.05,1.02&steps=200", at=server).says("step 0 of 200")
