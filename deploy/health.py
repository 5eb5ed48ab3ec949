"""The image's health check. It follows the server to another port or sub-path set in the environment."""

import os
import sys
from http.client import HTTPConnection

port = int(os.environ.get("STREAMLIT_SERVER_PORT", "8501"))
base = f"/{os.environ.get('STREAMLIT_SERVER_BASE_URL_PATH', '').strip('/')}".rstrip("/")
connection = HTTPConnection("127.0.0.1", port, timeout=4)
try:
    connection.request("GET", f"{base}/_stcore/health")
    response = connection.getresponse()
    # The body too: the server answers an unknown path with the app's page.
    sys.exit((response.status, response.read()) != (200, b"ok"))
except OSError as error:
    sys.exit(f"No answer on port {port}: {error}")
