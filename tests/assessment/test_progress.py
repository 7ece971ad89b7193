"""A student's record, and `svm-course progress`."""

import html
import re
import shutil
import subprocess
import sys

import pytest
from quiz_folder import STORED, make_folder
from support import LESSONS, code_cells, read_lesson, run

from course_utils import Quiz, my_course
from course_utils.checking.bank import find_bank, read_bank
from course_utils.checking.record import PROGRESS, passed, record
from course_utils.cli import main
from course_utils.commands.notebooks import checked_problems
from course_utils.commands.progress import next_task, tasks_of
from course_utils.exercises.welcome import accuracy


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(make_folder(tmp_path / "work"))
    return tmp_path / "work"


def test_only_a_first_pass_is_recorded_and_updates_keep_it(folder, monkeypatch):
    accuracy.check(lambda y_true, y_predicted: 2)
    accuracy.check(lambda y_true, y_predicted: ...)
    assert not (folder / PROGRESS).exists()
    monkeypatch.chdir(folder / "assessment")
    for _ in range(2):
        accuracy.check(accuracy.answer)
    main(["update", str(folder)])
    assert passed(folder) == ["exercises.welcome.accuracy"]


def test_a_pass_under_a_former_name_counts(folder):
    former = "margins.best_offset margins.margin_ceiling own_data.count_twins regression.offset"
    for name in [*former.split(), "splitting.twin_study"]:
        record(f"exercises.{name}")
    assert len({task.entry for task in tasks_of(folder)} & set(passed(folder))) == 5


def test_nothing_is_written_outside_a_students_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    accuracy.check(accuracy.answer)
    assert not list(tmp_path.iterdir())


def test_kernels_that_write_at_once_lose_nothing(folder):
    code = """
import sys
from course_utils.checking.record import record
input()
for k in range(150):
    record(f"{sys.argv[1]}{k}")
"""
    command = [sys.executable, "-c", code]
    kernels = [subprocess.Popen([*command, name], stdin=subprocess.PIPE) for name in "ab"]
    for kernel in kernels:
        kernel.stdin.write(b"\n")
        kernel.stdin.close()
    assert [kernel.wait() for kernel in kernels] == [0, 0]
    assert sorted(passed(folder)) == sorted(f"{name}{k}" for name in "ab" for k in range(150))


def test_lines_that_are_damaged_or_later_are_kept_and_cost_nothing(folder):
    record("first")
    with (folder / PROGRESS).open("ab") as file:
        file.write(b'\n{"format": 2, "passed": "later"}\n[1]\n\xff\n{"format": 1, "pas')
    before = (folder / PROGRESS).read_bytes()
    record("second")
    assert passed(folder) == ["first", "second"]
    assert (folder / PROGRESS).read_bytes().startswith(before)


def test_a_record_that_cannot_be_written_does_not_spoil_the_check(folder, capsys):
    (folder / PROGRESS).mkdir()
    accuracy.check(accuracy.answer)
    assert re.search("✓ Right.*\nThis pass is not recorded", capsys.readouterr().out)


def test_a_record_of_format_1(folder, capsys):
    shutil.copy(STORED / "progress_format_1.jsonl", folder / PROGRESS)
    assert main(["progress"]) == 0
    printed = capsys.readouterr().out
    assert re.search(r"00_welcome +passed +1/3\n", printed)
    assert re.search(r"02_margins +0/4 +0/3\n", printed)
    assert printed.endswith("Next: 00_welcome, question 2 of the quiz\n")


def test_following_next_visits_every_check_and_question_once(tmp_path):
    main([str(tmp_path), "--copy-only"])
    tasks, order = tasks_of(tmp_path), []
    while task := next_task(tasks, [task.entry for task in order]):
        order.append(task)
    cells = [cell for lesson in LESSONS for cell in code_cells(lesson).values()]
    checks = sum(bool(re.match(r"\w+\.\w+\.check\(\w", cell)) for cell in cells)
    assert len(order) == len(tasks) == checks + len(read_bank(find_bank(None)))
    assert order[0].lesson == "tour" and order[-1].kind == "challenges"


def test_next_does_not_send_a_student_back_to_what_they_skipped(folder):
    tasks = tasks_of(folder)
    first, second = [task for task in tasks if task.lesson == "04_kernels"][:2]
    assert next_task(tasks, [first.entry]) == second and second.title.startswith("Exercise 2")


def test_the_tasks_have_the_names_under_which_the_checks_record_them(folder):
    problems = [p for lesson in LESSONS for p in checked_problems(read_lesson(lesson)).values()]
    entries = sorted(problem.entry for problem in problems if hasattr(problem, "entry"))
    assert sorted(task.entry for task in tasks_of(folder) if task.kind != "quiz") == entries


@pytest.mark.parametrize(
    "code", ["cli.main(['progress'])", "from course_utils import Quiz; Quiz('00')"]
)
def test_the_slow_libraries_stay_unloaded(folder, code):
    code = f"import sys; from course_utils import cli; {code}; print(*sys.modules)"
    assert not {"jsonschema", "nbformat", "sklearn"} & set(run(sys.executable, "-c", code).split())


@pytest.mark.parametrize("command", ["progress", "solutions", "update"])
def test_a_folder_without_lessons_is_not_made_into_a_second_course(
    tmp_path, monkeypatch, capsys, command
):
    monkeypatch.chdir(tmp_path)
    mine = make_folder(tmp_path / "mine")
    assert main([command]) == main([command, "typo"]) == 1
    said = capsys.readouterr().err
    assert f"svm-course {command} FOLDER" in said and f"are in {mine}." in said
    assert list(tmp_path.iterdir()) == [mine]


@pytest.fixture
def shown(monkeypatch):
    texts = []
    monkeypatch.setattr(my_course, "display", lambda markdown: texts.append(markdown.data))
    return lambda: (my_course.progress(), html.unescape(texts[-1]))[1]


def test_a_student_needs_no_terminal(tmp_path, monkeypatch, shown):
    old = shutil.copytree(STORED.parents[1] / "package/folders/format_2", tmp_path / "work")
    lesson = old / "00_welcome.ipynb"
    lesson.write_bytes(lesson.read_bytes().replace(b"# Support", b"Mine"))
    main([str(old), "--copy-only"])
    monkeypatch.chdir(old / "assessment")
    accuracy.check(accuracy.answer)
    assert "| 00_welcome | passed |  | 0/6 |" in shown()
    notice, code = re.fullmatch("(.*)<br><code>(.*)</code>", Quiz("04").children[-1].value).groups()
    assert "edited: 00_welcome.ipynb" in notice and notice in shown() and code in shown()
    exec(code)
    assert (old / "00_welcome.new.ipynb").exists() and b"Mine" in lesson.read_bytes()
    assert "newer" not in shown() + Quiz("04").children[-1].value
    my_course.solutions()
    assert (old / "assessment/mock_exam.solutions.ipynb").exists()


@pytest.mark.parametrize("damaged", [False, True])
def test_a_french_folder_stays_french(tmp_path, monkeypatch, damaged):
    main([str(tmp_path), "--copy-only", "--lang", "fr"])
    if damaged:
        (tmp_path / ".svm-course.json").write_text("{")
    monkeypatch.chdir(tmp_path)
    my_course.solutions()
    assert "Bienvenue" in (tmp_path / "00_welcome.ipynb").read_text(encoding="utf-8")


def test_colab_keeps_the_passes_on_its_disk(tmp_path, monkeypatch, capsys, shown):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLAB_RELEASE_TAG", "release-colab")
    accuracy.check(accuracy.answer)
    assert main(["progress"]) == 0 and re.search("00_welcome +passed", capsys.readouterr().out)
    assert "| 00_welcome | passed |" in shown()
    my_course.solutions()
    assert [path.name for path in tmp_path.iterdir()] == [PROGRESS]
