import matplotlib
import pytest

from skillbias.notebook import NOTHING_DOWNLOADED, data_folder

matplotlib.use("agg")


@pytest.fixture(autouse=True)
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SKILLBIAS_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def downloaded():
    """A path in the data folder, or a skip."""

    def path(name):
        if not (data_folder() / name).exists():
            pytest.skip(f"The data folder has no {name}. {NOTHING_DOWNLOADED}")
        return data_folder() / name

    return path
