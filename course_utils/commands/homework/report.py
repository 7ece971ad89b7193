"""The tables of marks: one for the instructor, and one for the platform that gave the list."""

import csv
import io
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from course_utils.commands.homework.assignment import Assignment
from course_utils.commands.homework.feedback import number
from course_utils.commands.homework.outcomes import Outcome
from course_utils.commands.homework.platforms import Marks, platform_of
from course_utils.commands.homework.students import Student
from course_utils.console import say
from course_utils.files import write_atomically
from course_utils.language import tr, trc


def flag_names(outcome: Outcome) -> str:
    names = {
        "missing": trc("flag", "missing"),
        "unreadable": trc("flag", "unreadable"),
        "wrong notebook": trc("flag", "wrong notebook"),
        "unsaved": trc("flag", "unsaved"),
        "conflict": trc("flag", "conflict"),
        "key failed": trc("flag", "key failed"),
        "incomplete": trc("flag", "incomplete"),
        "duplicate": trc("flag", "duplicate"),
        "someone else's": trc("flag", "someone else's"),
        "shared": trc("flag", "shared"),
        "borrowed": trc("flag", "borrowed"),
        "unconfirmed": trc("flag", "unconfirmed"),
        "other sender": trc("flag", "other sender"),
        "unknown": trc("flag", "unknown"),
    }
    return ", ".join(names[kind] for kind in dict(outcome.flags))


def marks_table(assignment: Assignment, outcomes: list[Outcome]) -> bytes:
    questions = assignment.key.questions
    before, after = tr("name,id,email,total,flags"), tr("file,notes,copy")
    rows = [[*before.split(","), *questions, *after.split(",")]]
    for outcome in outcomes:
        student = outcome.copy.student if outcome.copy else Student("")
        marks = [number(result.marks) for result in outcome.results.values()]
        files = [outcome.marked] if outcome.marked else outcome.files
        row = [student.name, student.id, student.email, number(outcome.total), flag_names(outcome)]
        row += marks or [""] * len(questions)
        row.append(", ".join(file.path for file in files))
        row.append(" ".join(note for _, note in outcome.flags))
        rows.append([*row, outcome.copy.id if outcome.copy else ""])
    # Where the decimal mark is a comma, Excel expects semicolons. The BOM tells it of UTF-8.
    return _csv(rows, delimiter=";" if "," in number(0.5) else ",").encode("utf-8-sig")


def write_for_platform(assignment: Assignment, outcomes: list[Outcome], folder: Path) -> None:
    """Marked students only, since an empty cell can erase a grade."""
    marks: Marks = []
    left_out = []
    for outcome in outcomes:
        if (copy := outcome.copy) and outcome.total is not None:
            # Moodle numbers its participants anew in each assignment.
            if copy.row and copy.student.participant in ("", outcome.participant):
                marks.append((copy.row, outcome.total))
            else:
                left_out.append(copy)
    if platform := platform_of(marks[0][0] if marks else []):
        rows = platform.write(marks, assignment.title, assignment.most)
        target = folder / f"marks-for-{platform.name.lower()}.csv"
        lines = [list(rows[0]), *(list(row.values()) for row in rows)]
        write_atomically(target, _csv(lines, quoting=csv.QUOTE_ALL).encode())
        say(
            tr(
                "The marks to import into {platform}: {target}",
                platform=platform.name,
                target=target,
            )
        )
    if left_out and (platform or any(copy.student.participant for copy in left_out)):
        say(
            tr(
                "No mark can be imported for {names}. Run `svm-course homework` with the "
                "platform's latest list for this assignment, then mark again. Moodle must grade "
                "it in points.",
                names=", ".join(copy.student.name for copy in left_out),
            )
        )


def _csv(rows: Iterable[list[str]], **options: Any) -> str:
    text = io.StringIO()
    csv.writer(text, **options).writerows(map(_as_text, row) for row in rows)
    return text.getvalue()


def _as_text(cell: str) -> str:
    """Stop a spreadsheet from seeing a formula, whichever separator it splits the line at."""
    return re.sub(r"(^|[;,\t\r\n])(?!-$)(?=[\s\"]*[=+@-])", r"\1'", cell)
