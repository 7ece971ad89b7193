import json
import os
import re
import subprocess
import sys

import pytest
from jupyterlab.labapp import LabApp
from nbval.plugin import get_sanitize_patterns
from support import NOTEBOOKS, ROOT

from course_utils import cli
from course_utils.commands.launch import LAB_SETTINGS
from course_utils.commands.server import keep_stills
from course_utils.widgets.output import OURS, WIDGET


@pytest.fixture
def launched(monkeypatch, tmp_path):
    calls = []
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(LabApp, "launch_instance", calls.append)
    return calls


def test_it_copies_every_lesson_and_never_overwrites(tmp_path, launched):
    assert cli.main(["--copy-only"]) == 0
    folder = tmp_path / "my-svm-course"
    for lesson in NOTEBOOKS.glob("*.ipynb"):
        assert (folder / lesson.name).read_bytes() == lesson.read_bytes()
    (folder / "00_welcome.ipynb").write_text("my work")
    (folder / "04_kernels.ipynb").unlink()
    cli.main(["--copy-only"])
    assert (folder / "00_welcome.ipynb").read_text() == "my work"
    assert (folder / "04_kernels.ipynb").exists() and not launched


@pytest.mark.parametrize(
    ("words", "folder", "passed"),
    [
        ([], "my-svm-course", []),
        (["--port", "8890"], "my-svm-course", ["--port=8890"]),
        (["--no-browser", "mes cours é"], "mes cours é", ["--no-browser"]),
        (["a/b", "--port=1", "--browser", "my fox"], "a/b", ["--port=1", "--browser=my fox"]),
        (["--no-browser", "--", "work"], "work", ["--no-browser"]),
        (["--", "-odd"], "-odd", []),
        (["--ServerApp.port", "1", "work", "-y"], "work", ["--ServerApp.port=1", "-y"]),
        (["./update"], "update", []),
        (["--", "update"], "update", []),
    ],
)
def test_other_options_pass_on(tmp_path, launched, words, folder, passed):
    cli.main(words)
    (arguments,) = launched
    assert arguments[0] == f"--ServerApp.root_dir={tmp_path.resolve() / folder}"
    assert arguments[2:] == [*LAB_SETTINGS, *passed]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--no-browsr", "work"], "Did you mean --no-browser?"),
        (["--copy-onyl", "work"], "Did you mean --copy-only?"),
        (["work", "--port"], "--port needs a value"),
        (["one", "two"], "unrecognized arguments: two"),
    ],
)
def test_a_mistyped_command_does_nothing(tmp_path, launched, capsys, words, said):
    with pytest.raises(SystemExit, match="2"):
        cli.main(words)
    assert said in capsys.readouterr().err and not launched and not list(tmp_path.iterdir())


def test_a_subcommands_name_is_a_folder_only_as_a_path(tmp_path, launched):
    cli.main(["./update", "--copy-only"])
    assert cli.main(["update"]) == 1 and not launched  # There is no my-svm-course to update.
    assert {path.name for path in tmp_path.iterdir()} == {"update"}
    cli.main(["./update"])
    assert launched[0][0] == f"--ServerApp.root_dir={tmp_path.resolve() / 'update'}"
    assert cli.main(["update", "update"]) == 0 and len(launched) == 1


def test_a_folder_that_cannot_be_made(tmp_path, launched, capsys):
    (tmp_path / "taken").write_text("a file")
    assert cli.main(["taken"]) == 1
    assert "Name another place" in capsys.readouterr().err and not launched


def test_importing_changes_nothing():
    code = """
import sys, course_utils
assert "sklearn" not in sys.modules
import matplotlib
before = [*dict.items(matplotlib.rcParams)]
from course_utils import *
KernelExplorer().still()
assert [*dict.items(matplotlib.rcParams)] == before and "matplotlib.pyplot" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_printing_survives_a_cp1252_console(tmp_path):
    code = """
import pandas as pd
from course_utils.cli import main
from course_utils.project import split_table
from course_utils.exercises.welcome import accuracy
main(["γ", "--copy-only"])
accuracy.check(accuracy.answer)
split_table(pd.DataFrame({"x": [1.5, 2.5] * 10, "ξ": ["α", "β"] * 10}))
"""
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, env=env)
    assert all(text in printed for text in [rb"\u03b3", b"Right", rb"\u03be"])


@pytest.mark.parametrize("timing", ["12.3 ms", "0.45 s", "7 µs", "7 μs"])
def test_nbval_hides_timings_whatever_the_system_encoding(timing):
    text = (ROOT / "tests/nbval.cfg").read_text(encoding="cp1252")
    (pattern, replacement), _ = get_sanitize_patterns(text)
    assert re.sub(pattern, replacement, f"took {timing}, 3 steps") == "tookTIME, 3 steps"


def test_saving_changes_only_the_courses_widgets():
    def output(metadata):
        return {"data": {WIDGET: {"model_id": "1"}, "text/plain": "?"}, "metadata": metadata}

    outputs = [output({OURS: {}}), output({}), {"text": "mine"}]
    notebook = {"metadata": {}, "cells": [{"source": "import course_utils", "outputs": outputs}]}
    with_state = json.loads(json.dumps(notebook)) | {"metadata": {"widgets": {}}}
    for content in (notebook, with_state):
        keep_stills({"type": "notebook", "content": content}, path="a.ipynb")
    assert outputs[0]["data"] == {"text/plain": "?"}
    assert outputs[1:] == [output({}), {"text": "mine"}]
    assert WIDGET in with_state["cells"][0]["outputs"][0]["data"]
