import os
from pathlib import Path

import pytest
from hypothesis import settings

EXAMPLES = int(os.environ.get("GDLAB_EXAMPLES", "80"))
settings.register_profile("seeded", max_examples=EXAMPLES, derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

PUBLISHED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture
def published():
    """Other people's data files, which are not ours to commit."""
    if not PUBLISHED_DATA.is_dir():
        pytest.skip("the folder of published data files is not beside this checkout")
    return PUBLISHED_DATA
