"""The course as static files. Python runs in a browser worker, and web/ shows what it says."""
