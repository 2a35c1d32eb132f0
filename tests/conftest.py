import tempfile

import matplotlib.pyplot as plt
import pytest

from skillbias.notebook import NOTHING_DOWNLOADED, data_folder, has_download

plt.switch_backend("agg")

FETCHED = (
    "rftg",
    "rftg/condensed_games.json.gz",
    "rftg/condensed_flex.json.gz",
    "tta/journals",
    "lol",
    "lol/matchinfo.csv",
    "yomi",
)


@pytest.fixture(autouse=True)
def leave_no_cache_or_figure(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("SKILLBIAS_CACHE", folder)
        yield
    plt.close("all")


@pytest.fixture(scope="session")
def downloaded():
    """A path in the data folder, or a skip."""

    def path(name):
        if not has_download(name):
            remedy = NOTHING_DOWNLOADED if name in FETCHED else "`make data` does not fetch it."
            pytest.skip(f"The data folder has no {name}. {remedy}")
        return data_folder() / name

    return path
