"""Ways to show a page. None knows anything of lessons."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
#: The folder with app.py and pages/: inside the package in a wheel, and beside it in a checkout.
COURSE_FOLDER = _PACKAGE / "course" if (_PACKAGE / "course").is_dir() else _PACKAGE.parent
