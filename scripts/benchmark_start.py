"""From a new clone to the first live explorer, with uv's cache warm, for scripts/benchmark.py."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from freeze import ROOT
from lab import PANEL, open_browser, open_lab
from playwright.sync_api import Browser
from uv import find_uv_bin


def first_explorer(commit: str, browser: Browser) -> Iterator[tuple[str, float]]:
    """Seconds until the explorer is live. Then those of `svm-course progress`."""
    with tempfile.TemporaryDirectory() as clone:
        subprocess.run(["git", "clone", "-q", "--no-checkout", ROOT, clone], check=True)
        subprocess.run(["git", "checkout", "-q", commit], cwd=clone, check=True)
        python = Path(clone, ".venv", "Scripts" if sys.platform == "win32" else "bin", "python")
        start = time.perf_counter()
        subprocess.run([find_uv_bin(), "sync", "-q", "--no-dev"], cwd=clone, check=True)
        with open_lab(browser, python=str(python)) as lab:
            lab.open("00_welcome.ipynb")
            lab.page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")
            lab.page.locator(".svm-status").first.wait_for(state="attached")
            yield "first_explorer_s", time.perf_counter() - start
            lab.page.wait_for_function(f"{PANEL}.node.querySelector('.svm-quiz')")
            command = [str(python), "-m", "course_utils.cli", "progress", str(lab.folder)]
            start = time.perf_counter()
            subprocess.run(command, cwd=clone, check=True, capture_output=True)
            yield "progress_s", time.perf_counter() - start


def measure(before: str | None) -> Iterator[tuple[str, float]]:
    """Three turns of the last commit, and of the commit `before`."""
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # As on a student's computer.
    commits = {"": "HEAD"} | ({"before_": before} if before else {})
    with open_browser() as browser:
        for turn in range(1, 4):
            for prefix, commit in commits.items():
                for name, seconds in first_explorer(commit, browser):
                    yield f"{prefix}turn_{turn}_{name}", seconds
