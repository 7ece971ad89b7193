"""Keep a student's folder of lessons up to date, without ever touching their work."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from course_utils.commands.arguments import CommandError
from course_utils.commands.contents import SOLVED, course_files, is_within, student_files
from course_utils.commands.editions import (
    EMPTY,
    completed,
    fingerprint,
    fingerprint_of,
    released_editions,
)
from course_utils.commands.folders import is_second_hand, read_record, write_record
from course_utils.commands.privacy import check_files, check_notebooks, private_files
from course_utils.files import free_name, remove_drafts, write_atomically
from course_utils.language import current_language, tr
from course_utils.translation import language_of


@dataclass
class Report:
    """The names of the files, by what became of them."""

    copied: list[str] = field(default_factory=list)
    updated: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    outdated: list[str] = field(default_factory=list)  # Kept, though a newer edition exists.
    foreign: list[str] = field(default_factory=list)  # Kept, though in another language.
    beside: list[str] = field(default_factory=list)  # Newer editions of kept lessons.
    held: list[str] = field(default_factory=list)  # They could not be read, or not replaced.


def update_folder(
    folder: Path, *, course: Path | None = None, beside: bool = False, solutions: bool = False
) -> Report:
    """Copy the missing files, and replace the old ones that the student has not edited.

    The folder takes the current language. With `course`, it follows that instructor's folder from
    now on. With `beside`, an old file that was edited gets the new edition next to it. `solutions`
    adds those of the sheets.
    """
    before = read_record(folder)
    record = replace(before, course=str(course or before.course), language=current_language())
    record.origins = dict(before.origins)
    source, report = record.source(folder), Report()
    folder.mkdir(parents=True, exist_ok=True)
    if source.exists() and source.samefile(folder):
        return report
    if before.course == ".":
        raise CommandError(
            tr("{folder} is an instructor's own course. Name another folder.", folder=folder)
        )
    files = _shareable(source)
    for place in {folder, *((folder / name).parent for name in files)}:
        remove_drafts(place)
    if files:  # A course that is out of reach has withdrawn nothing.
        gone = (name for name in record.origins if name not in files and is_within(name))
        record.withdrawn = [name for name in gone if (folder / name).exists()]
    try:
        for name, content in files.items():
            if solutions or not name.endswith(SOLVED) or (folder / name).exists():
                try:
                    _update(folder, name, content, record.origins, report, beside)
                except PermissionError:
                    if not (folder / name).exists():
                        raise
                    report.held.append(name)
        record.outdated = report.outdated
    finally:
        if record != before:
            write_record(folder, record)
    return report


def _shareable(course: Path) -> dict[str, bytes]:
    """An instructor must move a private file. A student, who cannot, is only not given it."""
    check_notebooks(course)
    names = course_files(course)
    private = list(private_files(course, names))
    if not is_second_hand(course):
        check_files(course, private)
    return dict(student_files(course, (name for name in names if name not in private)))


def _update(
    folder: Path, name: str, content: bytes, origins: dict[str, str], report: Report, beside: bool
) -> None:
    target, newest = folder / name, fingerprint_of(name, content)
    editions = released_editions().get(name, [])
    recorded = origins.get(name, editions[0] if editions else "")
    is_missing = not os.path.lexists(target)  # Asked first: another update may be writing it.
    origin, found = completed(recorded, target, content, editions), fingerprint(target)
    if is_missing:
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
    newest, (stem, suffix) = fingerprint_of(name, content), os.path.splitext(name)
    beside_it = [other for other in origins if other.startswith(f"{stem}.new")]
    given = [n for n in beside_it if completed(origins[n], folder / n, content, []) == newest]

    def is_taken(other: str) -> bool:
        # An update that was interrupted, or that runs at the same time, has not recorded its file.
        return os.path.lexists(folder / other) and fingerprint(folder / other) != newest

    free = free_name(f"{stem}.new", suffix, is_taken, joint="")
    if (folder / free).exists():
        origins[free] = newest
    elif not beside:
        if not given:
            is_foreign = _language(folder / name) not in (None, language_of(content))
            (report.foreign if is_foreign else report.outdated).append(name)
    elif not any((folder / other).exists() for other in given):
        write_atomically(folder / free, content)
        origins[free] = newest
        report.beside.append(free)


def _language(path: Path) -> str | None:
    """Only a notebook tells its language."""
    return language_of(path.read_bytes()) if path.suffix == ".ipynb" and path.is_file() else None
