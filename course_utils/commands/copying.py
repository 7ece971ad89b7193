"""The commands that fill a folder with lessons, and what they say."""

from collections.abc import Sequence
from pathlib import Path

from course_utils.commands.arguments import (
    CommandError,
    add_course,
    add_current_folder,
    parser_for,
    path,
)
from course_utils.commands.contents import EVERYTHING, SOLVED, course_files
from course_utils.commands.folders import (
    Record,
    choose_language,
    read_record,
    require_lessons,
    write_record,
)
from course_utils.commands.lessons import Report, update_folder
from course_utils.commands.shell import command_line
from course_utils.console import say
from course_utils.course import lessons_folder, student_folder
from course_utils.files import write_atomically
from course_utils.language import current_language, later, tr

# By the list of a report that each is about. A translation names its own language for English.
NOTICES = {
    "beside": later("New editions, beside your own: {names}."),
    "held": later(
        "These files could not be read or replaced, and stay as they are: {names}. Close any "
        "program that has them open, or make them writable. The next start updates them."
    ),
    "foreign": later(
        "Lessons that you have edited stay in their own language: {names}.\nTo put the English "
        "ones beside them, run:\n    {command}"
    ),
    "outdated": later(
        "A newer edition exists of lessons that you have edited: {names}.\nYours are "
        "unchanged. To put the new ones beside them, run:\n    {command}"
    ),
}


def update(words: Sequence[str]) -> None:
    """Put the new edition beside each lesson that you have edited."""
    parser = parser_for("update", update)
    add_current_folder(parser, student_folder())
    add_course(parser)
    options = parser.parse_args(words)
    choose_language(options.lang, options.course, options.folder)
    require_lessons(options.folder, "update")
    copy_and_tell(options.folder, course=options.course, beside=True)


def solutions(words: Sequence[str]) -> None:
    """Put the worked solutions beside the problem sheets and the mock exams."""
    parser = parser_for("solutions", solutions)
    add_current_folder(parser, student_folder())
    options = parser.parse_args(words)
    choose_language(options.lang, options.folder)
    require_lessons(options.folder, "solutions")
    copy_and_tell(options.folder, solutions=True)
    if not (names := course_files(options.folder, f"**/*{SOLVED}")):
        raise CommandError(
            tr("your edition of the course holds no solutions: ask your instructor.")
        )
    say("\n    ".join([tr("The solutions are in:"), *names]))


def new(words: Sequence[str]) -> None:
    """Start your own edition of the course: every file, solutions and homework included.
    Edit, delete or add files there. It is yours, so no update ever touches it."""
    from course_utils.commands.running import with_results  # Too slow an import for every start.

    parser = parser_for("new", new)
    parser.add_argument("course", type=path, metavar="COURSE", help=tr("a new folder"))
    course = parser.parse_args(words).course
    if course.exists() and any(course.iterdir()):
        raise CommandError(tr("{course} is not empty. Name a new folder.", course=course))
    course.mkdir(parents=True, exist_ok=True)
    with with_results(lessons_folder(), *EVERYTHING) as source:
        for name in course_files(lessons_folder(), *EVERYTHING):
            (course / name).parent.mkdir(parents=True, exist_ok=True)
            write_atomically(course / name, (source / name).read_bytes())
    write_record(course, Record(course=".", language=current_language()))
    say(
        tr(
            "Your edition is in {course}. To edit it, run:\n    {edit}\nTo write the "
            "folder that students get, without solutions or homework, run:\n    {publish}",
            course=course,
            edit=command_line(str(course)),
            publish=command_line("for-students", "--copy-only", "--course", str(course)),
        )
    )


def copy_and_tell(
    folder: Path, *, course: Path | None = None, beside: bool = False, solutions: bool = False
) -> Report:
    """Update a student's folder, and say what happened."""
    before = read_record(folder)
    source = course or before.source(folder)
    report = update_folder(folder, course=course, beside=beside, solutions=solutions)
    if not source.is_dir():
        say(
            tr(
                "Nothing was updated, since {source} is missing. If it has moved, give --course.",
                source=source,
            )
        )
    if report.updated and before.language != current_language():
        message = later("Your lessons are in {folder}, and are now in English.")
    elif any(vars(report).values()):
        message = later(
            "Your lessons are in {folder} ({copied} copied, {updated} updated, "
            "{kept} already there)."
        )
    else:
        message = later("Your lessons are in {folder}.")
    say(tr(message, folder=folder, **{kind: len(names) for kind, names in vars(report).items()}))
    for kind, message in NOTICES.items():
        if names := getattr(report, kind):
            say(tr(message, names=", ".join(names), command=command_line("update", str(folder))))
    return report
