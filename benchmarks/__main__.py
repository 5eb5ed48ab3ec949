"""Print the tables in docs/performance.md. All of them take about 50 minutes, on an otherwise idle machine."""

import argparse
import asyncio
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import classroom, engine, heavy_class, interfaces, network, notebook, pages, rig, static_site

PARTS = ["engine", "interfaces", "notebook", "first", "pages", "actions", "site", "class", "heavy"]

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("baseline", type=Path, help="the first lesson as plotly frames in st.plotly_chart")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--minutes", type=float, default=5, help="how long the hundred students work")
args = parser.parse_args()
app = args.baseline.resolve(strict=True)
flags = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
command = [sys.executable, "-m", "streamlit", "run", app.name, "--server.port={port}", *flags]

if "engine" in args.only:
    engine.measure()
    network.measure()
if "interfaces" in args.only:
    interfaces.measure()
if "notebook" in args.only:
    notebook.measure()
with rig.serve() as server, rig.serve(command, cwd=app.parent) as baseline:
    with sync_playwright() as playwright:
        browser = rig.launch(playwright)
        if "first" in args.only:
            pages.first_page(browser, server, baseline)
        if "pages" in args.only:
            pages.every_page(browser, server)
        if "actions" in args.only:
            pages.actions(browser, server)
        if "site" in args.only:
            static_site.measure(browser, server, pages.frames_app(baseline))
            static_site.marking()
    if "class" in args.only:
        with rig.serve() as fresh:
            asyncio.run(classroom.measure(fresh, baseline, args.minutes))
if "heavy" in args.only:
    with rig.serve() as fresh:
        asyncio.run(heavy_class.deep_networks(fresh))
    with rig.serve() as fresh, sync_playwright() as playwright:
        heavy_class.uploads(rig.launch(playwright), fresh)
    heavy_class.workbooks()
