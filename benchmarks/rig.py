"""A server on a free loopback port, and a Chromium to point at it. The browser tests use these too."""

import gzip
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
from functools import cache, partial
from http.client import HTTPConnection
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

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


class StaticHost(SimpleHTTPRequestHandler):
    """As GitHub Pages serves: text and WebAssembly gzipped, ten minutes of caching, and no special headers."""

    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_GET(self) -> None:
        path = Path(self.translate_path(self.path))
        if path.suffix not in {".js", ".mjs", ".css", ".json", ".wasm"} or not path.is_file():
            super().do_GET()
            return
        self.send_response(200)
        self.send_header("Content-Type", self.guess_type(path))
        self.send_header("Content-Encoding", "gzip")
        self.send_header("Content-Length", str(len(_gzipped(path))))
        self.end_headers()
        self.wfile.write(_gzipped(path))

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "max-age=600")
        super().end_headers()

    def log_message(self, *_: object) -> None:
        pass


@cache
def _gzipped(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), 6)


@contextmanager
def host(folder: Path) -> Iterator[Server]:
    """Serve static files on a free loopback port."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(StaticHost, directory=folder)) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield Server(server.server_port, os.getpid(), Path(os.devnull))
        finally:
            server.shutdown()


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
