"""The app inside a course site's page. To a browser, 127.0.0.1 and localhost are different sites."""

from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from benchmarks import rig

TABLE = "hours\tmarks\n1\t3\n2\t5\n4\t9\n"


@pytest.fixture
def course_page(server, browser, tmp_path):
    (tmp_path / "index.html").write_text(
        f'<link rel="icon" href="data:,"><iframe src="{server.url}/line" width="1200" height="700"></iframe>'
    )
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        Thread(target=site.serve_forever, args=(0.05,), daemon=True).start()
        with browser.new_context(reduced_motion="reduce") as context:
            page = context.new_page()
            page.errors = []
            page.on("pageerror", lambda error: page.errors.append(error.stack))
            page.on("console", lambda line: line.type == "error" and page.errors.append(line.text))
            page.goto(f"http://127.0.0.1:{site.server_port}/")
            yield page
        site.shutdown()


def test_pasting_works_in_another_sites_iframe_while_xsrf_protection_refuses_an_upload(course_page):
    app = course_page.frame_locator("iframe")
    app.locator(f"{rig.PLAYER}[data-step]").wait_for(timeout=60_000)
    app.get_by_role("button", name="Use your own data…").click()
    assert course_page.errors == []

    with course_page.expect_response(lambda response: response.request.method == "PUT") as upload:
        file = {"name": "marks.tsv", "mimeType": "text/plain", "buffer": TABLE.encode()}
        app.locator("input[type=file]").first.set_input_files(file)
    assert upload.value.status == 403
    assert "XSRF" in upload.value.text()

    app.get_by_role("tab", name="Paste").click()
    app.get_by_label("Cells copied").fill(TABLE)
    app.get_by_role("button", name="Read the text").click()
    expect(app.get_by_text("3 rows used").first).to_be_visible()
    app.get_by_role("button", name="Fit this data").click()
    expect(app.locator(rig.PLAYER)).to_contain_text("hours")
    assert [error for error in course_page.errors if "403" not in error] == []
