"""Print the table in docs/performance.md: python -m benchmarks PATH_TO_BASELINE_APP"""

import argparse
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import browser, engine, report, rig

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("baseline", type=Path, help="the same lesson as plotly frames in st.plotly_chart")
baseline = parser.parse_args().baseline.resolve(strict=True)

print(report.HEADER)
engine.measure()
with sync_playwright() as playwright, rig.serve() as server:
    browser.measure(rig.launch(playwright), server, baseline)
