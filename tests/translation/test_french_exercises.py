"""Exercises, challenges, homework and the quiz bank, in French."""

import ast
import re
import shutil
from pathlib import Path

import pytest
from lessons.problems import EXERCISES, PROBLEMS, define, shown_code

from course_utils.challenges import generalisation, splitting
from course_utils.checking import checker
from course_utils.checking.answers import open_copy
from course_utils.checking.bank import BANK, as_markdown, read_bank
from course_utils.checking.key import Key, compare
from course_utils.checking.record import passed
from course_utils.checking.solutions import COMMENT
from course_utils.course import RECORD
from course_utils.exercises import kernels
from course_utils.exercises.welcome import accuracy
from course_utils.language import speaking, tr
from course_utils.translation import translated

ENGLISH = re.compile(r"\b(the|that|your|you|is|are|of|with|expected|received|shape)\b", re.I)
every_exercise = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)


@pytest.fixture(autouse=True)
def french():
    with speaking("fr"):
        yield


@pytest.fixture
def course(tmp_path):
    return shutil.copytree(Path(__file__).with_name("stored") / "format_1", tmp_path / "course")


def english_in(text):
    """Leaving aside code, and the words that some trials hold as data."""
    return ENGLISH.findall(re.sub(r"`[^`]+`|'\w+'", "", text))


@every_exercise
def test_the_solution_is_the_same_code_and_passes(exercise):
    code = shown_code(exercise)
    with speaking("en"):
        assert ast.dump(ast.parse(code)) == ast.dump(ast.parse(shown_code(exercise)))
    assert not english_in(" ".join(COMMENT.findall(code)))
    verdict = exercise.assess(define(exercise, code))
    assert verdict.outcome == "right" and verdict.message.startswith("✓ Juste")
    assert not english_in(verdict.message)


@every_exercise
def test_each_slip_gets_its_own_message(exercise):
    assert len(set(map(tr, exercise.slips))) == len(exercise.slips)
    for message, slip in exercise.slips.items():
        verdict = exercise.assess(slip)
        assert verdict.outcome == "wrong" and tr(message) in verdict.message
        assert not english_in(verdict.message), verdict.message


@pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)
def test_hints_and_proofs(problem, monkeypatch):
    shown = []
    monkeypatch.setattr(checker, "display", lambda markdown: shown.append(markdown.data))
    monkeypatch.setattr(problem, "_hints_shown", 0)
    for _ in problem.hints:
        problem.hint()
    problem.solution()
    assert shown[0].startswith(f"**Indice 1 sur {len(problem.hints)}.**")
    assert not english_in(" ".join(shown).replace("```", "`"))


@pytest.mark.parametrize(
    ("exercise", "function", "said"),
    [
        (accuracy, lambda a, b: ..., "○ Pas encore tenté"),
        (accuracy, lambda a, b: 0.75, "\n  attendu : 1\n  obtenu : 0.75\n  pour y_true"),
        (accuracy, lambda a, b: a[99], "l’exception IndexError"),
        (kernels.my_kernel, lambda A, B: A @ B.T, " % sur les jours 3 et 4"),
        (generalisation.realise, lambda X, y: (0 * X[0], 0), "0 point du bon côté sur 2"),
        (generalisation.frequency, lambda y: -y[0], "0 signe juste sur 1"),
        (splitting.mended_study, lambda *table: 0.9, "0 sur 3. Vous annoncez\n  0.90 sur du bruit"),
    ],
)
def test_verdicts(exercise, function, said):
    assert said in exercise.assess(function).message.replace("\u00a0", " ")


def test_a_pass_is_recorded_once_whatever_the_language(tmp_path, monkeypatch):
    (tmp_path / RECORD).touch()
    monkeypatch.chdir(tmp_path)
    accuracy.check(accuracy.answer)
    with speaking("en"):
        accuracy.check(accuracy.answer)
    assert passed(tmp_path) == ["exercises.welcome.accuracy"]


def test_homework_changes_its_words_but_not_its_copies_or_marks(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # The answers are kept in the current folder.
    key = Key(lambda rng: ({"x": rng.normal(size=3)}, {}))
    key.question("mean", marks=2, shape=[])(lambda answer, d: compare(answer, d.x.mean(), ""))
    given, _ = key.draw(1)
    with speaking("en"):
        packed = key.pack("copy", key.draw(1)[0])
    assert key.pack("copy", given) == packed
    answers, data = open_copy(packed)
    answers.give("mean", data.x)
    assert "Il faut un nombre, et non un vecteur de longueur 3." in capsys.readouterr().out
    answers.give("mean", data.x.mean())
    assert key.mark({"mean": answers.given["mean"]["value"]}, given) == {
        "mean": (2, "C’est juste.")
    }
    assert "Votre réponse\u00a0: 9,5" in key.mark({"mean": 9.5}, given)["mean"].feedback


def test_a_translated_bank_is_left_as_it_is(course):
    expected = read_bank(course / BANK)
    (course / BANK).write_bytes(translated(course, BANK.as_posix(), "fr"))
    assert read_bank(course / BANK) == expected
    assert "la moitié" in as_markdown(expected)


def test_a_bank_outside_a_course_is_read_as_it_is(course):
    assert "half" in read_bank(Path(shutil.copy(course / BANK, course / "own.toml")))[0].text


@pytest.mark.parametrize(
    ("ending", "said"),
    [(b"\xe9", r"quizzes\.toml.*UTF-8"), (b"\nweight = 1", "Corrigez la question 1 de")],
)
def test_a_fault_in_a_bank_is_named(course, ending, said):
    (course / BANK).write_bytes((course / BANK).read_bytes() + ending)
    with pytest.raises(ValueError, match=said):
        read_bank(course / BANK)
