"""The part of a build that runs in the browser's own Python, under Node.js: prepare.mjs calls it.

It shows each page once, and keeps the result as that page's opening example. The modules which that took are then
the ones that every visit needs. They are packed as bytecode, and the others are left to be fetched on demand.
"""

import gzip
import json
import marshal
import sys
from collections import defaultdict
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from gdcore.data.landscapes import CURVES, SURFACES
from gdview.hosts.site.start import DERIVATIVES, LIBRARY
from gdview.hosts.site.visitor import Visitor
from gdview.ui.request import PAGES

#: Typesetting a typed formula, reading a file and saving an offline page fetch these.
ON_DEMAND = {"sympy", "mpmath", "chardet", "dateutil", "python_calamine", "plotly"}


def prepare(output: str) -> None:
    folder = Path(output)
    derivatives = {each.problem.text: each.problem.gradient_latex for each in (CURVES | SURFACES).values()}
    DERIVATIVES.write_text(json.dumps(derivatives))
    for page, entry in PAGES.items():
        said: dict[str, Any] = {}
        Visitor(said.__setitem__, lambda step, steps: True).request(page, "", [])
        # A page that draws its numbers at random has no one opening example.
        if not any(field.default_factory for field in entry.settings.link_fields().values()):
            (folder / f"{page}.json").write_text(said["page"])
            (folder / f"{page}.picture").write_bytes(gzip.compress(said["picture"], mtime=0))
            (folder / f"{page}.rest").write_bytes(gzip.compress(said["rest"], mtime=0))

    modules = [module for name, module in sys.modules.items() if name.partition(".")[0] not in ON_DEMAND]
    used = {getattr(module, "__file__", None) for module in modules}
    spare = _pack_standard_library(folder, used)
    _pack_library(folder, used, spare)


def _bytecode(source: bytes, path: str) -> bytes:
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(compile(source, path, "exec", dont_inherit=True))


def _module(name: str) -> str:
    """numpy.ma for numpy/ma/__init__.py."""
    return name.partition(".")[0].removesuffix("/__init__").replace("/", ".")


def _pack_standard_library(folder: Path, used: set[str | None]) -> dict[str, bytes]:
    """Returns the files of the packages that were not used at all."""
    original, spare = next(path for path in sys.path if path.endswith(".zip")), {}
    with ZipFile(original) as old, ZipFile(folder / "python_stdlib.zip", "w") as new:
        for name in old.namelist():
            if (path := f"{original}/{name}") in used:
                new.writestr(ZipInfo(f"{name}c"), _bytecode(old.read(name), path), ZIP_DEFLATED)
            elif _module(name).partition(".")[0] in sys.modules:
                new.writestr(ZipInfo(name), old.read(name), ZIP_DEFLATED)
            else:
                spare[name] = old.read(name)
    return spare


def _pack_library(folder: Path, used: set[str | None], spare: dict[str, bytes]) -> None:
    """web/boot.js unpacks library.bin: a line of JSON that lists the files, and then their contents."""
    first: dict[str, bytes] = {}
    archives = defaultdict[str, dict[str, bytes]](dict, spare=spare)
    for path in sorted(each for each in LIBRARY.rglob("*") if each.is_file()):
        name, content = path.relative_to(LIBRARY).as_posix(), path.read_bytes()
        if (package := name.partition("/")[0]) in ON_DEMAND:
            archives[package][name] = content
        elif path.suffix in {".py", ".so"} and str(path) not in used:
            spare[name] = content
        elif path.suffix == ".py":
            first[f"{name}c"] = _bytecode(content, str(path))
        else:
            first[name] = content
    late = {_module(name): "spare" for name in spare} | {package: package for package in ON_DEMAND}
    index = {"late": late, "files": [(name, len(content)) for name, content in first.items()]}
    packed = b"".join([json.dumps(index).encode(), b"\n", *first.values()])
    (folder / "library.bin").write_bytes(gzip.compress(packed, 6, mtime=0))
    for title, files in archives.items():
        with ZipFile(folder / f"{title}.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(ZipInfo(name), content, ZIP_DEFLATED)
