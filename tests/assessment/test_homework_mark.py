"""`svm-course mark`, and the answers that it reads."""

import json
import shutil
import zipfile

import mistune
import pytest
from bs4 import BeautifulSoup
from homework_class import ADA, EMILE, RIGHT, TINY, WEI, Class, as_bytes, command, upload, work_on

from course_utils.checking.saved import MIME
from course_utils.commands.homework import submissions

FULL, MISSING = ("6", ""), ("", "missing")
WRONG = 'answers.give("centre", [100, 100])'


@pytest.fixture
def group(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Class(tmp_path)


def outputs(notebook):
    return [output["data"] for cell in notebook["cells"] for output in cell.get("outputs", [])]


def told(group, *code):
    return outputs(group.work(1, code))[-1]["text/plain"]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ('"centre", ...', "replace the three dots"),
        ('"centre", [1, 2, 3]', "a vector of length 2, but it is a vector of length 3"),
        ('"centre", None', "NOT recorded"),
        ('"centre", ["1", "2"]', "no text"),
        ('"centre", [data.X[0], 1]', "no array inside a list"),
        ('"centre", [1, float("nan")]', "NaN"),
        ('"centre", [1, 1j]', "NOT recorded"),
        ('"signs", [0, 1] * 3', "one of [-1, 1]"),
    ],
)
def test_an_answer_of_the_wrong_form_is_explained_and_not_recorded(group, answer, message):
    assert message in told(group, f"answers.give({answer})")
    assert "Missing: centre, signs, largest" in told(group, f"answers.give({answer})", RIGHT[-1])


def test_the_last_cell_tells_what_is_complete_but_not_what_is_correct(group):
    assert "Missing: largest" in told(group, *RIGHT[:2], RIGHT[-1])
    assert "3 of 3" in told(group, *RIGHT) == told(group, WRONG, *RIGHT[1:])


def test_tables_and_columns_are_answers_too(group):
    code = ['answers.give("centre", data.table.mean())']
    code.append('answers.give("signs", 2 * (data.table[["a"]] > 0) - 1)')
    assert group.mark({"a.ipynb": group.work(1, code + RIGHT[2:])})[ADA] == FULL


@pytest.mark.parametrize("zipped", [False, True])
def test_renamed_files_and_moved_or_deleted_cells_cost_nothing(group, zipped, capsys):
    moved, bare = group.work(2, [WRONG, *RIGHT]), group.work(3)
    moved["cells"].reverse()
    del bare["cells"][:-1]
    files = {"deep/Untitled (3).ipynb": group.work(1), "x.ipynb": moved, "final.ipynb.txt": bare}
    files |= {"__MACOSX/._x.ipynb": b"", ".ipynb_checkpoints/x.ipynb": moved, ".DS_Store": b""}
    assert group.mark(files, zipped=zipped) == {ADA: FULL, EMILE: FULL, WEI: FULL}
    assert "Marking |=========================| 3/3" in capsys.readouterr().out


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_notebook_saved_again_by_an_editor_is_marked(group, encoding):
    text = json.dumps(group.work(1), indent=4, sort_keys=True, ensure_ascii=False)
    assert group.mark({"a.ipynb": text.replace("\n", "\r\n").encode(encoding)})[ADA] == FULL


def test_feedback_names_the_slip_and_a_true_zero_is_a_zero(group):
    slip = group.work(1, [*RIGHT, 'answers.give("centre", data.X.sum(axis=0))'])
    rest = 'answers.give("signs", 1 - 2 * (data.X[:, 0] > 0)); answers.give("largest", 1e9)'
    marks = group.mark({"a.ipynb": slip, "b.ipynb": group.work(2, [WRONG, rest])})
    assert marks == {ADA: ("5", ""), EMILE: ("0", ""), WEI: MISSING}
    assert "This is the sum." in group.feedback(1) and "5 out of 6" in group.feedback(1)
    assert "not a mark of zero" in group.feedback(3)


def test_a_patched_checker_and_edited_data_earn_nothing(group):
    patch = 'answers.forms["signs"] = {"shape": [1]}; answers.give("signs", [1])'
    work = group.work(1, ["data.X = 0 * data.X; data.scale = 1e9", RIGHT[0], RIGHT[2], patch])
    for output in outputs(work):
        output["text/plain"] = "✓ Correct: 6 out of 6."
        output[MIME]["marks"] = 6
    assert group.mark({"a.ipynb": work})[ADA] == ("0", "")
    assert "The answer cannot be used" in group.feedback(1)


def test_no_students_code_is_run(group, tmp_path):
    trace, work = tmp_path / "ran", group.work(1)
    code = f"open({str(trace)!r}, 'w').close()"
    for cell in work["cells"]:
        cell.update(cell_type="code", source=code, metadata={"tags": ["key"]})
    assert group.mark({"tiny/archive/tiny.ipynb": work, "numpy.py": code.encode()})[ADA] == FULL
    assert not trace.exists()


def test_submissions_are_never_taken_for_an_archive(group, capsys):
    inside = group.folder / "in"
    shutil.copytree(group.assignment / "archive", inside / "archive")
    assert command("mark", inside) == command("mark", group.folder) == 1
    assert capsys.readouterr().err.count("mixes submissions with an archive") == 2


def test_the_instructors_own_folder_is_not_read_as_submissions(group, tmp_path):
    (tmp_path / "class.csv").unlink()
    group.hand_in({"a.ipynb": group.work(1)})
    assert group.mark(tmp_path) == {ADA: FULL, EMILE: MISSING, WEI: MISSING}


def with_record(group, **changes):
    work = group.work(1)
    outputs(work)[0][MIME].update(changes)
    return work


FAULTS = {
    "cut short": (lambda group: as_bytes(group.work(1))[:-40], "unreadable"),
    "empty": (lambda _: b"", "unreadable"),
    "a PDF": (lambda _: b"%PDF-1.7\n\xff", "unreadable"),
    "a zip": (lambda _: b"PK\x03\x04", "unreadable"),
    "other JSON": (lambda _: [1, 2], "unreadable"),
    "deep JSON": (lambda _: b"[" * 100_000, "unreadable"),
    "a later format": (lambda group: with_record(group, format=2), "unreadable"),
    "a damaged record": (lambda group: with_record(group, answers=[1]), "unreadable"),
    "a damaged id": (lambda group: with_record(group, copy=[]), "unreadable"),
    "never run": (lambda group: group.copy(1).read_bytes(), "unsaved"),
    "only checked": (lambda group: group.work(1, RIGHT[-1:]), "unsaved"),
    "a lesson": (lambda _: {"cells": []}, "wrong notebook"),
}


@pytest.mark.parametrize(("make", "flag"), FAULTS.values(), ids=FAULTS)
def test_a_faulty_file_is_flagged_and_gets_no_mark_rather_than_zero(group, capsys, make, flag):
    files = {upload(ADA, 71): make(group), upload(EMILE, 72): group.work(2)}
    assert group.mark(files, zipped=True) == {ADA: ("", flag), EMILE: FULL, WEI: MISSING}
    assert f"'{ADA}': {flag}" in capsys.readouterr().out
    assert group.rows[0]["notes"] and group.rows[0]["centre"] == ""
    assert "not a mark of zero" in group.feedback(1)


def test_a_file_that_names_nobody_has_its_own_row(group):
    files = {"a.ipynb": as_bytes(group.work(1))[:-40], "b.ipynb": b"?"}
    marks = group.mark(files)
    assert marks[ADA] == ("", "unreadable") and marks["b.ipynb"] == ("", "unknown")


def test_missing_answers_are_flagged(group):
    assert group.mark({"a.ipynb": group.work(1, RIGHT[:2])})[ADA] == ("5", "incomplete")


@pytest.mark.parametrize("names", ["ab", "ba"])
def test_of_one_senders_files_the_latest_is_marked(group, names):
    old, new = group.work(1), group.work(1, [WRONG, *RIGHT[1:], *RIGHT[1:]])
    paths = [upload(ADA, 71, name) for name in names]
    assert group.mark(dict(zip(paths, [old, new], strict=True)))[ADA] == ("4", "duplicate")
    assert group.rows[0]["file"] == paths[1]


def test_someone_elses_notebook_flags_both_and_costs_its_owner_nothing(group):
    files = {upload(ADA, 71): group.work(1)}
    files[upload(EMILE, 72, group.copy(1).name)] = group.work(1, [WRONG])
    marks = group.mark(files, zipped=True)
    assert marks[ADA] == ("6", "shared") and marks[EMILE] == ("", "someone else's, wrong notebook")
    assert "Borel" not in group.feedback(1) and "Lovelace" not in group.feedback(2)


def test_pasted_cells_are_flagged_and_earn_nothing(group):
    work = group.work(2, RIGHT[:1])
    work["cells"] += group.work(1)["cells"][-1:]
    assert group.mark({upload(EMILE, 72): work})[EMILE] == ("2", "someone else's, incomplete")


@pytest.mark.parametrize(
    "layout",
    [
        "{}_{}_assignsubmission_file_/work.ipynb",
        "{}_{}_assignsubmission_file_work.ipynb",
        "course\\{}_{}_assignsubmission_file\\work.ipynb",
        "Participant_{1}_assignsubmission_file/work.ipynb",
    ],
)
def test_namesakes_are_told_apart_in_each_of_moodles_layouts(tmp_path, layout):
    group = Class(tmp_path, f"Name,ID\n{WEI},001\n{WEI},002\n")
    works = {71: group.work(1), 72: group.work(2, [WRONG, *RIGHT[1:]])}
    group.mark({layout.format(WEI, number): work for number, work in works.items()}, zipped=True)
    assert [(row["total"], row["flags"]) for row in group.rows] == [FULL, ("4", "")]


def test_another_assignment_is_not_marked_as_this_one(group, tmp_path):
    other = Class(tmp_path, source=shutil.copy(TINY, tmp_path / "other.ipynb"))
    files = {"a.ipynb": group.work(1), "b.ipynb": group.work(2), f"{WEI}.ipynb": other.work(3)}
    assert group.mark(files) == {ADA: FULL, EMILE: FULL, WEI: ("", "wrong notebook")}


def test_a_key_that_fails_is_flagged_and_the_others_are_marked(group):
    key = group.assignment / "archive/tiny.ipynb"
    key.write_bytes(key.read_bytes().replace(b"slip = ", b"assert answer[0] < 99; slip = "))
    marks = group.mark({"a.ipynb": group.work(1, [*RIGHT, WRONG]), "b.ipynb": group.work(2)})
    assert marks[ADA] == ("", "key failed") and marks[EMILE] == FULL


def test_a_zip_writes_nothing_outside_the_output_folder(group, tmp_path):
    names = ["../a.ipynb", str(tmp_path / "b.ipynb"), upload(f"../../{WEI}", 73, "../c.ipynb")]
    place = group.hand_in({name: group.work(k) for k, name in enumerate(names, 1)}, zipped=True)
    before = set(tmp_path.rglob("*"))
    assert group.mark(place) == {ADA: FULL, EMILE: FULL, WEI: FULL}
    assert all(path.is_relative_to(group.out) for path in set(tmp_path.rglob("*")) - before)
    assert not (tmp_path.parent / "a.ipynb").exists()
    assert ".." not in zipfile.ZipFile(group.out / "feedback-for-moodle.zip").namelist()[0]


def test_a_file_over_20_mb_is_flagged(group):
    files = {upload(ADA, 71): as_bytes(group.work(1)) + b" " * 20_000_000, "b": group.work(2)}
    assert group.mark(files, zipped=True)[ADA] == ("", "unreadable")
    assert "larger than 20 MB" in group.rows[0]["notes"]


def test_no_more_is_unpacked_than_the_zip_declares(group):
    place = group.hand_in({"b.ipynb": group.work(2)}, zipped=True)
    with zipfile.ZipFile(place, "a") as packed:
        packed.writestr(upload(ADA, 71), as_bytes(group.work(1)), zipfile.ZIP_DEFLATED)
        packed.infolist()[-1].file_size = 10
        packed.writestr(upload(WEI, 73), as_bytes(group.work(3)), zipfile.ZIP_BZIP2)
    assert group.mark(place) == {ADA: ("", "unreadable"), EMILE: FULL, WEI: ("", "unreadable")}


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 2), ("MOST_MB", 0.002)])
def test_a_zip_beyond_the_limits_is_refused_whole(group, monkeypatch, capsys, limit, value):
    monkeypatch.setattr(submissions, limit, value)
    assert command("mark", group.hand_in(dict.fromkeys("abc", b" " * 1000), zipped=True)) == 1
    assert "there are more than" in capsys.readouterr().err
    assert not list(group.assignment.glob("marked-*"))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent"], "there is no"),
        (["cut.zip"], "not a readable zip"),
        (["in-0", "--folder", "elsewhere"], "with --folder"),
    ],
)
def test_a_wrong_place_is_explained(group, tmp_path, capsys, words, message):
    group.hand_in({"a.ipynb": group.work(1)})
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04")
    assert command("mark", *words) == 1 and message in capsys.readouterr().err


@pytest.mark.parametrize(
    "name", ["=SUM(A1)", "@x;=y", "+a", "<i>Bo</i> &amp; *Jo* [a](b) `c`", "../../Up", "张伟"]
)
def test_a_name_stays_text(tmp_path, name):
    group = Class(tmp_path, f'Name,ID\n"{name}",001\n{EMILE},002\n')
    work = work_on(group.copy(1))
    group.mark({"=1+1.ipynb": work, "-<i>.ipynb": work}, zipped=True)
    (row,) = (row for row in group.rows if row["id"] == "001")
    assert row["name"].replace("'", "") == name and row["total"] == "6"
    pieces = [piece for cell in row.values() for piece in cell.split(";")]
    assert not [piece for piece in pieces if piece.startswith(tuple("=+-@"))]
    (owner,) = (cell for cell in work["cells"] if cell.get("id") == "owner")
    for html in (group.feedback(1), mistune.html("".join(owner["source"]))):
        page = BeautifulSoup(html, "html.parser")
        assert name in page.text and not page.select("i, em, a, code")
