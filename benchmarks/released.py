"""Run code with a release's package in place of this one, to compare the two."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

FIRST, SECOND, THIRD = "7ad4f84", "1fc0d0e", "e3b38c0"
ROOT = Path(__file__).parents[1]


@contextmanager
def environment(released):
    """The variables under which Python imports the package of this commit, or with None ours."""
    with tempfile.TemporaryDirectory() as folder:
        source = ROOT / "src"
        if released:
            packed = subprocess.check_output(["git", "archive", released, "src"], cwd=ROOT)
            with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
                archive.extractall(folder, filter="data")
            source = Path(folder) / "src"
        compileall.compile_dir(source, quiet=1)  # as an installed package is
        yield os.environ | {"PYTHONPATH": f"{source}{os.pathsep}{ROOT / 'benchmarks'}"}


def run(code, *arguments, released):
    """What `code` prints, in a process of its own. `released` is a commit, or None."""
    command = [sys.executable, "-c", code, *map(str, arguments)]
    with environment(released) as variables:
        return subprocess.run(command, env=variables, check=True, capture_output=True).stdout
