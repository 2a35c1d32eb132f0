"""What nbval lacks: it would pass a notebook that was never run, and knows nothing of downloads."""

import os
import tempfile

import pytest
from run_notebooks import missing_download


def pytest_configure(config):
    """A check must leave the committed figures alone."""
    if "SKILLBIAS_FIGURES" not in os.environ:
        scratch = tempfile.TemporaryDirectory()
        os.environ["SKILLBIAS_FIGURES"] = scratch.name
        config.add_cleanup(scratch.cleanup)


def pytest_collection_modifyitems(items):
    for notebook in {item.path for item in items if item.path.suffix == ".ipynb"}:
        if why := missing_download(notebook):
            for item in items:
                if item.path == notebook:
                    item.add_marker(pytest.mark.skip(reason=f"{notebook.stem}: {why}"))


def pytest_runtest_setup(item):
    if item.cell.source.strip() and item.cell.execution_count is None:
        pytest.fail("This cell was committed unrun. Run `make notebooks`.", pytrace=False)
