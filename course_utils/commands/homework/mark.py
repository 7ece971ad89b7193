"""`svm-course mark`: mark the notebooks that were handed in."""

from collections.abc import Sequence
from itertools import count
from pathlib import Path

from course_utils.commands import arguments
from course_utils.commands.arguments import CommandError
from course_utils.commands.homework import archive as archives
from course_utils.commands.homework import report
from course_utils.commands.homework.archive import Archive
from course_utils.commands.homework.assignment import Assignment
from course_utils.commands.homework.matching import Outcome, mark_outcome, match
from course_utils.commands.homework.moodle import sender_of, write_upload
from course_utils.commands.homework.submissions import Submission, read_submissions
from course_utils.console import say
from course_utils.files import write_atomically
from course_utils.language import tr, use_language
from course_utils.progress import progress


def mark(words: Sequence[str]) -> None:
    """Mark the notebooks that were handed in, or your own practice copy.
    No student's code is run. Each run writes to a new folder, and overwrites nothing."""
    parser = arguments.parser_for("mark", mark)
    parser.add_argument(
        "place",
        type=arguments.path,
        metavar="SUBMISSIONS",
        help=tr("a folder, a zip or a notebook"),
    )
    parser.add_argument(
        "--folder",
        type=arguments.path,
        default=archives.DEFAULT_FOLDER,
        help=tr("the folder that `svm-course homework` wrote; default: %(default)s"),
    )
    options = parser.parse_args(words)
    try:
        _mark(options.place, options.folder, options.lang)
    except OSError as error:
        raise CommandError(
            tr("cannot use {file}: {reason}.", file=error.filename, reason=error.strerror)
        ) from error


def _mark(place: Path, folder: Path, language: str | None) -> None:
    issued = [Archive(path.parent) for path in sorted(folder.glob("*/archive"))]
    # An archive's key is run, so nothing that was handed in may be taken for one.
    if place.is_relative_to(folder) and any(a.files.is_relative_to(place) for a in issued):
        raise CommandError(
            tr(
                "{place} mixes submissions with an archive of what was issued. Move the "
                "submissions to a folder outside {folder}.",
                place=place,
                folder=folder,
            )
        )
    files = read_submissions(place, ignore=folder)
    practice = [Archive(path.parent) for path in archives.practice_folder().glob("*/*/archive")]
    if archive := _most_used(issued, files):
        _mark_class(_open(archive, language), archive, files)
    elif len(files) == 1 and (archive := _most_used(practice, files)):
        _mark_practice(_open(archive, language), archive, files[0])
    elif len(files) == 1 and files[0].fault:
        raise CommandError(files[0].why)
    else:
        raise CommandError(
            tr(
                "{place} holds no copy that was issued from {folder}. Name the folder that "
                "`svm-course homework` wrote, with --folder. For a practice copy, name the "
                "notebook itself, on the computer that drew it.",
                place=place,
                folder=folder,
            )
        )


def _most_used(candidates: list[Archive], files: list[Submission]) -> Archive | None:
    """The assignment to which most of the files belong."""
    mentioned = set().union(*(file.copies for file in files))
    uses = {archive: len(archive.ids() & mentioned) for archive in candidates}
    return max(filter(uses.get, uses), key=uses.__getitem__, default=None)


def _open(archive: Archive, language: str | None) -> Assignment:
    """The assignment, whose language the feedback takes unless another was asked for."""
    assignment = Assignment(archive.source)
    use_language(language or assignment.language)
    return assignment


def _mark_class(assignment: Assignment, archive: Archive, files: list[Submission]) -> None:
    outcomes = match(files, archive.copies())
    folders = (archive.folder / f"marked-{run}" for run in count(1))
    out, uploads = next(folder for folder in folders if not folder.exists()), {}
    (out / "feedback").mkdir(parents=True)
    for outcome in progress(outcomes, tr("Marking")):
        mark_outcome(outcome, assignment.key)
        if copy := outcome.copy:
            page = out / "feedback" / Path(copy.file).with_suffix(".html")
            write_atomically(page, report.feedback_page(assignment, copy.student, outcome))
            sender = outcome.marked and sender_of(outcome.marked.path)
            if sender and "other sender" not in dict(outcome.flags):
                uploads[sender] = page
    write_atomically(out / "marks.csv", report.marks_table(assignment, outcomes))
    marked = sum(outcome.total is not None for outcome in outcomes)
    flagged = [outcome for outcome in outcomes if outcome.flags]
    say(
        tr(
            "{title}: {marked} of {issued} marked, {flagged} to look at.",
            title=assignment.title,
            marked=marked,
            issued=len(archive.ids()),
            flagged=len(flagged),
        )
    )
    for outcome in flagged[:20]:
        who = outcome.copy.student.name if outcome.copy else outcome.files[0].path
        say(f"  {who!r}: {', '.join(dict(outcome.flags))}")
    if flagged[20:]:
        say("  " + tr("and {count} more.", count=len(flagged) - 20))
    say(
        tr(
            "The marks and all the flags: {marks}\nThe feedback: {feedback}",
            marks=out / "marks.csv",
            feedback=out / "feedback",
        )
    )
    if uploads:
        write_upload(out / "feedback-for-moodle.zip", uploads)


def _mark_practice(assignment: Assignment, archive: Archive, file: Submission) -> None:
    outcome = Outcome(archive.copies()[0], [file])
    mark_outcome(outcome, assignment.key)
    for name, marks, feedback, _ in report.feedback_rows(assignment, outcome):
        say(tr("{name}: {marks}. {feedback}", name=name, marks=marks, feedback=feedback))
    for _, note in outcome.flags:
        say(note)
    say(
        tr(
            "{title}: {total}.",
            title=assignment.title,
            total=report.total_line(assignment, outcome),
        )
    )
