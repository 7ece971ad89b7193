"""`svm-course progress`: a student's record, set against the lessons."""

import json
import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from course_utils.checking.bank import Question, find_bank, read_bank
from course_utils.checking.record import RENAMED, passed, progress_folder
from course_utils.commands.arguments import CommandError, add_current_folder, parser_for
from course_utils.commands.calls import checks
from course_utils.commands.contents import in_reading_order, read_file
from course_utils.commands.folders import choose_language, read_record, require_lessons
from course_utils.console import say
from course_utils.language import later, tr
from course_utils.stored import DAMAGE

KINDS = {"exercises": later("Exercises"), "challenges": later("Challenge"), "quiz": later("Quiz")}


class Task(NamedTuple):
    """Something that can be passed."""

    lesson: str  # The notebook's name.
    entry: str  # Its name in the record.
    title: str

    @property
    def kind(self) -> str:
        return self.entry.partition(".")[0]


def progress(words: Sequence[str]) -> None:
    """Show which exercises, challenges and quizzes you have passed, and what comes next.
    The record is progress.jsonl, in your folder. It is sent nowhere."""
    parser = parser_for("progress", progress)
    add_current_folder(parser, progress_folder())
    options = parser.parse_args(words)
    folder = options.folder
    choose_language(options.lang, folder)
    if folder != progress_folder():
        require_lessons(folder, "progress")
    rows, advice = summary(folder)
    width = max(len(name) for name, *_ in rows)
    say(tr("Your lessons are in {folder}.", folder=folder) + "\n")
    for name, *cells in rows:
        say(f"{name:<{width}}{''.join(f'{cell:>11}' for cell in cells)}".rstrip())
    say(f"\n{advice}")


def summary(folder: Path) -> tuple[list[list[str]], str]:
    """A table of what was passed, with its headings and its totals, and what to do next."""
    tasks, done = tasks_of(folder), passed(folder)
    parts = [(name, list(own)) for name, own in groupby(tasks, lambda task: task.lesson)]
    rows = [[tr("Lesson"), *map(tr, KINDS.values())]]
    for name, own in [*parts, (tr("Total"), tasks)]:
        rows.append([name, *(_tally(own, kind, done) for kind in KINDS)])
    if task := next_task(tasks, done):
        return rows, tr("Next: {lesson}, {title}", lesson=task.lesson, title=task.title)
    return rows, tr("You have passed everything. Next: the mock exams, in the folder assessment.")


def tasks_of(folder: Path) -> list[Task]:
    """The tasks of the course that a folder follows, in order."""
    source = read_record(folder).source(folder)
    source = source if source.is_dir() else folder
    bank = read_bank(find_bank(folder))
    return [task for name in in_reading_order(source) for task in _tasks(source, name, bank)]


def _tasks(course: Path, name: str, bank: list[Question]) -> list[Task]:
    lesson, content = course / name, read_file(course, name)
    try:
        cells = json.loads(content)["cells"]
        called, sources = checks(cells), ["".join(cell["source"]) for cell in cells]
    except DAMAGE as error:
        message = tr("{path} is not a readable notebook: mend it or remove it.", path=lesson)
        raise CommandError(message) from error
    tasks, heading = [], ""
    for position, source in enumerate(sources):
        if cells[position]["cell_type"] == "markdown":
            heading = [heading, *re.findall(r"^#+ (.+)", source, re.MULTILINE)][-1]
        elif (check := called.get(position)) and check.has_answer:
            entry = f"{check.module.removeprefix('course_utils.')}.{check.name}"
            tasks.append(Task(lesson.stem, RENAMED.get(entry, entry), heading))
        elif quiz := re.search(r"""\bQuiz\(["'](.+)["']\)""", source):
            own = enumerate((question for question in bank if question.lesson == quiz[1]), 1)
            tasks += [
                Task(lesson.stem, q.entry, tr("question {k} of the quiz", k=k)) for k, q in own
            ]
    return tasks


def next_task(tasks: list[Task], done: list[str]) -> Task | None:
    """The first open task from the lesson of the latest pass onwards. Challenges come last."""
    lesson_of = {task.entry: task.lesson for task in tasks}
    visited = [lesson_of[entry] for entry in done if entry in lesson_of]
    start = [task.lesson for task in tasks].index(visited[-1]) if visited else 0
    left = [task for task in tasks[start:] + tasks[:start] if task.entry not in done]
    return min(left, key=lambda task: task.kind == "challenges", default=None)


def _tally(tasks: list[Task], kind: str, done: list[str]) -> str:
    results = [task.entry in done for task in tasks if task.kind == kind]
    if not results:
        return ""
    return tr("passed") if all(results) else f"{sum(results)}/{len(results)}"
