"""Windows's own Python, under Wine: the commands and a lesson, from the wheel.

Wine hides the limit of 260 characters on a path, and has no PowerShell.
"""

import csv
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import run
from uv import find_uv_bin

pytestmark = pytest.mark.slow
HERE = Path(__file__).parent
OLD_FOLDER = HERE.parent / "package" / "folders" / "format_2"
WELCOME = "00_welcome.ipynb"
WINE = {
    "WINEARCH": "win64",
    "WINEDEBUG": "-all",
    "WINEDLLOVERRIDES": "mscoree=;mshtml=;ucrtbase=n,b;winedbg.exe=d",
    "LC_ALL": "C.UTF-8",
    "PYTHONDONTWRITEBYTECODE": "",
}
# Runs a command while a file is open, and shared for reading (1) or not at all (0).
HOLDING = """
import _winapi, subprocess, sys
file, sharing, *command = sys.argv[1:]
_winapi.CreateFile(file, _winapi.GENERIC_READ, int(sharing), 0, _winapi.OPEN_EXISTING, 0, 0)
sys.exit(subprocess.call(command))
"""


def on_windows(path):
    return "Z:" + str(path).replace("/", "\\")


class Windows:
    def __init__(self, home):
        self.home, self.python = home, home / "py" / "python.exe"
        self.command = home / "py" / "Scripts" / "svm-course.exe"
        places = ";".join(on_windows(home / "py" / name) for name in ("", "Library/bin"))
        self.env = os.environ | WINE | {"WINEPREFIX": str(home.parent / "wine"), "WINEPATH": places}

    def run(self, *words):
        """What a program prints to a pipe, which is in cp1252. It must succeed."""
        words = [on_windows(word) if isinstance(word, Path) else word for word in words]
        options = {"cwd": self.home, "env": self.env, "input": "", "encoding": "cp1252"}
        done = subprocess.run(["wine", *words], capture_output=True, timeout=600, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def course(self, *words):
        return self.run(self.command, *words)


@pytest.fixture(scope="module")
def windows(wheel, tmp_path_factory):
    if not (source := os.environ.get("SVM_COURSE_WINDOWS_PYTHON")) or not shutil.which("wine"):
        pytest.skip("this needs Wine, and a Python in SVM_COURSE_WINDOWS_PYTHON: see .ci/run")
    windows = Windows(tmp_path_factory.mktemp("windows") / "Zoé Martin")
    prefix = shutil.copytree(source, windows.home / "py")
    packages = prefix / "Lib" / "site-packages"
    target = ["--target", packages, "--python-platform", "x86_64-pc-windows-msvc"]
    target += ["--python-version", "3.12", "--only-binary", ":all:"]
    # Wine 8 lacks a function that later versions of rpds call, and hangs in WMI.
    wanted = [wheel, "pip", "rpds-py==0.18.0"]
    run(find_uv_bin(), "pip", "install", *target, *wanted, cwd=windows.home)
    (packages / "sitecustomize.py").write_text("import sys; sys.modules['_wmi'] = None")
    for name in ("share", "etc"):
        shutil.copytree(packages / name, prefix / name, dirs_exist_ok=True)
    try:
        windows.run("wineboot", "-i")
        windows.run("winecfg", "-v", "win10")
        # Only an installer that runs on Windows writes svm-course.exe.
        pip = ["-m", "pip", "install", "--no-index", "--disable-pip-version-check"]
        windows.run(windows.python, *pip, "--no-deps", "--force-reinstall", wheel)
        yield windows
    finally:
        subprocess.run(["wineserver", "--kill"], env=windows.env)  # That of this prefix alone.


def test_a_french_lesson_runs_and_its_passes_are_recorded(windows):
    folder = windows.home / "mes leçons"
    assert on_windows(folder) in windows.course(folder.name, "--copy-only", "--lang", "fr")
    in_folder = f"import os, runpy; os.chdir({folder.name!r}); runpy.run_path('probe.py')"
    shutil.copy(HERE / "run_and_probe.py", folder / "probe.py")
    assert "2 shown, 2 responded" in windows.run(windows.python, "-c", in_folder, WELCOME)
    progress = windows.course("progress", folder)
    assert "Suite" in progress and "00_welcome" in progress and "0/113" not in progress
    assert "mock_exam.solutions.ipynb" in windows.course("solutions", folder)


@pytest.mark.parametrize("sharing", ["0", "1"])
def test_a_lesson_that_is_held_open_stops_nothing(windows, sharing):
    folder = shutil.copytree(OLD_FOLDER, windows.home / f"held {sharing}")
    start = [windows.command, folder, "--copy-only"]
    said = windows.run(windows.python, "-c", HOLDING, folder / WELCOME, sharing, *start)
    assert f"stay as they are: {WELCOME}" in said and "edited" not in said
    assert (folder / "15_svms_today.ipynb").exists() and not list(folder.rglob("*.part"))
    assert "1 updated" in windows.run(*start)


def test_a_printed_command_runs_in_the_command_prompt(windows):
    folder = shutil.copytree(OLD_FOLDER, windows.home / "R&D (old)")
    (folder / WELCOME).write_bytes((folder / WELCOME).read_bytes().replace(b"# Support", b"Mine"))
    line = windows.course(folder, "--copy-only").splitlines()[-1]
    windows.run(windows.python, "-c", "import os, sys; os.system(f'\"{sys.argv[1]}\"')", line)
    assert (folder / "00_welcome.new.ipynb").exists()


def test_a_round_of_homework_and_the_quizzes_for_moodle(windows):
    (windows.home / "élèves.csv").write_text("Name\nZoé Martin\nŁukasz Wójcik\n", encoding="utf-8")
    windows.course("homework", "1", "élèves.csv")
    issued = windows.home / "svm-homework" / "1_margins"
    copy = issued / "hand-out" / "1_margins_zoe-martin.ipynb"
    assert "Zoé Martin" in copy.read_text(encoding="utf-8")
    handed_in = windows.home / "rendus" / "Zoé Martin_7_assignsubmission_file"
    handed_in.mkdir(parents=True)
    shutil.copy(copy, handed_in)
    windows.course("mark", "rendus")
    with (issued / "marked-1" / "marks.csv").open(encoding="utf-8-sig") as lines:
        flags = {row["name"]: row["flags"] for row in csv.DictReader(lines)}
    assert flags == {"Zoé Martin": "unsaved", "Łukasz Wójcik": "missing"}
    windows.course("moodle")
    assert "γ" in (windows.home / "svm-quizzes.xml").read_text(encoding="utf-8")
