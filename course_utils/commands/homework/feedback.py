"""What a student is told: their marks, question by question."""

from html import escape

from course_utils.commands.homework.archive import Copy
from course_utils.commands.homework.assignment import Assignment
from course_utils.commands.homework.outcomes import Outcome
from course_utils.language import current_language, later, local_numbers, tr

PAGE = """<!doctype html>
<html lang="{language}"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="copy" content="{copy}">
<title>{title}</title>
<style>
body {{ font: 1rem/1.5 system-ui, sans-serif; max-width: 46rem; margin: auto; padding: 1rem;
  overflow-wrap: anywhere }}
h1 {{ font-size: 1.5rem; line-height: 1.25 }}
h2 {{ font-size: 1rem; margin: 0; display: flex; justify-content: space-between; gap: 1rem }}
h2 span + span {{ white-space: nowrap }}
section {{ padding: .6rem; border-top: 1px solid #ccc }}
section p {{ margin: .25rem 0 0; white-space: pre-line }}
.lost {{ background: #fff4e5 }}
</style>
<h1>{title}</h1>
<p>{result}</p>
{notes}
{questions}
</html>
"""
# The notes of these flags are shown as they are. The others name classmates, or are the
# instructor's to judge, so a student reads the advice below, or nothing.
TOLD = {"missing", "unreadable", "unsaved", "incomplete"}
_RIGHT_FILE = later("The file to hand in is your own copy of this assignment, first named {file}.")
ADVICE = {
    "wrong notebook": later("You sent a notebook that is not your copy of this assignment."),
    "unsaved": later(
        "Open your notebook in the folder where you worked, and run its cells: that brings your "
        "answers back. Then save it."
    ),
    "duplicate": later("There were several notebooks. The one with the latest answer was marked."),
    "conflict": later("Several files hold your copy, with different answers."),
}


def number(marks: float | None) -> str:
    return "" if marks is None else local_numbers(f"{marks:g}")


def total_line(assignment: Assignment, outcome: Outcome) -> str:
    if outcome.total is None:
        return tr("not marked")
    return tr("{total} out of {most}", total=number(outcome.total), most=number(assignment.most))


def notes(outcome: Outcome, copy: Copy) -> list[str]:
    kinds = dict(outcome.flags)
    told = [note for kind, note in outcome.flags if kind in TOLD]
    told += [tr(advice) for kind, advice in ADVICE.items() if kind in kinds]
    if outcome.total is None and kinds.keys() & {"wrong notebook", "unreadable"}:
        told.append(tr(_RIGHT_FILE, file=copy.file))
    return told


def feedback_rows(assignment: Assignment, outcome: Outcome) -> list[tuple[str, str, str, bool]]:
    """Each question's title, marks and feedback, and whether marks were lost."""
    rows, titles = [], assignment.question_titles
    for name, (marks, feedback) in outcome.results.items():
        most = assignment.key.questions[name].marks
        rows.append((titles[name], f"{number(marks)} / {number(most)}", feedback, marks != most))
    return rows


def feedback_page(assignment: Assignment, copy: Copy, outcome: Outcome) -> bytes:
    told = notes(outcome, copy)
    if outcome.total is None:
        told.append(tr("This is not a mark of zero. Please contact your instructor."))
    questions = []
    for title, marks, feedback, lost in feedback_rows(assignment, outcome):
        start = '<section class="lost">' if lost else "<section>"
        top = f"<h2><span>{escape(title)}</span> <span>{marks}</span></h2>"
        questions.append(f"{start}{top}<p>{escape(feedback)}</p></section>")
    total = f"<strong>{total_line(assignment, outcome)}</strong>"
    return PAGE.format(
        language=current_language(),
        copy=copy.id,
        title=escape(assignment.title),
        result=tr("{name}: {total}", name=escape(copy.student.name), total=total),
        notes="".join(f"<p>{escape(note)}</p>" for note in told),
        questions="\n".join(questions),
    ).encode()
