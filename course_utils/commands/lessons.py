"""Keep a student's folder of lessons up to date, without ever touching their work."""

import json
import os
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from course_utils.commands.arguments import CommandError
from course_utils.commands.contents import SOLVED, student_files
from course_utils.commands.editions import EMPTY, fingerprint, fingerprint_of, released_editions
from course_utils.course import RECORD, lessons_folder
from course_utils.files import write_atomically
from course_utils.language import ENGLISH, current_language, speaking, tr, use_language

FORMAT = 2  # A folder of format 1 has no record.


@dataclass
class Record:
    """What a folder remembers. Without it, no work is at risk."""

    origins: dict[str, str] = field(default_factory=dict)  # The edition each file started from.
    course: str = ""  # The instructor's folder that it follows. "." marks that folder itself.
    language: str = ENGLISH

    def source(self, folder: Path) -> Path:
        """Where the folder's lessons come from."""
        return folder / self.course if self.course else lessons_folder()


@dataclass
class Report:
    """The names of the files, by what became of them."""

    copied: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # Kept, though a newer edition exists.
    beside: list[str] = field(default_factory=list)  # Newer editions of kept lessons.


def is_course_folder(folder: Path) -> bool:
    """Whether `svm-course` has put lessons there."""
    return any((folder / name).is_file() for name in [RECORD, *released_editions()])


def choose_language(asked: str | None, *folders: Path | None) -> None:
    """Use the language that was asked for, or else the first other than English in a record."""
    recorded = (read_record(folder).language for folder in folders if folder)
    try:
        use_language(asked or next((code for code in recorded if code != ENGLISH), ENGLISH))
    except ValueError as error:
        raise CommandError(tr("--lang: {error}", error=error)) from error


def copy_lessons(folder: Path) -> tuple[int, int]:
    """Update `folder`, in its own language. Return the numbers of files written and kept."""
    with speaking(read_record(folder).language):
        report = update_folder(folder)
    return len(report.copied) + len(report.updated), len(report.kept)


def update_folder(
    folder: Path, *, course: Path | None = None, beside: bool = False, solutions: bool = False
) -> Report:
    """Copy the missing files, and replace the old ones that the student has not edited.

    The folder takes the current language. With `course`, it follows that instructor's folder from
    now on. With `beside`, an old file that was edited gets the new edition next to it. `solutions`
    adds those of the sheets.
    """
    before = read_record(folder)
    record = Record(dict(before.origins), str(course or before.course), current_language())
    source, report = record.source(folder), Report()
    folder.mkdir(parents=True, exist_ok=True)
    if source.exists() and source.samefile(folder):
        return report
    if before.course == ".":
        raise CommandError(
            tr("{folder} is an instructor's own course. Name another folder.", folder=folder)
        )
    for name, content in student_files(source):
        if solutions or not name.endswith(SOLVED) or (folder / name).exists():
            _update(folder, name, content, record.origins, report, beside)
    if record != before:
        write_record(folder, record)
    return report


def _update(
    folder: Path, name: str, content: bytes, origins: dict[str, str], report: Report, beside: bool
) -> None:
    target, newest = folder / name, fingerprint_of(name, content)
    editions = released_editions().get(name, [])
    origin = origins.get(name, editions[0] if editions else None)
    found = fingerprint(target)
    if not os.path.lexists(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(target, content)
        report.copied.append(name)
    elif found == newest:
        report.kept.append(name)
    elif found in (EMPTY, origin, *editions) and not target.is_symlink():
        write_atomically(target, content)
        report.updated.append(name)
    else:
        report.kept.append(name)
        if origin != newest:
            _offer(folder, name, content, origins, report, beside)
        return
    origins[name] = newest


def _offer(
    folder: Path, name: str, content: bytes, origins: dict[str, str], report: Report, beside: bool
) -> None:
    """Report a newer edition once, or write it as NAME.new.ipynb, NAME.new2.ipynb and so on."""
    newest = fingerprint_of(name, content)
    given = [other for other, origin in origins.items() if origin == newest]
    if not beside:
        if not given:
            report.outdated.append(name)
    elif not any((folder / other).exists() for other in given):
        stem, suffix = os.path.splitext(name)
        names = (f"{stem}.new{k if k > 1 else ''}{suffix}" for k in count(1))
        free = next(other for other in names if not os.path.lexists(folder / other))
        write_atomically(folder / free, content)
        origins[free] = newest
        report.beside.append(free)


def read_record(folder: Path) -> Record:
    try:
        stored = json.loads((folder / RECORD).read_text(encoding="utf-8"))
        if stored["format"] > FORMAT:
            raise CommandError(
                tr(
                    "{folder} was made by a later release of the course. Update the course, or "
                    "name another folder.",
                    folder=folder,
                )
            )
        course, language = stored.get("course", ""), stored.get("language", ENGLISH)
        return Record(dict(stored["origins"]), str(course), str(language))
    except (OSError, ValueError, KeyError, TypeError):
        return Record()


def write_record(folder: Path, record: Record) -> None:
    stored = {"format": FORMAT, **vars(record)}
    write_atomically(folder / RECORD, json.dumps(stored, indent=1).encode())
