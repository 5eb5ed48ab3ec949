"""What the site is built from, by name and exact version. npm and pip fetch each once, into a cache."""

import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from gdcore import InputError

NPM = {
    "pyodide": "314.0.8",
    "katex": "0.19.9",
    "marked": "18.4.5",
    "@fontsource-variable/source-sans-3": "5.3.2",
}
#: The Python of that Pyodide.
PLATFORM = ["--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14"]
WHEELS = {
    "annotated-types": "0.9.0",
    "cachetools": "8.0.5",
    "chardet": "7.8.0",
    "mpmath": "1.3.0",
    "numpy": "2.6.0",
    "pydantic": "2.14.4",
    "pydantic-core": "2.50.5",
    "python-calamine": "0.12.0",
    "python-dateutil": "4.0.0",
    "sympy": "1.14.0",
    "typing-extensions": "4.16.0",
    "typing-inspection": "0.4.5",
}


def program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise InputError(
            f"Building the site needs {name}. Install Node.js 20 or later, which comes with npm."
        )
    return path


def npm_package(name: str) -> Path:
    """The folder of its files."""
    wanted = f"{name}@{NPM[name]}"
    archive = _cached(wanted, [program("npm"), "pack", "--silent", "--ignore-scripts", wanted])
    if not (folder := archive.with_name("package")).is_dir():
        with tarfile.open(archive) as packed, TemporaryDirectory(dir=archive.parent) as scratch:
            packed.extractall(scratch, filter="data")
            Path(scratch, "package").rename(folder)
    return folder


def wheel(name: str) -> Path:
    wanted = f"{name}=={WHEELS[name]}"
    options = ["--quiet", "--no-deps", "--only-binary=:all:", *PLATFORM]
    return _cached(wanted, [sys.executable, "-m", "pip", "download", *options, wanted])


def run(command: list[str], failure: str, folder: Path | str) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        raise InputError(f"{failure}\n{done.stderr.strip()[-2000:]}")


def _cached(wanted: str, command: list[str]) -> Path:
    """The one file that the command fetches. It enters the cache only once it is whole."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "gdlab")
    folder = cache / wanted.replace("/", "-")
    if not folder.is_dir():
        cache.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache) as scratch:
            (arriving := Path(scratch, "arriving")).mkdir()
            run(command, f"{wanted} could not be fetched. The first build needs a network.", arriving)
            arriving.rename(folder)
    return next(path for path in folder.iterdir() if path.is_file())
