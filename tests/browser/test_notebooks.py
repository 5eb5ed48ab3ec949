"""`show` in a real JupyterLab, and in the page that nbconvert makes of a notebook."""

import sys
from urllib.parse import urlsplit

import nbformat
import pytest
from nbconvert import HTMLExporter
from playwright.sync_api import expect

from benchmarks import rig
from gdcore import Formula, descend
from gdview import show

OUTPUTS = 20  # more than a tab has WebGL contexts
CELL = """from gdcore import Function, descend
from gdview import show
show({"<b>$a$</b>": descend(Function(lambda p: p[0] ** 2 + 3 * p[1] ** 2, 2), [3, -1], 0.1, 50)})"""
#: How many different colours a canvas has. A blank one has one.
COLOURS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
}"""


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page, faults = context.new_page(), []

    def check(request):
        if urlsplit(request.url).hostname not in {None, "localhost"}:
            faults.append(request.url)

    page.on("request", check)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("console", lambda line: "Too many active WebGL" in line.text and faults.append(line.text))
    yield page
    context.close()
    assert faults == []


def plays(frame, last_step):
    """Scroll to an output, step to its end, and turn its surface."""
    frame.scroll_into_view_if_needed()
    inside = frame.content_frame
    expect(inside.locator(rig.PLAYER)).to_have_attribute("data-step", "0", timeout=60_000)
    inside.get_by_role("slider", name="Step").press("End")
    expect(inside.locator(rig.PLAYER)).to_have_attribute("data-step", str(last_step))
    assert inside.locator(".gd-solid .gd-still canvas").evaluate(COLOURS) > 100


def test_jupyterlab_runs_it_and_a_notebook_that_is_not_trusted_shows_the_verdict(page, tmp_path):
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(CELL)])
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    command = [
        sys.executable,
        "-m",
        "jupyterlab",
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port={port}",
    ]
    command += ["--IdentityProvider.token=test", "--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
    env = dict.fromkeys(folders, str(tmp_path / ".settings")) | {"PYTHONPATH": str(rig.ROOT)}
    with rig.serve(command, tmp_path, env, health="/api") as lab:
        page.goto(f"{lab.url}/lab/tree/mine.ipynb?token=test")
        expect(page.get_by_text("| Idle")).to_be_visible(timeout=90_000)
        page.locator(".jp-Notebook .cm-content").first.press("Control+Enter")
        expect(page.locator(".jp-OutputArea iframe")).to_be_visible(timeout=90_000)
        plays(page.locator(".jp-OutputArea iframe"), 50)

        # Saved and opened again, it still plays. Changed by someone else, it is no longer trusted.
        with page.expect_response(lambda reply: reply.request.method == "PUT" and "mine.ipynb" in reply.url):
            page.locator(".jp-Notebook .cm-content").first.press("Control+s")
        page.reload()
        plays(page.locator(".jp-OutputArea iframe"), 50)
        notebook = nbformat.read(tmp_path / "mine.ipynb", 4)
        notebook.cells[0].source += " "
        nbformat.write(notebook, tmp_path / "theirs.ipynb")
        page.goto(f"{lab.url}/lab/workspaces/other/tree/theirs.ipynb")
        expect(page.locator(".jp-OutputArea")).to_contain_text("<b>$a$</b>, rate 0.1. Good.", timeout=60_000)
        expect(page.locator(".jp-OutputArea iframe")).to_have_count(0)


def test_twenty_outputs_all_work_in_an_nbconvert_page(page, tmp_path):
    cells = []
    for steps in range(1, OUTPUTS + 1):
        picture = show(descend(Formula("x^2 + 3y^2"), [3, -1], 0.1, steps))
        output = nbformat.v4.new_output("display_data", {"text/html": picture._repr_html_()})
        cells.append(nbformat.v4.new_code_cell(outputs=[output]))
    # Left to itself, nbconvert's page would fetch these from elsewhere.
    exporter = HTMLExporter(mathjax_url="", require_js_url="", mermaid_js_url="")
    html, _ = exporter.from_notebook_node(nbformat.v4.new_notebook(cells=cells))
    (tmp_path / "page.html").write_text(html, encoding="utf-8")
    page.goto((tmp_path / "page.html").as_uri(), timeout=120_000)

    frames = page.locator("iframe")
    expect(frames.last.content_frame.locator("body.framed")).to_be_attached()
    expect(frames.last.content_frame.locator(rig.PLAYER)).to_have_count(0)
    for index in range(OUTPUTS):
        plays(frames.nth(index), index + 1)

    # The first gave up its context long ago, and must take another to be turned.
    first = frames.first.content_frame
    frames.first.scroll_into_view_if_needed()
    expect(first.locator(".gd-backstage .gl-container canvas")).to_have_count(1)
    surface = first.locator(".gd-solid .gd-still canvas")
    before = surface.evaluate("canvas => canvas.toDataURL()")
    first.get_by_role("button", name="Step back").press("Shift+ArrowLeft")
    frames.first.element_handle().content_frame().wait_for_function(
        "before => document.querySelector('.gd-solid .gd-still canvas').toDataURL() !== before", arg=before
    )
    assert surface.evaluate(COLOURS) > 100
