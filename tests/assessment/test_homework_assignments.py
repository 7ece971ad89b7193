"""The four assignments. nbval runs their worked solutions, and homework_trial.py whole classes."""

import re

import nbformat
import pytest
from homework_solvers import SOLVERS
from homework_trial import simulate, worked_answers
from support import NOTEBOOKS

from course_utils.checking.answers import restore
from course_utils.commands.editions import tags
from course_utils.commands.homework.assignment import Assignment, find_source


@pytest.fixture(
    scope="module",
    params=sorted(NOTEBOOKS.glob("assessment/homework/*.ipynb")),
    ids=lambda path: path.stem,
)
def assignment(request):
    return Assignment(request.param)


@pytest.fixture(scope="module")
def two_students(assignment):
    return [assignment.key.draw(seed) for seed in (1, 2)]


def most(assignment):
    return {name: question.marks for name, question in assignment.key.questions.items()}


def test_the_statement_announces_the_keys_marks_and_asks_for_each_answer(assignment, two_students):
    copy = assignment.copy_for("A", assignment.key.pack("id", two_students[0][0])).decode()
    cells = nbformat.reads(copy, as_version=4).cells
    text = "\n".join(cell.source for cell in cells)
    marks = map(float, re.findall(r"### Question .*\(([\d.]+) marks?\)", text))
    names = re.findall(r'^answers\.give\("(\w+)", \.\.\.\)', text, re.MULTILINE)
    assert dict(zip(names, marks, strict=True)) == most(assignment)
    assert sum(most(assignment).values()) == 20
    private = [c.source for c in assignment.notebook.cells if tags(c) & {"key", "solution"}]
    assert not [source for source in private if source in text]
    assert not any(cell.get("outputs") for cell in cells)
    assert find_source(assignment.name[0], None) == assignment.path


def test_a_second_solver_passes_and_its_neighbour_does_not(assignment, two_students):
    values = SOLVERS[assignment.name](restore(two_students[0][0]))
    own, neighbours = (
        {name: marks for name, (marks, _) in assignment.key.mark(values, given | hidden).items()}
        for given, hidden in two_students
    )
    assert own == most(assignment)
    assert not [name for name, marks in most(assignment).items() if neighbours[name] == marks]


def test_the_trial_runs_the_worked_solutions_on_each_students_own_data():
    margins = Assignment(find_source("margins", None))
    assert worked_answers(margins, margins.key.draw(1)[0]).keys() == margins.key.questions.keys()
    shares = simulate(margins, 3).groupby("source").share
    assert shares.min()[["worked", "retyped", "second"]].eq(1).all()
    assert shares.max()["neighbour"] < 1
