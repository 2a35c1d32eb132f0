"""Examples in the README and the docs run, and print what the page says that they print."""

import doctest
import inspect
import os
import re
import subprocess
import sys
import warnings

import pandas as pd
import pytest
from helpers import ROOT

import skillbias as sb
from skillbias import simulate, tta

pytestmark = pytest.mark.slow

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"```(python|console)\n(.*?)```", re.S)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text())], ids=lambda p: p.name
)
def test_examples(page, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", f"{sys.prefix}/bin{os.pathsep}{os.environ['PATH']}")
    warnings.simplefilter("ignore", sb.SkillBiasWarning)  # a reader would see them, and go on
    names = {}
    for language, block in BLOCK.findall(page.read_text()):
        if language == "python":
            exec(block, names)
            continue
        command, *shown = block.splitlines()
        printed = subprocess.check_output(command.removeprefix("$ "), shell=True, text=True)
        assert set(shown) - {"..."} <= set(printed.splitlines())


PUBLIC = [getattr(module, name) for module in (sb, simulate, tta) for name in module.__all__]


@pytest.fixture(scope="module")
def club():
    return sb.read_games(ROOT / "data/simulated-club.csv", moves="faction")


@pytest.mark.parametrize(
    "function", list(filter(inspect.isfunction, PUBLIC)), ids=lambda f: f.__name__
)
def test_docstrings_say_what_is_returned_and_their_examples_run(
    function, club, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    warnings.simplefilter("ignore", sb.SkillBiasWarning)
    names = {"sb": sb, "simulate": simulate, "tta": tta, "club": club, "pd": pd}
    [example] = doctest.DocTestFinder().find(function, globs=names)
    assert "Returns\n" in function.__doc__ and example.examples
    assert not doctest.DocTestRunner().run(example).failed


def test_every_public_name_is_documented():
    manual = (ROOT / "docs/interface.md").read_text()
    assert all(getattr(sb, name) and name in manual for name in sb.__all__)


def test_conda_and_pip_pin_the_same_versions():
    pins = (ROOT / "requirements.txt").read_text()
    conda = re.findall(r"- ([a-z-]+?)(?:-base)?==?([\d.]+)", (ROOT / "environment.yml").read_text())
    assert len(conda) > 8 and all(f"{name}=={version}" in pins for name, version in conda[1:])
