"""A printed command gives its program the very words that were meant."""

import json
import shutil
import sys

import pytest
from support import run

from course_utils.commands.shell import for_windows


def test_plain_words_need_one_line():
    assert for_windows([r"C:\svm\svm-course.exe", "update", r"C:\Zoé"]).count("\n") == 0


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32" or not shutil.which("pwsh"), reason="needs pwsh")
def test_powershell_reads_its_line(tmp_path):
    program = tmp_path / "Zoé O'Neil" / "python"
    program.parent.mkdir()
    program.symlink_to(sys.executable)
    (tmp_path / "echo.py").write_text("import json, sys; print(json.dumps(sys.argv[1:]))")
    words = ["--course", r"C:\my course", "l’été", "$HOME `a; (b) & @c #d", "a,b"]
    line = for_windows([str(program), "echo.py", *words]).splitlines()[1]
    quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    with pytest.MonkeyPatch.context() as patch:
        for name, value in quiet.items():
            patch.setenv(name, value)
        assert json.loads(run("pwsh", "-NoProfile", "-Command", line, cwd=tmp_path)) == words
