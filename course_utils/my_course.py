"""From a notebook, what a student would otherwise ask of `svm-course` in a terminal."""

import re

from IPython.display import Markdown, display

from course_utils.checking.record import progress_folder
from course_utils.commands.main import main
from course_utils.commands.progress import summary
from course_utils.console import say
from course_utils.course import student_folder
from course_utils.language import later, tr
from course_utils.news import UPDATE, news

NO_FOLDER = later("Run this cell in your folder of lessons: the one that svm-course has made.")


def progress() -> None:
    """Show what you have passed, what comes next, and whether a newer edition exists."""
    if not (folder := progress_folder()):
        return say(tr(NO_FOLDER))
    (heading, *rows), advice = summary(folder)
    lines = [map(_literal, heading), [":--", *["--:"] * len(heading[1:])]]
    lines += [map(_literal, row) for row in rows]
    table = "\n".join(f"| {' | '.join(line)} |" for line in lines)
    notice = [_literal(text), f"`{UPDATE}`"] if (text := news(folder)) else []
    display(Markdown("\n\n".join([_literal(advice), *notice, table])))


def update() -> None:
    """Put the new edition beside each lesson that you have edited."""
    _run("update")


def solutions() -> None:
    """Put the worked solutions beside the problem sheets and the mock exams."""
    _run("solutions")


def _run(subcommand: str) -> None:
    if folder := student_folder():
        main([subcommand, str(folder)])
    else:
        say(tr(NO_FOLDER))


def _literal(text: str) -> str:
    """Markdown for some text, whatever the names of the files that it quotes."""
    return re.sub(r"[\\`*_\[\]<>&|#~]", lambda mark: f"&#{ord(mark[0])};", text)
