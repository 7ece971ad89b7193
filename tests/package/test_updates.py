"""Corrections reach a student's folder, and their work is never touched."""

import errno
import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from jupyterlab.labapp import LabApp
from support import NOTEBOOKS

from course_utils.cli import main
from course_utils.commands import folders, lessons
from course_utils.commands.editions import fingerprint, released_editions
from course_utils.files import remove_drafts, write_atomically

FROZEN = Path(__file__).parent / "folders"
WELCOME = "00_welcome.ipynb"


@pytest.fixture(params=["format_1", "format_2", "format_3"])
def folder(request, tmp_path):
    """A folder with lesson 00 in an older edition: the first release's, or one on record."""
    return shutil.copytree(FROZEN / request.param, tmp_path / "mes cours")


def change(path, edit):
    notebook = nbformat.read(path, as_version=4)
    edit(notebook)
    nbformat.write(notebook, path)


def run_it(notebook):
    notebook.cells[2].update(
        execution_count=7, outputs=[nbformat.v4.new_output("stream", text="!")]
    )
    notebook.cells.append(nbformat.v4.new_code_cell())
    notebook.metadata.language_info = {"name": "python", "version": "3.13"}


def work_on_it(notebook):
    notebook.cells[2].source += "\n# mine"


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def is_current(path, name=None):
    return path.read_bytes() == (NOTEBOOKS / (name or path.name)).read_bytes()


@pytest.mark.parametrize("use", [lambda notebook: None, run_it])
def test_an_unedited_lesson_is_replaced(folder, use, capsys):
    change(folder / WELCOME, use)
    assert main([str(folder), "--copy-only"]) == 0
    assert all(map(is_current, folder.glob("[0-9]*"))) and "1 updated" in capsys.readouterr().out


@pytest.mark.parametrize("content", ["", nbformat.writes(nbformat.v4.new_notebook())])
def test_an_empty_lesson_is_replaced(folder, content):
    (folder / WELCOME).write_text(content)
    main([str(folder), "--copy-only"])
    assert is_current(folder / WELCOME)


@pytest.mark.parametrize(
    "content", [b'{"cells": [{"cell_t', b"\xff\xfe", b"[1]", b'{"cells": [3]}']
)
def test_a_damaged_lesson_is_kept(folder, content):
    (folder / WELCOME).write_bytes(content)
    main([str(folder), "--copy-only"])
    assert (folder / WELCOME).read_bytes() == content


def test_an_edited_lesson_stays_and_the_printed_command_puts_the_new_one_beside_it(folder, capsys):
    change(folder / WELCOME, work_on_it)
    mine = (folder / WELCOME).read_bytes()
    main([str(folder), "--copy-only"])
    printed = capsys.readouterr().out
    assert f"newer edition exists of lessons that you have edited: {WELCOME}" in printed
    command = shlex.split(printed.splitlines()[-1], posix=sys.platform != "win32")
    for _ in range(2):
        assert main([word.strip('"') for word in command[1:]]) == 0
    (new,) = folder.glob("*.new*")
    assert is_current(new, WELCOME) and (folder / WELCOME).read_bytes() == mine
    capsys.readouterr()
    main([str(folder), "--copy-only"])
    assert "newer" not in capsys.readouterr().out


def test_a_file_in_the_way_of_the_new_edition_is_kept(folder):
    change(folder / WELCOME, work_on_it)
    (folder / "00_welcome.new.ipynb").write_text("mine too")
    main(["update", str(folder)])
    assert (folder / "00_welcome.new.ipynb").read_text() == "mine too"
    assert is_current(folder / "00_welcome.new2.ipynb", WELCOME)


@pytest.mark.parametrize("use", [run_it, work_on_it])
def test_a_current_lesson_is_left_in_peace(tmp_path, use, capsys):
    main([str(tmp_path), "--copy-only"])
    change(tmp_path / WELCOME, use)
    before = files_in(tmp_path)
    main(["update", str(tmp_path)])
    assert files_in(tmp_path) == before
    assert "edition" not in capsys.readouterr().out.replace(str(tmp_path), "")


def test_a_process_killed_in_mid_copy_leaves_whole_lessons(folder):
    old = (folder / WELCOME).read_bytes()
    code = "import os, sys, course_utils.cli as c; os.fsync = lambda _: os._exit(9); c.main()"
    assert subprocess.run([sys.executable, "-c", code, folder, "--copy-only"]).returncode == 9
    assert [path.read_bytes() for path in folder.glob("[0-9]*")] == [old]
    main([str(folder), "--copy-only"])
    assert all(map(is_current, folder.glob("[0-9]*"))) and not list(folder.rglob("*.part"))


def test_a_damaged_record_loses_nothing_and_a_later_one_is_refused(folder, capsys):
    change(folder / WELCOME, work_on_it)
    mine = (folder / WELCOME).read_bytes()
    (folder / folders.RECORD).write_text("{")
    assert main([str(folder), "--copy-only"]) == 0
    (folder / folders.RECORD).write_text(json.dumps({"format": folders.FORMAT + 1}))
    assert main([str(folder), "--copy-only"]) == 1
    assert "later release" in capsys.readouterr().err and (folder / WELCOME).read_bytes() == mine


def test_the_first_release_is_known_by_its_fingerprints():
    assert fingerprint(FROZEN / "format_1" / WELCOME) == released_editions()[WELCOME][0]


def tag_it(notebook):
    notebook.cells[0].metadata.tags = ["mine"]


def change_its_slides(notebook):
    notebook.cells[0].metadata.slideshow = {"slide_type": "notes"}


def inspect_it(notebook):
    """What JupyterLab's property inspector writes, without being asked."""
    for cell in notebook.cells:
        cell.metadata = {"tags": [], "slideshow": {"slide_type": ""}, **cell.metadata}


@pytest.mark.parametrize("edit", [tag_it, change_its_slides])
def test_tags_and_slide_types_are_work(folder, edit, capsys):
    change(folder / WELCOME, edit)
    mine = (folder / WELCOME).read_bytes()
    for _ in range(2):
        assert main([str(folder), "--copy-only"]) == 0
        assert (folder / WELCOME).read_bytes() == mine and "newer" in capsys.readouterr().out


@pytest.mark.parametrize(("edit", "is_kept"), [(tag_it, True), (inspect_it, False)])
def test_a_correction_of_slide_types_reaches_those_who_changed_none(tmp_path, edit, is_kept):
    course, work = shutil.copytree(FROZEN / "format_1", tmp_path / "course"), tmp_path / "work"
    main([str(work), "--copy-only", "--course", str(course)])
    change(work / WELCOME, edit)
    change(course / WELCOME, change_its_slides)
    main([str(work), "--copy-only"])
    assert ((work / WELCOME).read_bytes() != (course / WELCOME).read_bytes()) == is_kept


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_record_of_format_2_tells_a_removed_tag_from_a_new_edition(tmp_path, language, capsys):
    main([str(tmp_path), "--copy-only", "--lang", language])
    record = json.loads((tmp_path / folders.RECORD).read_bytes())
    origins = {name: origin.partition(".")[0] for name, origin in record["origins"].items()}
    old = {"format": 2, "origins": origins, "course": "", "language": language}
    (tmp_path / folders.RECORD).write_text(json.dumps(old))
    change(tmp_path / WELCOME, lambda notebook: notebook.cells[2].metadata.pop("tags"))
    mine = (tmp_path / WELCOME).read_bytes()
    assert main(["update", str(tmp_path)]) == 0
    assert (tmp_path / WELCOME).read_bytes() == mine and not list(tmp_path.glob("*.new*"))
    assert json.loads((tmp_path / folders.RECORD).read_bytes()) == record


def test_an_update_that_lost_its_record_writes_no_second_new_edition(folder, capsys):
    change(folder / WELCOME, work_on_it)
    main([str(folder), "--copy-only"])
    record = (folder / folders.RECORD).read_bytes()
    main(["update", str(folder)])
    (folder / folders.RECORD).write_bytes(record)
    main(["update", str(folder)])
    assert [path.name for path in folder.glob("*.new*")] == ["00_welcome.new.ipynb"]


def test_a_lesson_that_another_update_has_just_written_is_no_students_work(folder, monkeypatch):
    def slow(path):
        found = fingerprint(path)
        if path.name == WELCOME:
            shutil.copy(NOTEBOOKS / WELCOME, path)
        return found

    main([str(folder), "--copy-only"])
    (folder / WELCOME).unlink()
    monkeypatch.setattr(lessons, "fingerprint", slow)
    assert main(["update", str(folder)]) == 0
    assert not list(folder.glob("*.new*"))


def test_simultaneous_updates_leave_one_new_edition_and_no_draft(folder):
    change(folder / WELCOME, work_on_it)
    (folder / ".svm-course-0badf00d.part").write_text("left by a killed update")
    command = [sys.executable, "-m", "course_utils.cli", "update", folder]
    running = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(4)]
    assert [process.wait() for process in running] == [0] * 4
    assert [path.name for path in folder.glob("*.new*")] == ["00_welcome.new.ipynb"]
    assert not list(folder.rglob("*.part"))


def test_a_write_survives_the_removal_of_its_draft(tmp_path, monkeypatch):
    sweeps = iter([lambda: remove_drafts(tmp_path), lambda: None])
    monkeypatch.setattr(os, "fsync", lambda _: next(sweeps)())
    write_atomically(tmp_path / "file", b"whole")
    assert files_in(tmp_path) == {tmp_path / "file": b"whole"}


@pytest.mark.parametrize("code", [errno.ENOSPC, errno.EROFS])
def test_lessons_that_cannot_be_updated_still_open(folder, tmp_path, monkeypatch, capsys, code):
    def refuse(_):
        raise OSError(code, os.strerror(code))

    launched, before = [], files_in(folder)
    monkeypatch.setattr(LabApp, "launch_instance", launched.append)
    monkeypatch.setattr(os, "fsync", refuse)
    assert main([str(folder)]) == 0 and len(launched) == 1 and files_in(folder) == before
    said = capsys.readouterr().out
    assert f"cannot use {folder}" in said and os.strerror(code) in said and ".part" not in said
    assert main([str(folder), "--copy-only"]) == main([str(tmp_path / "new")]) == 1
    assert len(launched) == 1


def test_a_folder_of_format_3_passes_on_nothing_that_was_withdrawn(tmp_path):
    assert main([str(tmp_path), "--copy-only", "--course", str(FROZEN / "format_3")]) == 0
    assert [path.name for path in tmp_path.glob("[!.]*")] == [WELCOME]


@pytest.mark.parametrize("call", ["read_bytes", "replace"])
def test_a_lesson_that_another_program_holds_waits_for_the_next_start(folder, capsys, call):
    def refuse(*paths):
        if folder / WELCOME in paths:
            raise PermissionError(errno.EACCES, "in use", str(paths[0]))
        return usual(*paths)

    usual = getattr(Path, call)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Path, call, refuse)
        assert main([str(folder), "--copy-only"]) == 0
    said = capsys.readouterr().out
    assert f"stay as they are: {WELCOME}. Close" in said and "edited" not in said
    assert is_current(folder / "15_svms_today.ipynb") and not list(folder.rglob("*.part"))
    main([str(folder), "--copy-only"])
    assert is_current(folder / WELCOME)


def test_a_change_of_language_is_not_called_an_update(tmp_path, capsys):
    main([str(tmp_path), "--copy-only", "--lang", "fr"])
    change(tmp_path / WELCOME, work_on_it)
    capsys.readouterr()
    main([str(tmp_path), "--copy-only", "--lang", "en"])
    said = capsys.readouterr().out
    assert "now in English" in said and "updated" not in said
    main([str(tmp_path), "--copy-only"])
    for text in (said, capsys.readouterr().out):
        assert f"own language: {WELCOME}" in text and "newer" not in text
