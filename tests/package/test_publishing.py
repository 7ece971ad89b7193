"""Publishing an edition: what is new, what is withdrawn, and what must never leave."""

import json
import re
import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_utils.cli import main
from course_utils.commands.contents import course_files

FIRST, SECOND, EXAM = "01_first.ipynb", "02_second.ipynb", "assessment/exam.ipynb"
COPY = "svm-copy-0123456789abcdef0123"


def save(path, *cells):
    path.parent.mkdir(parents=True, exist_ok=True)
    cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(new_notebook(cells=cells), path)


def put(path, content="x"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def copy(folder, course):
    return main([str(folder), "--copy-only", "--course", str(course)])


@pytest.fixture
def course(tmp_path):
    for name in (FIRST, SECOND, EXAM):
        save(tmp_path / "course" / name, f"# {name}")
    return tmp_path / "course"


@pytest.fixture
def published(course, tmp_path):
    assert copy(tmp_path / "for-students", course) == 0
    return tmp_path / "for-students"


def test_what_is_newly_published_is_listed(course, published, capsys):
    capsys.readouterr()
    put(course / "data/week 2.csv")
    copy(published, course)
    assert capsys.readouterr().out.endswith("Newly published:\n    data/week 2.csv\n")


@pytest.mark.parametrize("old_record", [False, True])
def test_a_dropped_file_is_withdrawn_but_its_students_keep_it(
    course, published, tmp_path, capsys, old_record
):
    copy(tmp_path / "early", published)
    if old_record:
        record = json.loads((published / ".svm-course.json").read_bytes())
        origins = {name: origin.partition(".")[0] for name, origin in record["origins"].items()}
        old = {"format": 2, "origins": origins, "course": record["course"]}
        put(published / ".svm-course.json", json.dumps(old))
    for name in (SECOND, EXAM):
        (course / name).unlink()
    assert copy(published, course) == 0
    assert f"Withdrawn: {SECOND}, {EXAM}." in capsys.readouterr().out
    assert not (published / EXAM).exists() and not (published / SECOND).exists()
    assert copy(tmp_path / "early", published) == copy(tmp_path / "late", published) == 0
    assert (tmp_path / "early" / EXAM).exists() and not (tmp_path / "late" / EXAM).exists()


@pytest.mark.parametrize("trace", ["progress.jsonl", ".ipynb_checkpoints/x", FIRST, "mine.ipynb"])
def test_where_someone_has_worked_nothing_is_deleted_and_nothing_is_passed_on(
    course, published, tmp_path, capsys, trace
):
    save(published / trace, "mine")
    (course / EXAM).unlink()
    assert copy(published, course) == 0 and (published / EXAM).exists()
    assert f"No longer in the course: {EXAM}" in capsys.readouterr().out
    assert copy(tmp_path / "late", published) == 0 and not (tmp_path / "late" / EXAM).exists()


def test_the_usual_folder_of_a_student_is_never_taken_for_a_published_one(course, tmp_path):
    copy(tmp_path / "my-svm-course", course)
    (course / EXAM).unlink()
    assert copy(tmp_path / "my-svm-course", course) == 0
    assert (tmp_path / "my-svm-course" / EXAM).exists()


def test_an_edition_that_is_out_of_reach_withdraws_nothing(course, published):
    shutil.rmtree(course)
    assert main([str(published), "--copy-only"]) == 0
    assert course_files(published) == [FIRST, SECOND, EXAM]


PRIVATE = {
    "marks.csv": "who,mark\n",
    "assessment/Notes 2026.xlsx": "anything",
    "hw1_marks.pdf": "anything",
    "class.csv": "Name;ID;Email address\n",
    "data/results.csv": "\ufeffname,id,email,total,flags,centre\n",
    "data/résultats.csv": f"nom;total;sujet\nAda;20;{COPY}\n".encode("utf-16"),
    "data/ada.html": f'<meta name="copy" content="{COPY}">',
    "data/class.csv": "Student,ID,SIS User ID,SIS Login ID,Section\n",
    "ada.ipynb": nbformat.writes(new_notebook(cells=[new_code_cell(f"open_copy('{COPY}')")])),
}


@pytest.mark.parametrize("name", [*PRIVATE, "data/download.zip"])
def test_marks_and_submissions_are_refused(course, published, capsys, name):
    put(course / name, PRIVATE.get(name, ""))
    if name.endswith(".zip"):
        with zipfile.ZipFile(course / name, "w", zipfile.ZIP_DEFLATED) as packed:
            packed.writestr("Ada/a.ipynb", PRIVATE["ada.ipynb"])
    assert copy(published, course) == 1 and not (published / name).exists()
    assert f"{course / name} looks like marks" in capsys.readouterr().err


def test_the_site_refuses_marks_that_a_lesson_links_to(course, tmp_path, capsys):
    put(course / "marks.csv")
    save(course / FIRST, "[marks](marks.csv)")
    assert main(["site", str(tmp_path / "site"), "--course", str(course)]) == 1
    assert "looks like marks" in capsys.readouterr().err and not (tmp_path / "site").exists()


@pytest.mark.parametrize("name", ["data/grades.csv", "lecture notes.zip"])
def test_what_only_sounds_like_marks_is_published(course, published, name):
    put(course / name, "Student,hours,grade\n1,4,12\n")
    assert copy(published, course) == 0 and (published / name).exists()


def test_marks_in_the_published_folder_stop_the_instructor_and_reach_no_student(
    course, published, tmp_path
):
    put(published / "marks.csv")
    assert copy(published, course) == 1 and copy(tmp_path / "work", published) == 0
    assert course_files(tmp_path / "work", "**/*") == [FIRST, SECOND, EXAM]


def test_an_editors_backup_is_not_published(course, published):
    put(course / f"{EXAM}~")
    assert copy(published, course) == 0 and not (published / f"{EXAM}~").exists()


def test_update_deletes_nothing(course, published):
    (course / EXAM).unlink()
    assert main(["update", str(published)]) == 0 and (published / EXAM).exists()


@pytest.mark.parametrize("tag", ["Solution", "solutions", "soluton", "solution, hard", "corrigé"])
def test_a_solution_with_a_misspelt_tag_is_not_published(course, published, capsys, tag):
    notebook = json.loads((course / EXAM).read_bytes())
    notebook["cells"].append(new_markdown_cell("It is 42.") | {"metadata": {"tags": [tag]}})
    put(course / EXAM, json.dumps(notebook))
    assert copy(published, course) == 1 and b"It is 42" not in (published / EXAM).read_bytes()
    assert "students would see cell 2" in capsys.readouterr().err


def test_a_lessons_pictures_follow_it_and_its_other_files_are_named(
    course, published, tmp_path, capsys
):
    shown = ["img/a b.png", "img/c.svg", "img/deep/d.jpg", "img/e.png", "img/f(1).png"]
    for name in [*shown, "img/answer.png", "img/unused.png", "tables/t.csv", "../outside.png"]:
        put(course / name)
    text = '![a](img/a%20b.png "A") <img src="./img/c.svg?raw=1"> ![e][e] ![](../outside.png)'
    text += " ![]( img/f(1).png ) ![](img/absent.png) <!-- ![](img/unused.png) -->\n\n"
    save(course / FIRST, text + "[e]: img/e.png", new_code_cell('read_table("tables/t.csv")'))
    solution = new_markdown_cell("![](../img/answer.png)", metadata={"tags": ["solution"]})
    save(course / EXAM, "![](<../img/deep/d.jpg>)", solution)
    assert copy(published, course) == copy(tmp_path / "work", published) == 0
    named = re.findall(r"names (.*), which is NOT published", capsys.readouterr().out)
    assert named == ["../outside.png", "img/absent.png", "tables/t.csv"]
    assert course_files(tmp_path / "work", "**/*") == sorted([FIRST, SECOND, EXAM, *shown])
