"""The data that the static site has without scikit-learn is the same as scikit-learn's."""

import numpy as np
import pytest
from sklearn import datasets as theirs

from gdcore.data import bundled, datasets


@pytest.mark.parametrize("seed", [0, 1, 999_999])
def test_moons_and_circles_are_scikit_learn_s(seed):
    moons = theirs.make_moons(120, noise=0.1, random_state=seed)
    circles = theirs.make_circles(120, noise=0.08, factor=0.4, random_state=seed)
    for ours, (x, y) in ((datasets.moons(seed), moons), (datasets.circles(seed), circles)):
        assert np.array_equal(ours.x, (x - x.mean(axis=0)) / x.std(axis=0))
        assert np.array_equal(ours.y, y)


def test_exported_data_is_read_back_whole(tmp_path, monkeypatch):
    bundled.export(tmp_path)
    monkeypatch.setattr(bundled, "EXPORTED", tmp_path / bundled.EXPORTED.name)
    x, y = theirs.load_diabetes(return_X_y=True, scaled=False)
    monkeypatch.delattr(theirs, "load_diabetes")
    assert all(map(np.array_equal, bundled.load.__wrapped__("diabetes"), (x, y)))
