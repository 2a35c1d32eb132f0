"""Shared by tests/ and notebooks/."""

import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where the downloads are known to be present, a skipped test is a failure."""
    report = yield
    if report.skipped and os.environ.get("SKILLBIAS_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Nothing may skip here: {report.longrepr}"
    return report
