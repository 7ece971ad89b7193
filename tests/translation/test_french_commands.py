"""`--lang`, on the installed course."""

import json
import shutil
import sys
from pathlib import Path
from xml.etree import ElementTree

import nbformat
import pytest
from support import NOTEBOOKS, ROOT, run

from course_utils import use_language
from course_utils.cli import main
from course_utils.commands.notebooks import title
from course_utils.language import current_language, read_number, speaking, tr

WELCOME, FRENCH_TITLE = "00_welcome.ipynb", "Bienvenue"


def title_of(path):
    return title(nbformat.read(path, as_version=4))


@pytest.fixture
def work(tmp_path):
    assert main([str(tmp_path / "work"), "--copy-only", "--lang", "fr"]) == 0
    return tmp_path / "work"


def test_a_folder_remembers_its_language(work, capsys):
    before = (work / WELCOME).read_bytes()
    assert FRENCH_TITLE in title_of(work / WELCOME)
    assert main([str(work), "--copy-only"]) == main(["progress", str(work)]) == 0
    said = capsys.readouterr().out
    assert "mis à jour\u00a0: 0" in said and "Leçon" in said and "Lesson" not in said
    assert (work / WELCOME).read_bytes() == before
    assert current_language() == "en"


def test_the_students_get_no_solution_and_no_translation_file(work):
    sheet = "assessment/sheet_1_margins"
    assert '"solution"' not in (work / f"{sheet}.ipynb").read_text(encoding="utf-8")
    assert not (work / "fr").exists()
    assert main(["solutions", str(work)]) == 0
    assert "Corrigé" in (work / f"{sheet}.solutions.ipynb").read_text(encoding="utf-8")


def test_a_change_of_language_keeps_the_students_work(work):
    notebook = nbformat.read(work / WELCOME, as_version=4)
    notebook.cells.append(nbformat.v4.new_code_cell("mine = 1"))
    nbformat.write(notebook, work / WELCOME)
    mine = (work / WELCOME).read_bytes()
    assert main(["--lang", "en", "update", str(work)]) == 0
    assert (work / WELCOME).read_bytes() == mine
    assert title_of(work / "00_welcome.new.ipynb") == "Welcome"
    assert (work / "02_margins.ipynb").read_bytes() == (NOTEBOOKS / "02_margins.ipynb").read_bytes()


def test_a_stored_french_folder_stays_french(tmp_path):
    work = shutil.copytree(Path(__file__).with_name("stored") / "folder", tmp_path / "work")
    assert main([str(work), "--copy-only"]) == 0
    assert FRENCH_TITLE in title_of(work / WELCOME)


def test_the_locale_chooses_nothing(tmp_path, monkeypatch):
    for name in ("LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES"):
        monkeypatch.setenv(name, "fr_FR.UTF-8")
    said = run(sys.executable, "-m", "course_utils.cli", tmp_path / "work", "--copy-only")
    assert said.startswith("Your lessons are in")


def test_an_unknown_language_is_refused_before_any_copy(tmp_path, capsys):
    with pytest.raises(SystemExit):
        main([str(tmp_path / "work"), "--copy-only", "--lang", "xx"])
    assert "fr" in capsys.readouterr().err and not (tmp_path / "work").exists()
    with pytest.raises(ValueError, match="Choose among en, .*fr"):
        use_language("../fr")


def test_numbers_are_shown_and_read_in_the_languages_way():
    message = "{n:,} {share:.1%} {name}"
    assert tr(message, n=12345, share=0.5, name="a,{b}%") == "12,345 50.0% a,{b}%"
    with pytest.raises(ValueError):
        read_number("1,000")
    with speaking("fr"):
        assert tr(message, n=12345, share=0.5, name="a,%") == "12\u00a0345 50.0\u00a0% a,%"
        assert read_number("−0,75") == read_number("-0.75") == -0.75


def test_moodle_gets_the_same_marks_in_french(tmp_path):
    banks = []
    for code in ("en", "fr"):
        assert main(["moodle", str(tmp_path / f"{code}.xml"), "--lang", code]) == 0
        banks.append(ElementTree.parse(tmp_path / f"{code}.xml"))
    english, french = ([a.get("fraction") for a in bank.iter("answer")] for bank in banks)
    assert english == french
    assert banks[1].findtext("question/category/text").endswith("/La visite guidée")
    assert "frontière" in banks[1].findtext("question/questiontext/text")


def test_a_french_homework_is_issued_and_marked_in_french(tmp_path, capsys):
    (tmp_path / "class.csv").write_text("Prénom;Nom\nÉlodie;Martin\n", encoding="utf-8")
    folder = ["--folder", str(tmp_path / "issued")]
    issue = ["homework", "4", str(tmp_path / "class.csv"), *folder]
    assert main([*issue, "--lang", "fr"]) == 0
    (copy,) = (tmp_path / "issued").glob("*/hand-out/*.ipynb")
    text = copy.read_text(encoding="utf-8")
    assert "Sujet établi pour **Élodie Martin**" in text and 'use_language(\\"fr\\")' in text
    assert "key.question" not in text
    assert main(issue) == 0 and "the language of the first ones, fr" in capsys.readouterr().out
    assert main(["mark", str(shutil.copy(copy, tmp_path)), *folder]) == 0
    (page,) = (tmp_path / "issued").glob("*/marked-1/feedback/*.html")
    assert "ne contient aucune réponse" in page.read_text(encoding="utf-8")
    (marks,) = (tmp_path / "issued").glob("*/marked-1/marks.csv")
    assert ";aucune réponse;" in marks.read_text(encoding="utf-8")


@pytest.mark.slow
def test_a_third_language_needs_no_change_of_code(tmp_path, monkeypatch):
    for folder in ("course_utils", "notebooks", "scripts"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "No fault" in run(sys.executable, "scripts/translate.py", "update", "--lang", "de")
    for name, old, new in [
        ("00_welcome.toml", "pending = true\ntext = '''\n# Welcome", "text = '''\n# Willkommen"),
        (
            "messages/commands.po",
            '#, fuzzy\nmsgid "Lesson"\nmsgstr ""',
            'msgid "Lesson"\nmsgstr "Lektion"',
        ),
    ]:
        path = tmp_path / "notebooks" / "de" / name
        path.write_text(path.read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    command = [sys.executable, "-m", "course_utils.cli"]
    run(*command, "work", "--copy-only", "--lang", "de")
    assert title_of(tmp_path / "work" / WELCOME) == "Willkommen"
    headings = run(*command, "progress", "work").splitlines()[2]
    assert headings.split()[:2] == ["Lektion", "Exercises"]
    assert json.loads((tmp_path / "work" / ".svm-course.json").read_bytes())["language"] == "de"
