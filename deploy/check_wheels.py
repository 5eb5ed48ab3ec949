"""Check that requirements.txt installs from wheels alone, on every Python and system that the README names."""

import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = ["3.11", "3.12", "3.13", "3.14", "3.15"]
#: Each system's `sys.platform`, and the wheels that it can install.
SYSTEMS = {
    "Linux": ("linux", [f"manylinux{glibc}_x86_64" for glibc in ("2014", "_2_24", "_2_27", "_2_28")]),
    "Windows": ("win32", ["win_amd64"]),
    "macOS": ("darwin", ["macosx_14_0_arm64"]),
}


def has_wheels(python: str, system: str) -> bool:
    platform, tags = SYSTEMS[system]
    lines = (Path(__file__).parents[1] / "requirements.txt").read_text().splitlines()
    # pip judges a marker by the machine that it runs on, so they are judged here.
    target = {"sys_platform": platform, "python_version": python}
    listed = [Requirement(line) for line in lines if not line.startswith("#")]
    wanted = [f"{r.name}{r.specifier}" for r in listed if not r.marker or r.marker.evaluate(target)]
    with tempfile.TemporaryDirectory() as folder:
        options = [
            "--quiet",
            "--no-deps",
            "--only-binary=:all:",
            f"--python-version={python}",
            f"--dest={folder}",
        ]
        options += [f"--platform={tag}" for tag in tags]
        done = subprocess.run(
            [sys.executable, "-m", "pip", "download", *options, *wanted], capture_output=True, text=True
        )
    print(
        f"Python {python} on {system}: {done.stderr if done.returncode else 'every wheel found'}", flush=True
    )
    return not done.returncode


if __name__ == "__main__":
    with ThreadPoolExecutor(3) as pool:
        found = list(pool.map(lambda target: has_wheels(*target), product(PYTHONS, SYSTEMS)))
    sys.exit(not all(found))
