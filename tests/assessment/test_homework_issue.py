"""`svm-course homework`: seeds, the archive, practice, private questions and what stays private."""

import hmac
import os
import shlex
import shutil
import zipfile

import nbformat
import numpy as np
import pytest
from homework_class import (
    ADA,
    EMILE,
    FROZEN,
    LIST,
    RIGHT,
    TINY,
    WEI,
    Class,
    as_bytes,
    command,
    read_marks,
    work_on,
)
from support import ROOT

from course_utils.commands.homework import archive
from course_utils.commands.homework.archive import Archive


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(archive.platformdirs, "user_data_path", lambda _: tmp_path / "user data")


@pytest.fixture
def group(tmp_path):
    return Class(tmp_path)


def edited(folder, old, new):
    """The tiny assignment, with one change."""
    text = TINY.read_text(encoding="utf-8")
    assert old in text
    (folder / TINY.name).write_text(text.replace(old, new), encoding="utf-8")
    return folder / TINY.name


def data_of(group):
    return {copy.student.name: copy.given["X"] for copy in Archive(group.assignment).copies()}


def test_data_are_seeded_by_an_hmac_of_the_assignment_and_the_student(group):
    secret = (group.folder / "secret.txt").read_bytes()
    digest = hmac.digest(secret, b'["seed", "tiny", "Ada Lovelace", "001", "", ""]', "sha256")
    expected = np.random.default_rng(int.from_bytes(digest)).normal(size=(6, 2)).round(3)
    assert data_of(group)[ADA] == expected.tolist()
    assert len({str(X) for X in data_of(group).values()}) == 3


def test_only_the_same_secret_gives_the_same_copies(group, tmp_path):
    (tmp_path / "same/svm-homework").mkdir(parents=True)
    shutil.copy(group.folder / "secret.txt", tmp_path / "same/svm-homework")
    backwards = f"Name,ID\n{WEI},003\n{EMILE},002\n{ADA},001\n"
    assert Class(tmp_path / "same", backwards).copies() == group.copies()
    assert data_of(Class(tmp_path / "other"))[ADA] != data_of(group)[ADA]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_only_the_instructor_can_read_the_secret_and_the_archive(group):
    for path in (group.folder, group.folder / "secret.txt", group.assignment / "archive"):
        assert path.stat().st_mode & 0o077 == 0


def test_a_copy_holds_no_key_no_solution_no_hidden_data_and_no_other_student(group):
    text = group.copy(1).read_text(encoding="utf-8")
    nbformat.validate(nbformat.reads(text, as_version=4))
    secret = (group.folder / "secret.txt").read_text()
    private = [secret, "key.", "unseen_signs", "mean(axis", "Borel"]
    assert ADA in text and not [word for word in private if word in text]


def test_late_students_are_added_and_no_issued_copy_changes(group, capsys):
    before = group.copies()
    group.copy(2).unlink()
    assert group.issue("ID;Name\n4;Late Comer\n2;BOREL Emile\n") == 0  # Excel drops the zeros.
    assert "1 new, 1 already issued" in capsys.readouterr().out
    assert before.items() < group.copies().items() and len(group.copies()) == 4
    late = work_on(group.assignment / "hand-out/tiny_late-comer_4.ipynb")
    marks = group.mark({"a.ipynb": group.work(1), "b.ipynb": late})
    assert marks[ADA] == marks["Late Comer"] == ("6", "")


def test_a_late_namesake_without_an_id_is_not_guessed(tmp_path, capsys):
    group = Class(tmp_path, f"Name,ID\n{WEI},001\n{WEI},002\n")
    assert len(group.copies()) == 2
    assert group.issue(WEI) == 1 and "unclear who received" in capsys.readouterr().err


def test_the_archive_outlives_the_source_and_the_secret(tmp_path, capsys):
    group = Class(tmp_path, source=edited(tmp_path, "Tiny homework", "First edition"))
    edited(tmp_path, "marks=2", "marks=50")
    (group.folder / "secret.txt").unlink()
    assert group.issue(f"{LIST}Late Comer,004\n") == 0
    assert "the archived edition is used" in capsys.readouterr().out
    assert b"First edition" in group.copy(4).read_bytes()
    group.source.unlink()
    assert group.mark({"a.ipynb": group.work(1)})[ADA] == ("6", "")


def test_a_key_is_corrected_in_the_archive(group):
    files = {"a.ipynb": group.work(1)}
    assert group.mark(files)[ADA] == ("6", "")
    edited(group.assignment / "archive", "marks=2", "marks=4")
    assert group.mark(files)[ADA] == ("8", "")
    assert read_marks(group.assignment / "marked-1/marks.csv")[0]["total"] == "6"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [(b'"format": 2', b'"format": 3', "later release"), (b'"given"', b"", "is damaged")],
)
def test_an_unreadable_archive_stops_the_marking(group, capsys, old, new, message):
    file = next(group.assignment.glob("archive/*.json"))
    file.write_bytes(file.read_bytes().replace(old, new))
    assert command("mark", group.hand_in({"a.ipynb": group.work(1)})) == 1
    assert message in capsys.readouterr().err


def test_moodles_worksheet_gives_a_zip_with_a_folder_for_each_participant(tmp_path):
    group = Class(tmp_path, "Identifier,Full name\nParticipant 71,A_b C\nParticipant 72,D E\n")
    with zipfile.ZipFile(group.assignment / "hand-out-for-moodle.zip") as packed:
        sent = {name.split("_")[1]: packed.read(name) for name in packed.namelist()}
    copies = group.copies()
    assert sent == {"71": copies["tiny_a-b-c.ipynb"], "72": copies["tiny_d-e.ipynb"]}


def test_a_lone_student_draws_practice_copies_and_has_one_marked(tmp_path, capsys):
    assert command("homework", TINY, "--practice") == command("homework", TINY, "--practice") == 0
    first, second = sorted(tmp_path.glob("practice_tiny*.ipynb"))
    assert first.read_bytes() != second.read_bytes() and not (tmp_path / "svm-homework").exists()
    assert command("mark", first) == 0
    assert "not marked" in capsys.readouterr().out
    slip = 'answers.give("centre", data.X.sum(axis=0))'
    (tmp_path / "mine.ipynb").write_bytes(as_bytes(work_on(second, [*RIGHT, slip])))
    assert command("mark", "mine.ipynb") == 0
    said = capsys.readouterr().out
    assert "centre: 1 / 2. This is the sum." in said and "5 out of 6" in said


def test_the_manuals_practice_commands_run_in_their_order(capsys):
    manual = (ROOT / "docs" / "homework.md").read_text(encoding="utf-8")
    block = manual.partition("### Practice")[2].split("```")[1]
    for line in block.splitlines()[1:]:
        assert command(*shlex.split(line, comments=True)[1:]) == 0
    assert "Homework 1" in capsys.readouterr().out.splitlines()[-1]


def test_a_files_name_is_short_and_tells_namesakes_apart(tmp_path):
    name = "Marie-Antoinette Joséphine de La Tour d'Auvergne-Lauraguais"
    rows = [f"{name},marie-antoinette.de-la-tour-{k}@example.org" for k in (1, 2)]
    (tmp_path / "list.csv").write_text("\n".join(["Name,Email", *rows]), encoding="utf-8")
    source = tmp_path / "5_a_long_title_for_an_assignment.ipynb"
    source.write_bytes(TINY.read_bytes())
    assert command("homework", source, "list.csv") == 0
    files = sorted(path.name for path in tmp_path.glob("svm-homework/*/hand-out/*"))
    assert files == [f"5_a_long_title_for_a_marie-antoinet_de-la-tour-{k}.ipynb" for k in (1, 2)]


def test_a_practice_copy_earns_no_credit(group, tmp_path):
    assert command("homework", TINY, "--practice") == 0
    files = {f"{ADA}.ipynb": work_on(tmp_path / "practice_tiny.ipynb"), "b.ipynb": group.work(2)}
    assert group.mark(files)[ADA] == ("", "wrong notebook")


def test_a_private_question_is_added_to_an_edition(tmp_path):
    assert command("new", "mine") == 0
    source = tmp_path / "mine/assessment/homework/5_mine.ipynb"
    notebook = nbformat.read(TINY, as_version=4)
    key = 'key.question("top", marks=4, shape=[2])(lambda a, d: compare(a, d.X.max(0), "Look."))'
    notebook.cells.append(nbformat.v4.new_code_cell(key, metadata={"tags": ["key"]}))
    nbformat.write(notebook, source)
    (tmp_path / "list.csv").write_text(LIST, encoding="utf-8")
    assert command("homework", "5", "list.csv", "--course", "mine") == 0
    group = Class(tmp_path, source=source)
    work = group.work(1, [*RIGHT, 'answers.give("top", data.X.max(axis=0))'])
    assert group.mark({"a.ipynb": work})[ADA] == ("10", "")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"key"', '"keys"', "students would see cell 2"),
        ('"solution"', '"solutions"', "students would see cell 8"),
        ('"data"', '"other"', "tag it"),
        ("Key(draw)", "Key(drew)", "cell 2 of"),
        ("rng.uniform(2, 9)", "{2, 9}", "cannot draw its data"),
    ],
)
def test_a_faulty_source_issues_nothing(tmp_path, capsys, old, new, message):
    (tmp_path / "list.csv").write_text(ADA)
    assert command("homework", edited(tmp_path, old, new), "list.csv") == 1
    assert message in capsys.readouterr().err and not list(tmp_path.rglob("hand-out/*"))


@pytest.fixture
def course(tmp_path):
    """An edition of one lesson, and one private assignment."""
    (tmp_path / "course/assessment/homework").mkdir(parents=True)
    (tmp_path / "course/data").mkdir()
    shutil.copy(TINY, tmp_path / "course/assessment/homework")
    (tmp_path / "list.csv").write_text(LIST, encoding="utf-8")
    return tmp_path / "course"


def write_lesson(course, text=""):
    cells = [nbformat.v4.new_markdown_cell(f"# Public lesson\n{text}")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), course / "01_lesson.ipynb")


def test_nothing_private_reaches_students_by_a_copy_or_the_site(course, tmp_path):
    """Not even from a folder that was moved into the course, and that a lesson links to."""
    group = Class(tmp_path, source=course / "assessment/homework/tiny.ipynb")
    group.mark({"a.ipynb": group.work(1)})
    secret = (group.folder / "secret.txt").read_bytes()
    shutil.move(group.folder, course)
    links = [f"[link]({file.relative_to(course).as_posix()})" for file in course.rglob("*.*")]
    write_lesson(course, " ".join(links))
    assert command("work", "--copy-only", "--course", course) == 0
    assert command("site", "pages", "--solutions", "--course", course) == 0
    for folder in (tmp_path / "work", tmp_path / "pages"):
        given = b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())
        private = [secret, b"unseen_signs", b"Tiny homework", b"Lovelace"]
        assert b"Public lesson" in given and not [word for word in private if word in given]


@pytest.mark.parametrize(
    "words",
    [
        ["tiny", "list.csv", "--folder", "course"],
        ["tiny", "list.csv", "--folder", "course/data/homework"],
        ["tiny", "--practice", "--folder", "course"],
        ["tiny", "course/list.csv"],
        ["course/assessment/tiny.ipynb", "list.csv"],
    ],
)
def test_a_place_that_students_receive_is_refused(course, tmp_path, capsys, words):
    write_lesson(course)
    shutil.copy(TINY, course / "assessment")
    shutil.copy("list.csv", course)
    assert command("homework", *words, "--course", course) == 1
    assert "which students receive" in capsys.readouterr().err
    assert not list(tmp_path.rglob("archive")) and not list(tmp_path.rglob("secret.txt"))


def test_an_edition_is_recognised_without_being_named(tmp_path, monkeypatch, capsys):
    assert command("new", "mine") == 0
    (tmp_path / "list.csv").write_text(ADA)
    monkeypatch.chdir(tmp_path / "mine")
    assert command("homework", TINY, tmp_path / "list.csv") == 1
    assert "which students receive" in capsys.readouterr().err


def test_the_first_formats_are_still_marked(tmp_path):
    shutil.copytree(FROZEN / "issued", tmp_path / "svm-homework")
    assert command("mark", FROZEN / "handed-in") == 0
    ada, emile = read_marks(tmp_path / "svm-homework/tiny/marked-1/marks.csv")
    columns = ["name", "id", "centre", "signs", "largest", "total", "flags"]
    assert [ada[column] for column in columns] == [ADA, "001", "1", "3", "1", "5", ""]
    assert (emile["name"], emile["total"], emile["flags"]) == (EMILE, "", "missing")


def test_the_first_formats_are_still_answered_and_extended(tmp_path):
    shutil.copytree(FROZEN / "issued", tmp_path / "svm-homework")
    group = Class(tmp_path)
    files = {"a.ipynb": work_on(FROZEN / "handed-in/work.ipynb"), "b.ipynb": group.work(3)}
    for cell in files["a.ipynb"]["cells"][: -len(RIGHT)]:
        cell["outputs"] = []
    assert group.mark(files) == {
        ADA: ("6", ""),
        EMILE: ("", "missing"),
        WEI: ("6", ""),
    }


@pytest.mark.parametrize("ids", [("", ""), (",ID", ",001")])
def test_a_corrected_list_corrects_a_name_and_keeps_its_data(tmp_path, capsys, ids):
    group = Class(tmp_path, f"Name{ids[0]}\nÈeslav Dvoøák{ids[1]}\n")
    ((old_name, _),), (X,) = group.copies().items(), data_of(group).values()
    work = work_on(group.assignment / "hand-out" / old_name)
    assert group.issue(f"Name{ids[0]}\nČeslav Dvořák{ids[1]}\n") == 0
    assert "is taken to be Èeslav Dvoøák" in capsys.readouterr().out
    ((name, content),) = group.copies().items()
    assert "ceslav-dvorak" in name and "Česlav Dvořák" in content.decode()
    assert data_of(group) == {"Česlav Dvořák": X}
    assert group.mark({"a.ipynb": work}) == {"Česlav Dvořák": ("6", "")}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Lena Brandt,002\n", "has an identifier of Émile Borel"),
        ("Wei Chen,003\n", "has an identifier of Wei Zhang"),
        (f"{ADA},001\nLena Brandt,002\n{WEI},003\n", "has an identifier of Émile Borel"),
        (f"{ADA},001\nLena Borel,002\n{EMILE},003\n{WEI},004\n", "unclear who received"),
        (f"{WEI},009\n", "To add a namesake, list both"),
    ],
)
def test_a_doubtful_match_issues_nothing(group, capsys, rows, message):
    before = group.copies(), data_of(group)
    assert group.issue(f"Name,ID\n{rows}") == 1 and message in capsys.readouterr().err
    assert (group.copies(), data_of(group)) == before


def test_the_whole_class_corrects_a_typing_error_but_a_late_student_is_new(tmp_path):
    group = Class(tmp_path, "Ann Lee\nJon Smith\nBo Kim")
    before = data_of(group)
    assert group.issue("Ann Lee\nJohn Smith\nBo Kim") == group.issue("Joan Smith") == 0
    after = data_of(group)
    assert after["John Smith"] == before["Jon Smith"] != after["Joan Smith"] and len(after) == 4


def test_the_whole_class_corrects_ids_that_were_row_numbers(group, capsys):
    before = data_of(group)
    rows = f"1,{ADA},4107\n2,Lena Brandt,4250\n3,{EMILE},4108\n4,{WEI},4109\n"
    assert group.issue(f"No.,Name,Student ID\n{rows}") == 0
    said = capsys.readouterr().out
    assert f"{EMILE} (4108) is taken to be {EMILE} (002)" in said and "(4250) is new" in said
    assert before.items() < data_of(group).items() and len(group.copies()) == 4
    # A namesake who has the identity from which an earlier copy was drawn.
    assert group.issue(f"Name,ID\n{WEI},4109\n{WEI},003\n") == 0
    copies = Archive(group.assignment).copies()
    assert len({str(copy.given) for copy in copies}) == len(copies) == 5


@pytest.mark.parametrize(
    ("cell", "is_refused"),
    [
        (nbformat.v4.new_code_cell('answers.give("centre", data.X.mean(axis=0))'), True),
        (nbformat.v4.new_code_cell("answers.give(\n  'centre',\n  [1, 2])"), True),
        (
            nbformat.v4.new_code_cell('answers.give("centre", ...)\n# answers.give("centre", m)'),
            True,
        ),
        (nbformat.v4.new_code_cell('answers.give("centre", X[..., 0])'), True),
        (nbformat.v4.new_code_cell("%time answers.give(name, value)"), True),
        (nbformat.v4.new_markdown_cell('Try `answers.give("centre", m)`.'), True),
        (nbformat.v4.new_code_cell("m = 3", metadata={"tags": ["Solution"]}), True),
        (nbformat.v4.new_markdown_cell("It is 3.", metadata={"tags": ["soluton"]}), True),
        (nbformat.v4.new_code_cell("m = 3", metadata={"tags": ["keys"]}), True),
        (nbformat.v4.new_markdown_cell('Write `answers.give("name", value)`.'), False),
        (nbformat.v4.new_code_cell("answers.give( 'signs',\n ...,  # six\n)"), False),
        (nbformat.v4.new_code_cell("# Then call answers.give(name, value)"), False),
        (nbformat.v4.new_code_cell("m", metadata={"tags": ["key-idea", "evolution"]}), False),
        (nbformat.v4.new_code_cell("m = 3", metadata={"tags": ["hide-input"]}), False),
    ],
)
def test_a_copy_that_would_show_an_answer_is_refused(tmp_path, capsys, cell, is_refused):
    notebook = nbformat.read(TINY, as_version=4)
    notebook.cells.insert(4, cell)
    nbformat.write(notebook, tmp_path / "mine.ipynb")
    (tmp_path / "list.csv").write_text(ADA)
    for words in (["list.csv"], ["--practice"]):
        assert command("homework", "mine.ipynb", *words) == is_refused
        assert ("cell 5 of" in capsys.readouterr().err) == is_refused
    assert bool(list(tmp_path.rglob("archive/*"))) != is_refused


def test_an_issued_source_that_shows_an_answer_is_still_marked(group, capsys):
    edited(group.assignment / "archive", '\\"centre\\", ...', '\\"centre\\", mine')
    assert group.mark({"a.ipynb": group.work(1)})[ADA] == ("6", "")
    assert group.issue("Late Comer") == 1 and "cell 5 of" in capsys.readouterr().err


def test_a_full_disk_is_named_and_leaves_no_damaged_secret(tmp_path, monkeypatch, capsys):
    def refuse(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "list.csv").write_text(ADA)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        assert command("homework", TINY, "list.csv") == 1
    assert "secret.txt: No space left on device" in capsys.readouterr().err
    assert not list((tmp_path / "svm-homework").iterdir())
    assert command("homework", TINY, "list.csv") == 0
