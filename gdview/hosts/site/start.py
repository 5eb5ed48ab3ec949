"""What the worker imports first. Code that most visits never need is fetched when it is first imported."""

import gc
import json
import sys
from collections.abc import Callable
from importlib import import_module, invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZipFile

LIBRARY = Path(__file__).parents[3]
#: The typeset derivatives of the built-in formulas, which spare a visit to them the import of sympy.
DERIVATIVES = Path(__file__).with_name("derivatives.json")


class LateFinder:
    """The last resort of an import. `archives` names the zip file that has each module, and `fetch` gets one."""

    def __init__(self, archives: dict[str, str], fetch: Callable[[str], Any]) -> None:
        self._archives, self._fetch = archives, fetch

    def find_spec(self, name: str, path: Any = None, target: object = None) -> ModuleSpec | None:
        if not (archive := self._archives.get(name)):
            return None
        ZipFile(BytesIO(self._fetch(archive).to_bytes())).extractall(LIBRARY)
        invalidate_caches()
        return PathFinder.find_spec(name, path)


def load() -> None:
    """All that is the same for every visit. web/boot.js keeps the result, so it must hold nothing of JavaScript's."""
    gc.disable()  # what imports make lives for ever, and collecting it would take a fifth of their time
    from gdcore.data.landscapes import CURVES, SURFACES

    import_module("gdview.hosts.site.visitor")
    known = json.loads(DERIVATIVES.read_text())
    for landscape in (CURVES | SURFACES).values():
        vars(landscape.problem)["gradient_latex"] = tuple(known[landscape.problem.text])
    gc.freeze()
    gc.enable()


def start(late: Any, fetch: Callable[[str], Any], post: Any, is_wanted: Any) -> Callable[..., None]:
    """The arguments are JavaScript's, and so are those of the function that is returned."""
    from gdview.hosts.site.visitor import Visitor

    sys.meta_path.append(LateFinder(late.to_py(), fetch))
    visitor = Visitor(post, is_wanted)
    return lambda page, query, inputs, files: visitor.request(page, query, _joined(inputs, files))


def _joined(inputs: str, files: Any) -> list[dict[str, Any]]:
    """The inputs come as JSON, in which a file is only its place among `files`."""
    listed: list[dict[str, Any]] = json.loads(inputs)
    return [each | {"value": files[each["file"]].to_bytes()} if "file" in each else each for each in listed]
