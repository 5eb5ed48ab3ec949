"""A server on a free loopback port, and a Chromium to point at it. The browser tests use these too."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path

from playwright.sync_api import Browser, Playwright

ROOT = Path(__file__).parents[1]
GDLAB = [sys.executable, "-m", "gdview.cli", "--no-browser", "--port", "{port}"]
PLAYER = '[data-testid="player"]'


@dataclass(frozen=True)
class Server:
    port: int
    pid: int
    log: Path

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port}"


@contextmanager
def serve(
    command: Sequence[str] = GDLAB,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    port: int = 0,
    health: str = "/_stcore/health",
) -> Iterator[Server]:
    """Run a server's command, with a free port in place of {port}, until the block ends."""
    with socket.create_server(("127.0.0.1", port)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as output:
        words = [word.replace("{port}", str(port)) for word in command]
        process = subprocess.Popen(
            words, cwd=cwd, env={**os.environ, **(env or {})}, stdout=output, stderr=output
        )
        try:
            deadline = time.monotonic() + 120
            while not _healthy(port, health):
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}")
                time.sleep(0.1)
            yield Server(port, process.pid, log)
        finally:
            process.terminate()
            process.wait(30)


def _healthy(port: int, path: str) -> bool:
    connection = HTTPConnection("127.0.0.1", port, timeout=5)
    with suppress(OSError):
        try:
            connection.request("GET", path)
            return connection.getresponse().status == 200
        finally:
            connection.close()
    return False


def installed_chromium() -> str | None:
    """The CHROMIUM variable, or one on PATH. None leaves Playwright to use its own."""
    found = map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))
    return os.environ.get("CHROMIUM") or next(filter(None, found), None)


def launch(playwright: Playwright, *flags: str) -> Browser:
    return playwright.chromium.launch(executable_path=installed_chromium(), args=flags)


def get_chromium() -> None:
    """Install a browser if there is none: the system's package where we may, or else Playwright's."""
    if installed_chromium():
        return
    if shutil.which("apt-get") and os.geteuid() == 0:
        subprocess.run(["apt-get", "update", "-qq"], check=True)
        if subprocess.run(["apt-cache", "show", "chromium"], capture_output=True, check=False).stdout:
            subprocess.run(["apt-get", "install", "-y", "-qq", "chromium"], check=True)
            return
    subprocess.run([sys.executable, "-m", "playwright", "install", "chromium"], check=True)


if __name__ == "__main__":
    get_chromium()
