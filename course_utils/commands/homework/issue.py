"""`svm-course homework`: write each student's copy of an assignment."""

import secrets
from collections.abc import Callable, Sequence
from itertools import count
from pathlib import Path

from course_utils.commands import arguments
from course_utils.commands.arguments import CommandError
from course_utils.commands.contents import course_files
from course_utils.commands.copying import command_line
from course_utils.commands.homework import archive as archives
from course_utils.commands.homework.archive import Archive, Copy, read_secret
from course_utils.commands.homework.assignment import Assignment, find_source
from course_utils.commands.homework.moodle import write_upload
from course_utils.commands.homework.students import Student, read_class
from course_utils.commands.lessons import choose_language, read_record
from course_utils.console import say
from course_utils.course import lessons_folder, student_folder
from course_utils.files import write_atomically
from course_utils.language import tr
from course_utils.progress import progress


def homework(words: Sequence[str]) -> None:
    """Write a notebook for each student of a class, with that student's own data.
    Run it again to add late students: the copies already issued never change."""
    parser = arguments.parser_for("homework", homework)
    parser.add_argument(
        "assignment", metavar="ASSIGNMENT", help=tr("1 to 4, a name, or a notebook")
    )
    parser.add_argument("students", nargs="?", type=arguments.path, metavar="CLASS_LIST")
    parser.add_argument("--practice", action="store_true", help=tr("draw one copy, for yourself"))
    parser.add_argument(
        "--folder",
        type=arguments.path,
        help=tr(
            "default: {folder}, or for practice your folder of lessons",
            folder=archives.DEFAULT_FOLDER,
        ),
    )
    arguments.add_course(parser)
    options = parser.parse_intermixed_args(words)
    if options.practice == bool(options.students):
        parser.error(tr("give either a class list or --practice."))
    choose_language(options.lang, options.course)
    source = find_source(options.assignment, options.course)
    try:
        if options.practice:
            lessons = Path(arguments.DEFAULT_FOLDER).resolve()
            usual = student_folder() or (lessons if lessons.is_dir() else Path.cwd())
            folder = options.folder or usual
            choose_language(options.lang, options.course, folder)
            _keep_private(folder, [], options.course)
            _practise(source, folder)
        else:
            folder = options.folder or Path(archives.DEFAULT_FOLDER).resolve()
            _keep_private(folder, [source, options.students], options.course)
            _issue(source, read_class(options.students), folder)
    except OSError as error:
        raise CommandError(
            tr("cannot use {file}: {reason}.", file=error.filename, reason=error.strerror)
        ) from error


def _keep_private(folder: Path, files: list[Path], named: Path | None) -> None:
    """Refuse a place from which `svm-course --course` might copy secrets to students."""
    for place in [folder, *files]:
        for course in [place, *place.parents]:
            is_course = course in (named, lessons_folder()) or read_record(course).course == "."
            shared = map(course.joinpath, course_files(course)) if is_course else ()
            if (is_course and place == folder) or place in shared:
                fault = tr("{place} is among the lessons, which students receive.", place=place)
                if place == folder:
                    advice = tr("Name a --folder outside {course}.", course=course)
                else:
                    advice = tr("Move it outside {course}.", course=course)
                raise CommandError(f"{fault} {advice}")


def _issue(source: Path, students: list[Student], folder: Path) -> None:
    archive = Archive(folder / source.stem)
    current, secret = Assignment(source), read_secret(folder)
    assignment, earlier = _freeze(current, archive), archive.copies()
    known = _recognise(students, earlier)
    names = {copy.file for copy in earlier}
    out, uploads = archive.folder / "hand-out", {}
    out.mkdir(exist_ok=True)
    for student in progress(students, tr("Writing")):
        copy = known.get(student)
        if copy is None:
            name = _free_name(f"{assignment.name}_{student.slug}", names.__contains__)
            copy = archive.add(assignment, student, name, secret)
            names.add(name)
        if not (out / copy.file).exists():
            write_atomically(out / copy.file, _notebook(assignment, copy))
        if student.participant:
            uploads[student.name, student.participant] = out / copy.file
    shown = ", ".join(student.name for student in students[:3]) + ", …" * (len(students) > 3)
    say(tr("{title}, for {shown}", title=assignment.title, shown=shown))
    say(
        tr(
            "Copies: {new} new, {known} already issued. Hand out: {out}",
            new=len(students) - len(known),
            known=len(known),
            out=out,
        )
    )
    if uploads:
        write_upload(archive.folder / "hand-out-for-moodle.zip", uploads)
    if absent := len(earlier) - len(known):
        say(tr("Copies kept for students who are not on this list: {absent}.", absent=absent))
    say(tr("Keep the rest of {folder} private, and back it up: marking needs it.", folder=folder))


def _practise(source: Path, folder: Path) -> None:
    archive = Archive(archives.practice_folder() / secrets.token_hex(8) / source.stem)
    assignment = _freeze(Assignment(source), archive)
    folder.mkdir(parents=True, exist_ok=True)
    name = _free_name(f"practice_{assignment.name}", lambda name: (folder / name).exists())
    copy = archive.add(assignment, Student(tr("you")), name, secrets.token_bytes(32))
    write_atomically(folder / name, _notebook(assignment, copy))
    say(
        tr(
            "Open {file}, answer its questions and save it. To have it marked, run:",
            file=folder / name,
        )
    )
    say(f"    {command_line('mark', str(folder / name))}")


def _freeze(current: Assignment, archive: Archive) -> Assignment:
    """The edition that the first copy came from, which every later student receives too."""
    if not archive.ids():
        archive.files.mkdir(mode=0o700, parents=True, exist_ok=True)
        write_atomically(archive.source, current.content)
        return current
    frozen = Assignment(archive.source)
    if frozen.language != current.language:
        say(
            tr(
                "The copies stay in the language of the first ones, {code}. "
                "To issue them in another, name another --folder.",
                code=frozen.language,
            )
        )
    elif [c.source for c in frozen.notebook.cells] != [c.source for c in current.notebook.cells]:
        say(
            tr(
                "{file} has changed since it was issued, and the archived edition is used. "
                "To issue the new one, name another --folder.",
                file=current.path,
            )
        )
    return frozen


def _recognise(students: list[Student], earlier: list[Copy]) -> dict[Student, Copy]:
    """The copy that each student already has."""
    pairs = [(s, copy) for s in students for copy in earlier if s.is_same(copy.student)]
    for student, copy in pairs:
        if sum(s is student or c is copy for s, c in pairs) > 1:
            raise CommandError(
                tr(
                    "it is unclear who received {file}, since several students resemble {name}. "
                    "Use the columns of the first list, and tell namesakes apart.",
                    file=copy.file,
                    name=student.name,
                )
            )
    return dict(pairs)


def _free_name(stem: str, is_taken: Callable[[str], bool]) -> str:
    names = (f"{stem}{f'_{k}' if k > 1 else ''}.ipynb" for k in count(1))
    return next(name for name in names if not is_taken(name))


def _notebook(assignment: Assignment, copy: Copy) -> bytes:
    return assignment.copy_for(copy.student.name, assignment.key.pack(copy.id, copy.given))
