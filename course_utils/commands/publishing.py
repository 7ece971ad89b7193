"""`--copy-only`, which is also how an instructor publishes: what enters, and what must leave."""

from itertools import groupby
from pathlib import Path
from posixpath import dirname

from course_utils.checking.record import PROGRESS
from course_utils.commands.arguments import DEFAULT_FOLDER
from course_utils.commands.contents import course_files, is_sent, links_out
from course_utils.commands.copying import copy_and_tell
from course_utils.commands.editions import fingerprint
from course_utils.commands.folders import Record, is_second_hand, read_record, write_record
from course_utils.commands.privacy import check_files
from course_utils.console import say
from course_utils.language import tr


def copy_only(folder: Path, *, course: Path | None) -> None:
    """Update a folder. To copy straight from an instructor's own edition is to publish it."""
    before = read_record(folder)
    source = course or before.source(folder)
    if not (course or is_second_hand(folder)) or is_second_hand(source) or source == folder:
        copy_and_tell(folder, course=course)
        return
    is_untouched = not _may_be_a_students(folder, before)
    if is_untouched and before.course:
        _complete(before, folder)
    report = copy_and_tell(folder, course=course)
    _tell_what_is_new(report.copied, source)
    record = read_record(folder)
    dropped = [name for name in record.withdrawn if name not in before.withdrawn]
    if dropped and is_untouched and before.course:
        _withdraw(dropped, folder, record)
    if record.withdrawn:
        say(
            tr(
                "No longer in the course: {names}.\nThis folder may be a student's, so they were "
                "not deleted. If you publish it, delete them.",
                names=", ".join(record.withdrawn),
            )
        )
    if is_untouched:  # Someone may have put a file straight into it.
        check_files(folder, course_files(folder, "**/*"))


def _may_be_a_students(folder: Path, record: Record) -> bool:
    """A student may follow the instructor's own folder, and must lose nothing."""
    if folder.name == DEFAULT_FOLDER:
        return True
    if any((folder / name).exists() for name in (PROGRESS, ".ipynb_checkpoints")):
        return True
    present = [name for name in record.origins if (folder / name).exists()]
    is_edited = not all(fingerprint(folder / n).startswith(record.origins[n]) for n in present)
    return is_edited or not set(course_files(folder, "**/*.ipynb")) <= set(present)


def _complete(record: Record, folder: Path) -> None:
    """A record of format 2 cannot vouch for slide types, but nobody has edited any here."""
    whole = {n: fingerprint(folder / n) for n in record.origins if (folder / n).exists()}
    if not whole.items() <= record.origins.items():
        record.origins |= whole
        write_record(folder, record)


def _tell_what_is_new(copied: list[str], source: Path) -> None:
    if copied:
        say(tr("Newly published:"))
        for _, names in groupby(sorted(copied, key=dirname), dirname):
            say(f"    {', '.join(names)}")
    for link in dict.fromkeys(links_out(source)):
        if not is_sent(source, link):
            say(
                tr(
                    "{notebook} names {file}, which is NOT published. If students need it, move "
                    "it to the folder data.",
                    notebook=link.notebook,
                    file=link.file,
                )
            )


def _withdraw(names: list[str], folder: Path, record: Record) -> None:
    current = [folder / name for name in course_files(folder, "**/*")]
    for name in names:
        # On Windows and macOS, a name whose capitals have changed is still the same file.
        if not any(map((folder / name).samefile, current)):
            (folder / name).unlink()
        del record.origins[name]
        record.withdrawn.remove(name)
    write_record(folder, record)
    say(tr("Withdrawn: {names}. Students who already have them keep them.", names=", ".join(names)))
