"""The folder that an instructor publishes: what enters it, and what must leave it."""

from itertools import groupby
from pathlib import Path
from posixpath import dirname

from course_utils.checking.record import PROGRESS
from course_utils.commands.arguments import DEFAULT_FOLDER
from course_utils.commands.contents import links_out
from course_utils.commands.editions import fingerprint
from course_utils.commands.folders import Record, read_record, write_record
from course_utils.commands.lessons import Report
from course_utils.commands.privacy import check_shareable
from course_utils.console import say
from course_utils.language import tr


def is_published(folder: Path) -> bool:
    """Whether it is copied from an instructor's own folder. A student's is copied from a copy."""
    record = read_record(folder)
    is_first_hand = (
        record.course not in ("", ".") and not read_record(record.source(folder)).origins
    )
    return is_first_hand and folder.name != DEFAULT_FOLDER


def finish_publishing(folder: Path, report: Report) -> None:
    """Say what students will find that is new, and remove what the edition has dropped."""
    record = read_record(folder)
    if report.copied:
        say(tr("Newly published:"))
        for _, names in groupby(sorted(report.copied, key=dirname), dirname):
            say(f"    {', '.join(names)}")
    for link in dict.fromkeys(links_out(record.source(folder))):
        if not link.is_picture:
            say(
                tr(
                    "{notebook} names {file}, which is NOT published. If students need it, move "
                    "it to the folder data.",
                    notebook=link.notebook,
                    file=link.file,
                )
            )
    if report.dropped and not _was_worked_in(folder, record.origins):
        _withdraw(report.dropped, folder, record)
    if record.withdrawn:
        say(
            tr(
                "No longer in the course: {names}.\nThis folder may be a student's, so they were "
                "not deleted. If you publish it, delete them.",
                names=", ".join(record.withdrawn),
            )
        )
    check_shareable(folder)  # Someone may have put a file straight into it.


def _withdraw(names: list[str], folder: Path, record: Record) -> None:
    for name in names:
        (folder / name).unlink()
        del record.origins[name]
        record.withdrawn.remove(name)
    write_record(folder, record)
    say(tr("Withdrawn: {names}. Students who already have them keep them.", names=", ".join(names)))


def _was_worked_in(folder: Path, origins: dict[str, str]) -> bool:
    """A student may follow the instructor's own folder, and must lose nothing."""
    if any((folder / name).exists() for name in (PROGRESS, ".ipynb_checkpoints")):
        return True
    present = (name for name in origins if (folder / name).exists())
    return not all(fingerprint(folder / name).startswith(origins[name]) for name in present)
