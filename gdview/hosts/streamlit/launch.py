"""Starting the server."""

import os

from streamlit.web.cli import main as streamlit

from gdview.hosts import COURSE_FOLDER


def launch(host: str | None, port: int | None, no_browser: bool) -> None:
    options = ["--server.headless=true"] if no_browser else []
    if port is not None:
        options.append(f"--server.port={port}")
    if host:
        options.append(f"--server.address={host}")
        # Whoever opens the server to a network wants it to answer to its names there, unless they list them.
        if host not in {"localhost", "127.0.0.1", "::1"}:
            os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", "*")
    streamlit(["run", str(COURSE_FOLDER / "app.py"), *options], prog_name="gdlab")
