"""What nbval cannot see: the figures' numbers, the notebooks' form, and that nbval can fail."""

import ast
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import matplotlib.pyplot as plt
import nbformat
import pandas as pd
import pytest
import run_notebooks
from helpers import ROOT

import skillbias as sb
from skillbias.notebook import save

pytestmark = pytest.mark.slow

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))
# A test in a notebook's group runs after it, on the same worker.
THIRD, FOURTH = "03-misguided-expert", "04-through-the-ages"


@pytest.fixture(scope="module")
def numbers(tmp_path_factory):
    """A figure's numbers, as today's code draws them. In `make test`, nbval has just done so."""
    folder = Path(os.environ.get("SKILLBIAS_FIGURES") or tmp_path_factory.mktemp("figures"))

    def read(notebook, name):
        if not (folder / f"{name}.csv").exists():
            with pytest.MonkeyPatch.context() as patch:
                patch.setenv("SKILLBIAS_FIGURES", str(folder))
                run_notebooks.execute(ROOT / f"notebooks/{notebook}.ipynb", None, {})
        return pd.read_csv(folder / f"{name}.csv")

    return read


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_form(path):
    cells = nbformat.read(path, 4).cells
    assert re.match(r"# .+\n\n\*\*.+\?\*\*", cells[0].source), "it opens with its question"
    [parameters] = [cell for cell in cells if "parameters" in cell.metadata.get("tags", [])]
    assert "seed = " in parameters.source
    for cell in (cell for cell in cells if cell.cell_type == "code"):
        assert cell.execution_count and cell.source.count("\n") < 40
        assert not [
            o for o in cell.outputs if o.output_type == "error" or o.get("name") == "stderr"
        ]


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_only_documented_names_are_used(path):
    code = "\n".join(c.source for c in nbformat.read(path, 4).cells if c.cell_type == "code")
    used = set(re.findall(r"\b(?:sb|simulate|tta|ratings)\.(\w+)\b(?!\.| import)", code))
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("skillbias."):
            used |= {alias.name for alias in node.names}
    spans = re.findall(r"`([^`\n]+)`", (ROOT / "docs/interface.md").read_text())
    assert used <= set(re.findall(r"\w+", " ".join(spans)))


@pytest.mark.xdist_group(FOURTH)
def test_the_late_wonders_are_marked(numbers):
    table = numbers(FOURTH, "tta-verdicts-simulated")
    assert (table["verdict"][table["group"] == "Age III wonder"] == "made when ahead").sum() == 4


def test_every_figure_has_its_numbers_and_its_place_in_the_index():
    index = (ROOT / "docs/figures.md").read_text()
    figures = list((ROOT / "figures").glob("*.png"))
    assert len(figures) > 20
    for figure in figures:
        assert len(pd.read_csv(figure.with_suffix(".csv"))) and figure.name in index


@pytest.mark.parametrize(
    ("shift", "title", "rewritten"), [(7e-7, "a", False), (1e-3, "a", True), (0, "b", True)]
)
def test_a_figure_is_rewritten_for_a_change_and_not_for_noise(
    tmp_path, monkeypatch, shift, title, rewritten
):
    def files(shift, title):
        numbers = pd.DataFrame({"value": [0.0123454 + shift, 0.03, -0.02]})
        numbers.plot(title=title)
        save("figure", numbers, pdf=True)
        plt.close()
        return {path.suffix: path.read_bytes() for path in tmp_path.iterdir()}

    monkeypatch.setenv("SKILLBIAS_FIGURES", str(tmp_path))
    monkeypatch.setattr(plt, "show", lambda: None)
    before, after = files(0, "a"), files(shift, title)
    assert (before != after) == (before[".pdf"] != after[".pdf"]) == rewritten
    assert b"CreationDate" not in after[".pdf"]


def test_a_trial_run_leaves_our_figures_alone(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SKILLBIAS_FIGURES", raising=False)
    for name in "fig1-learning-simulated", "my-own":
        numbers = pd.DataFrame({"value": [1, 2]})
        numbers.plot()
        save(name, numbers)
    drawn = {str(path.relative_to(tmp_path)) for path in tmp_path.glob("**/figures/*.png")}
    assert drawn == {"build/figures/fig1-learning-simulated.png", "figures/my-own.png"}


@pytest.mark.xdist_group(THIRD)
def test_figure_1(numbers):
    cosines = numbers(THIRD, "fig1-learning-simulated").drop(columns="games")
    assert (
        cosines.shape[1] == 10 and (cosines.iloc[0] < 0.5).all() and (cosines.iloc[-1] > 0.9).all()
    )


@pytest.mark.xdist_group(THIRD)
def test_figure_2(numbers):
    table = (
        numbers(THIRD, "fig2-misguided-expert-simulated")
        .query("players == 'students'")
        .dropna(subset="match")
    )
    error = table[["naive", "paper", "value"]].sub(table["truth"], axis=0)
    assert table["truth"].mean() == pytest.approx(0.0097, abs=5e-5)
    assert error["naive"].iloc[0] < -3 * table["se"].iloc[0]
    assert (error[["paper", "value"]].abs().mean() < error["naive"].abs().mean() / 2).all()


@pytest.mark.xdist_group(FOURTH)
def test_figures_3_and_4(numbers):
    leaders = numbers(FOURTH, "fig3-leaders-simulated")
    wonders = numbers(FOURTH, "fig4-wonders-simulated").set_index("move")
    assert (
        len(leaders) == 7 and "No leader" in set(leaders["move"]) and not leaders["differs"].any()
    )
    assert ((leaders["all"] - leaders["truth"]).abs() < 0.01).all()
    assert list(wonders["verdict"][["Pyramids", "Library of Alexandria"]]) == [
        "misleading",
        "difficult",
    ]
    assert wonders["preference"].idxmax() == "Pyramids"


def test_a_misspelt_parameter_is_an_error(tmp_path):
    with pytest.raises(sb.InputError, match="Did you mean 'seed'"):
        run_notebooks.execute(NOTEBOOKS[1], tmp_path / "out.ipynb", {"sede": 1})


def test_a_missing_download_gives_the_reason_and_the_remedy(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLBIAS_DATA", str(tmp_path))
    (tmp_path / "rftg").mkdir()  # as a failed download leaves it
    outcome = run_notebooks.run(NOTEBOOKS[7], tmp_path / "out.ipynb", {})
    assert outcome.startswith("Skipped") and "rftg" in outcome and "make data" in outcome


@pytest.mark.parametrize("fault", ["number", "unrun"])
def test_strict_nbval_can_fail(tmp_path, fault):
    for name in "src", "tools", "data", "notebooks":
        shutil.copytree(
            ROOT / name, tmp_path / name, ignore=shutil.ignore_patterns("external", "*.gz")
        )
    notebook = tmp_path / "notebooks/02-worked-example.ipynb"
    if fault == "number":
        source = tmp_path / "src/skillbias/notebook.py"
        source.write_text(
            source.read_text().replace("markdown.split", "markdown.replace('4', '5').split")
        )
    if fault == "unrun":
        blank = nbformat.read(notebook, 4)
        for cell in (cell for cell in blank.cells if cell.cell_type == "code"):
            cell.update(outputs=[], execution_count=None)
        nbformat.write(blank, notebook)
    env = os.environ | {"PYTHONPATH": f"{tmp_path}/src{os.pathsep}{tmp_path}/tools"}
    command = [sys.executable, "-m", "pytest", "-x", "--nbval", "--nbval-current-env", notebook]
    done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert done.returncode == 1, done.stdout
    assert {"number": "outputs differ", "unrun": "committed unrun"}[fault] in done.stdout
