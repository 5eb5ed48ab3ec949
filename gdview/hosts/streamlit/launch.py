"""Starting the server."""

import os
from pathlib import Path

from streamlit.web.cli import main as streamlit


def launch(host: str | None, port: int | None, no_browser: bool) -> None:
    package = Path(__file__).parents[2]
    site = package / "site" if (package / "site").is_dir() else package.parent  # a wheel, or a checkout
    options = ["--server.headless=true"] if no_browser else []
    if port is not None:
        options.append(f"--server.port={port}")
    if host:
        options.append(f"--server.address={host}")
        # Whoever opens the server to a network wants it to answer to its names there, unless they list them.
        if host not in {"localhost", "127.0.0.1", "::1"}:
            os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", "*")
    streamlit(["run", str(site / "app.py"), *options], prog_name="gdlab")
