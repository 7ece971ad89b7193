"""`svm-course homework`: write each student's copy of an assignment."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from course_utils.commands import arguments
from course_utils.commands.arguments import CommandError
from course_utils.commands.contents import course_files
from course_utils.commands.folders import choose_language, read_record
from course_utils.commands.homework import archive as archives
from course_utils.commands.homework.archive import Archive, Copy, read_secret
from course_utils.commands.homework.assignment import Assignment, find_source
from course_utils.commands.homework.class_list import read_class
from course_utils.commands.homework.platforms import Row, form_of, write_moodle_zip
from course_utils.commands.homework.recognising import corrected, recognise
from course_utils.commands.homework.students import Student
from course_utils.commands.shell import command_line
from course_utils.console import say
from course_utils.course import lessons_folder, student_folder
from course_utils.files import free_name, remove_drafts, write_atomically
from course_utils.language import tr
from course_utils.progress import progress


def homework(words: Sequence[str]) -> None:
    """Write a notebook for each student of a class, with that student's own data.
    Run it again to add late students, or to correct names. Issued data never change."""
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


def _issue(source: Path, students: dict[Student, Row], folder: Path) -> None:
    archive = Archive(folder / source.stem)
    earlier = archive.copies()
    known = recognise(list(students), earlier)
    current, secret = Assignment(source), read_secret(folder)
    assignment = _freeze(current, archive)
    if len(known) < len(students):
        assignment.check_copies(assignment.key.questions)
    names = {copy.file for copy in earlier}
    out, uploads, news = archive.folder / "hand-out", {}, []
    out.mkdir(exist_ok=True)
    remove_drafts(out)
    for listed, row in progress(students.items(), tr("Writing")):
        old = known.get(listed)
        student = corrected(old.student, listed) if old else listed
        if old and old.student.name_words == student.name_words:
            name = old.file
        else:
            stem = f"{assignment.name[:20]}_{student.slug}"
            name = free_name(stem, ".ipynb", names.__contains__)
            names.add(name)
        copy = old or archive.draw(assignment, student, name, secret)
        copy = replace(copy, student=student, file=name, row=row or copy.row)
        if old and old.student.name != student.name:
            _take_back(out / old.file, _notebook(assignment, old))
        if not old or vars(old) != vars(copy):
            archive.write(copy)
        if not (out / name).exists():
            write_atomically(out / name, _notebook(assignment, copy))
        if student.participant:
            uploads[student.name, student.participant] = out / name
        if earlier and (not old or _described(old.student) != _described(listed)):
            news.append(_news(listed, old, name))
    _forget_stale_rows(archive, [c for c in earlier if c not in known.values()], students)
    for line in news:
        say(line)
    shown = ", ".join(student.name for student in list(students)[:3]) + ", …" * (len(students) > 3)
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
        write_moodle_zip(archive.folder / "hand-out-for-moodle.zip", uploads)
    if absent := len(earlier) - len(known):
        say(tr("Copies kept for students who are not on this list: {absent}.", absent=absent))
    say(tr("Keep the rest of {folder} private, and back it up: marking needs it.", folder=folder))


def _forget_stale_rows(archive: Archive, absent: list[Copy], listed: dict[Student, Row]) -> None:
    """A platform's list replaces an earlier one of another form, such as another scale."""
    form = form_of(next(iter(listed.values())))
    for copy in absent:
        if form and copy.row and form_of(copy.row) != form:
            archive.write(replace(copy, row={}))


def _take_back(file: Path, written: bytes) -> None:
    """Remove a copy that bears a wrong name, unless someone has worked in it."""
    if file.exists() and file.read_bytes() == written:
        file.unlink()


def _news(listed: Student, old: Copy | None, file: str) -> str:
    if not old:
        return tr("{student} is new, and gets {file}.", student=_described(listed), file=file)
    return tr(
        "{student} is taken to be {earlier}, and keeps the same data, in {file}.",
        student=_described(listed),
        earlier=_described(old.student),
        file=file,
    )


def _described(student: Student) -> str:
    identifier = student.id or student.email or student.participant
    return f"{student.name} ({identifier})" if identifier else student.name


def _practise(source: Path, folder: Path) -> None:
    archive = Archive(archives.practice_folder() / secrets.token_hex(8) / source.stem)
    assignment = _freeze(Assignment(source), archive)
    folder.mkdir(parents=True, exist_ok=True)
    name = free_name(f"practice_{assignment.name}", ".ipynb", lambda name: (folder / name).exists())
    copy = archive.draw(assignment, Student(tr("you")), name, secrets.token_bytes(32))
    archive.write(copy)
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
        current.check_copies(current.key.questions)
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


def _notebook(assignment: Assignment, copy: Copy) -> bytes:
    return assignment.copy_for(copy.student.name, assignment.key.pack(copy.id, copy.given))
