"""Writing the site: a page for each lesson, and one folder of assets that is named by its contents."""

import hashlib
import json
import shutil
import sys
import sysconfig
from collections.abc import Callable
from html import escape
from importlib.metadata import distribution
from pathlib import Path
from string import Template
from tempfile import TemporaryDirectory
from urllib.parse import quote
from zipfile import ZipFile

import gdcore
import gdview
from gdcore import InputError
from gdcore.data import bundled
from gdview import player
from gdview.hosts import COURSE_FOLDER, markup
from gdview.hosts.site import supplies
from gdview.ui.request import COURSE, PAGES

HERE = Path(__file__).parent
#: Marks a folder as a site that may be built over. It also tells GitHub Pages to serve the files as they are.
MARKER = ".nojekyll"
#: From each npm package, the files to copy into a folder of assets.
COPIED = {
    "pyodide": ("python", ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]),
    "katex": ("katex", ["dist/katex.min.js", "dist/katex.min.css"]),
    "marked": (".", ["lib/marked.esm.js"]),
    "@fontsource-variable/source-sans-3": (".", ["files/source-sans-3-latin-wght-*.woff2"]),
}
#: Parts of the libraries that are for their own developers.
UNUSED = [
    "tests",
    "f2py",
    "include",
    "benchmarks",
    "*.pyi",
    "*.a",
    "*.pxd",
    "*.c",
    "*_tests.*",
    "_simd.*",
    "*.data",
]


def build(output: Path, say: Callable[[str], None] = lambda words: None) -> None:
    if output.exists() and any(output.iterdir()) and not (output / "assets" / MARKER).exists():
        raise InputError(f"{output} holds other files. Choose a new or empty folder.")
    node = supplies.program("npm") and supplies.program("node")
    with TemporaryDirectory() as scratch:
        library, assets, licences = (Path(scratch, name) for name in ("library", "assets", "licences"))
        say("Fetching Python for the browser")
        _copy_assets(assets, licences)
        _gather_library(library, licences)
        say("Running each page in it")
        runtime = supplies.npm_package("pyodide")
        command = [node, str(HERE / "prepare.mjs"), str(runtime), str(library), str(assets / "python")]
        supplies.run(
            command, "The pages could not be run under Node.js, which must be version 20 or later.", scratch
        )

        contents = (path.read_bytes() for path in sorted(assets.rglob("*")) if path.is_file())
        version = hashlib.sha256(b"".join(contents)).hexdigest()[:12]
        shutil.rmtree(output / "assets", ignore_errors=True)
        shutil.copytree(assets, output / "assets" / version, copy_function=shutil.copyfile)
        shutil.copytree(licences, output / "licences", dirs_exist_ok=True)
    for folder in (output, output / "assets"):
        (folder / MARKER).touch()
    for page, folder, root in [
        (next(iter(PAGES)), output, "./"),
        *((name, output / name, "../") for name in PAGES),
    ]:
        folder.mkdir(exist_ok=True)
        (folder / "index.html").write_text(_page(page, root, output / "assets" / version), encoding="utf-8")


def _copy_assets(assets: Path, licences: Path) -> None:
    shutil.copytree(HERE / "web", assets / "hosts" / "site" / "web")
    shutil.copy(markup.HOSTS / "words.css", assets / "hosts")
    (web := assets / "player" / "web").mkdir(parents=True)
    for name, content in player.assets().items():
        (web / name).write_bytes(content)
    shutil.copytree(HERE / "licences", licences)
    for folder in (sysconfig.get_path("stdlib"), sys.base_prefix):  # Windows keeps it in the second
        for path in Path(folder).glob("LICENSE.txt"):
            shutil.copy(path, licences / "python.txt")
    for name, (place, patterns) in COPIED.items():
        package = supplies.npm_package(name)
        (assets / place).mkdir(exist_ok=True)
        for path in (path for pattern in patterns for path in package.glob(pattern)):
            shutil.copy(path, assets / place)
        for path in package.glob("LICENSE*"):
            shutil.copy(path, licences / f"{name.rpartition('/')[2]}.txt")
    fonts = supplies.npm_package("katex") / "dist" / "fonts"
    shutil.copytree(fonts, assets / "katex" / "fonts", ignore=shutil.ignore_patterns("*.ttf", "*.woff"))
    for name in ("plotly", "scikit-learn", "gradient-descent-lab"):
        for file in distribution(name).files or ():
            if file.parent.name == "licenses":
                shutil.copy(str(file.locate()), licences / f"{name}.txt")


def _gather_library(library: Path, licences: Path) -> None:
    """All the Python that the worker may import, as one folder."""
    for name in supplies.WHEELS:
        ZipFile(supplies.wheel(name)).extractall(library)
    for notes in list(library.glob("*.dist-info")):
        keep = shutil.ignore_patterns("RECORD", "WHEEL", "sboms")
        shutil.copytree(notes, licences / notes.name.removesuffix(".dist-info"), ignore=keep)
        shutil.rmtree(notes)
    for path in [path for pattern in UNUSED for path in library.rglob(pattern)]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)

    elsewhere = shutil.ignore_patterns("__pycache__", "streamlit", "cli", "course", "licences")
    for folder in (Path(gdcore.__file__).parent, Path(gdview.__file__).parent, COURSE_FOLDER / "pages"):
        shutil.copytree(folder, library / folder.name, ignore=elsewhere)
    bundled.export(library / "gdcore" / "data")
    # An offline page takes plotly's script from where its package keeps it.
    (script := library / "plotly" / "package_data" / "plotly.min.js").parent.mkdir(parents=True)
    script.write_bytes(player.assets()[script.name])
    (library / "plotly" / "__init__.py").touch()


def _page(page: str, root: str, assets: Path) -> str:
    base = f"{root}assets/{assets.name}"
    opens = [name for name in PAGES if (assets / "python" / f"{name}.json").exists()]
    course = [{"name": name, "title": PAGES[name].title, "section": PAGES[name].section} for name in COURSE]
    modules = [path.relative_to(assets).as_posix() for path in sorted(assets.glob("**/web/*.js"))]
    others = ("plotly.min.js", "worker.js", "boot.js", "offline.js", "streamlit.js")
    return Template((HERE / "page.html").read_text(encoding="utf-8")).substitute(
        title=escape(PAGES[page].title),
        assets=base,
        icon=quote((markup.HOSTS / "icon.svg").read_text(encoding="utf-8").strip()),
        site=escape(json.dumps({"root": root, "front": next(iter(PAGES)), "course": course, "opens": opens})),
        opening="\n".join(
            f'<link rel="preload" as="fetch" crossorigin href="{base}/python/{page}.{kind}">'
            for kind in ("json", "picture")
            if page in opens
        ),
        # Named at once, or the browser would find each module only on reading the one before.
        modules="\n".join(
            f'<link rel="modulepreload" href="{base}/{name}">'
            for name in modules
            if not name.endswith(others)
        ),
    )
