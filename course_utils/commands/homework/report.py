"""The table of marks, and a student's page of feedback."""

import csv
import io
import re
from html import escape

from course_utils.commands.homework.assignment import Assignment
from course_utils.commands.homework.matching import Outcome
from course_utils.commands.homework.students import Student
from course_utils.language import current_language, tr

PAGE = """<!doctype html>
<html lang="{language}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>{title}</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 52rem; margin: auto; padding: 1rem }}
table {{ border-collapse: collapse; width: 100% }}
th, td {{ text-align: left; vertical-align: top; padding: .5rem; border-top: 1px solid #ccc }}
tr > :nth-child(-n + 2) {{ white-space: nowrap }}
td {{ white-space: pre-line }}
.lost {{ background: #fff4e5 }}
</style>
<h1>{title}</h1>
<p>{result}</p>
{notes}
{table}
</html>
"""
# The other flags name other students, or are for the instructor to judge.
TOLD = {"missing", "unreadable", "unsaved", "incomplete", "duplicate"}


def number(marks: float | None) -> str:
    return "" if marks is None else f"{marks:g}"


def marks_table(assignment: Assignment, outcomes: list[Outcome]) -> bytes:
    questions, text = assignment.key.questions, io.StringIO()
    writer = csv.writer(text)
    writer.writerow(["name", "id", "email", "total", "flags", *questions, "file", "notes"])
    for outcome in outcomes:
        student = outcome.copy.student if outcome.copy else Student("")
        marks = [number(result.marks) for result in outcome.results.values()]
        files = [outcome.marked] if outcome.marked else outcome.files
        row = [student.name, student.id, student.email, number(outcome.total)]
        row.append(", ".join(dict.fromkeys(kind for kind, _ in outcome.flags)))
        row += marks or [""] * len(questions)
        row.append(", ".join(file.path for file in files))
        row.append(" ".join(note for _, note in outcome.flags))
        writer.writerow(map(_as_text, row))
    return text.getvalue().encode("utf-8-sig")  # The mark tells Excel that it is UTF-8.


def _as_text(cell: str) -> str:
    """Stop a spreadsheet from seeing a formula, whichever separator it splits the line at."""
    return re.sub(r"(^|[;\t\r\n])(?=[\s\"]*[=+@-])", r"\1'", cell)


def total_line(assignment: Assignment, outcome: Outcome) -> str:
    out_of = sum(question.marks for question in assignment.key.questions.values())
    if outcome.total is None:
        return tr("not marked")
    return tr("{total:g} out of {most:g}", total=outcome.total, most=out_of)


def feedback_rows(assignment: Assignment, outcome: Outcome) -> list[tuple[str, str, str, bool]]:
    """Each question's name, marks and feedback, and whether marks were lost."""
    rows = []
    for position, (name, (marks, feedback)) in enumerate(outcome.results.items(), 1):
        most = assignment.key.questions[name].marks
        rows.append((f"{position}. {name}", f"{number(marks)} / {most:g}", feedback, marks != most))
    return rows


def feedback_page(assignment: Assignment, student: Student, outcome: Outcome) -> bytes:
    notes = [note for kind, note in outcome.flags if kind in TOLD]
    if outcome.total is None:
        notes.append(tr("This is not a mark of zero. Please contact your instructor."))
    table = ""
    for name, marks, feedback, lost in feedback_rows(assignment, outcome):
        cells = f"<th>{escape(name)}<td>{marks}<td>{escape(feedback)}"
        table += f'<tr class="lost">{cells}</tr>' if lost else f"<tr>{cells}</tr>"
    total = f"<strong>{total_line(assignment, outcome)}</strong>"
    headings = "<th>".join([tr("Question"), tr("Marks"), tr("Feedback")])
    return PAGE.format(
        language=current_language(),
        title=escape(assignment.title),
        result=tr("{name}: {total}", name=escape(student.name), total=total),
        notes="".join(f"<p>{escape(note)}</p>" for note in notes),
        table=table and f"<table><tr><th>{headings}</tr>{table}</table>",
    ).encode()
