import matplotlib
import pytest

from skillbias.notebook import NOTHING_DOWNLOADED, data_folder, has_download

matplotlib.use("agg")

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
def private_cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("SKILLBIAS_CACHE", str(tmp_path_factory.mktemp("cache")))


@pytest.fixture(scope="session")
def downloaded():
    """A path in the data folder, or a skip."""

    def path(name):
        if not has_download(name):
            remedy = NOTHING_DOWNLOADED if name in FETCHED else "`make data` does not fetch it."
            pytest.skip(f"The data folder has no {name}. {remedy}")
        return data_folder() / name

    return path
