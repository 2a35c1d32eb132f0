"""Run notebooks with papermill, two at a time. They redraw figures/ as they go."""

import argparse
import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

import nbformat
import papermill

from skillbias.errors import find
from skillbias.notebook import NOTHING_DOWNLOADED, data_folder, has_download

ROOT = Path(__file__).parents[1]
NOTEBOOKS = ROOT / "notebooks"
BUILD = ROOT / "build" / "notebooks"
ON_REAL_JOURNALS = ("04", "05")


def missing_download(notebook: Path) -> str | None:
    """Why a notebook cannot run, if it cannot. Its metadata names the download that it needs."""
    for name in nbformat.read(notebook, 4).metadata.get("needs_download", "").split():
        if not has_download(name):
            return f"it needs the download {name}. {NOTHING_DOWNLOADED}"
    return None


def execute(
    notebook: Path, output: Path | None, parameters: dict[str, Any]
) -> nbformat.NotebookNode:
    """Run a notebook, and write it without timings, so that the same run gives the same file."""
    known = papermill.inspect_notebook(notebook)
    for name in parameters:  # papermill would only warn about a misspelt one
        find(name, known, "parameter")
    done = papermill.execute_notebook(
        notebook,
        None,
        parameters or None,
        cwd=NOTEBOOKS,
        progress_bar=False,
        extra_arguments=["--log-level=CRITICAL"],
    )
    done.metadata.pop("papermill", None)
    done.metadata["language_info"] = {"name": "python"}
    for cell in done.cells:
        cell.metadata = {"tags": cell.metadata["tags"]} if cell.metadata.get("tags") else {}
        join_streams(cell.get("outputs", []))
    if output:
        output.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(nbformat.from_dict(done), output)
    return done


def join_streams(outputs: list[Any]) -> None:
    """Printed text arrives in pieces whose number depends on timing."""
    for n in range(len(outputs) - 1, 0, -1):
        if "name" in outputs[n] and outputs[n]["name"] == outputs[n - 1].get("name"):
            outputs[n - 1]["text"] += outputs.pop(n)["text"]


def run(notebook: Path, output: Path, parameters: dict[str, Any]) -> str:
    if why := missing_download(notebook):
        return f"Skipped {notebook.stem}: {why}"
    start = time.perf_counter()
    try:
        execute(notebook, output, parameters)
    except papermill.PapermillExecutionError as error:
        return f"FAILED {output.stem}, in cell {error.exec_count}: {error.ename}: {error.evalue}"
    return f"Ran {output.stem} in {time.perf_counter() - start:.0f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("starts", nargs="*", help="how the notebooks' names start; by default, all")
    parser.add_argument("--store", action="store_true", help="keep the outputs in notebooks/")
    arguments = parser.parse_args()
    os.environ.setdefault("SKILLBIAS_FIGURES", "figures")  # this is no trial run
    starts = tuple(arguments.starts or [""])
    chosen = [path for path in sorted(NOTEBOOKS.glob("*.ipynb")) if path.name.startswith(starts)]
    if not chosen:
        parser.error(f"no notebook's name starts with {' or '.join(starts)}")
    jobs: list[tuple[Path, Path, dict[str, Any]]] = [
        (path, path if arguments.store else BUILD / path.name, {}) for path in chosen
    ]
    journals = data_folder() / "tta" / "journals"
    again = [p for p in chosen if p.name.startswith(ON_REAL_JOURNALS) and not arguments.store]
    if any(journals.glob("*.csv")):
        real = {"journals": str(journals.resolve())}
        jobs += [(path, BUILD / f"{path.stem}-real-journals.ipynb", real) for path in again]
    elif again:
        print(f"Skipped the runs on real journals: they need tta/journals. {NOTHING_DOWNLOADED}")
    failed = False
    with ProcessPoolExecutor(2) as pool:
        for outcome in pool.map(run, *zip(*jobs, strict=True)):
            print(outcome, flush=True)
            failed |= outcome.startswith("FAILED")
    sys.exit(failed)


if __name__ == "__main__":
    main()
