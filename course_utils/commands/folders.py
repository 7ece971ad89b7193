"""What a folder of lessons remembers, in its `.svm-course.json`."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import StatisticsError, mode

from course_utils.commands.arguments import CommandError
from course_utils.commands.editions import released_editions
from course_utils.course import RECORD, lessons_folder
from course_utils.files import write_atomically
from course_utils.language import ENGLISH, later, tr, use_language
from course_utils.stored import DAMAGE, versioned
from course_utils.translation import language_of

FORMAT = 3  # A folder of format 1 has no record. For format 2, see `editions.completed`.


@dataclass
class Record:
    """Without it, no work is at risk."""

    origins: dict[str, str] = field(default_factory=dict)  # The edition each file started from.
    course: str = ""  # The instructor's folder that it follows. "." marks that folder itself.
    language: str = ENGLISH
    withdrawn: list[str] = field(default_factory=list)  # Here, but no longer in the course.
    outdated: list[str] = field(default_factory=list)  # Edited, with a newer edition: see news.py.

    def source(self, folder: Path) -> Path:
        """Where the folder's lessons come from."""
        return folder / self.course if self.course else lessons_folder()


def read_record(folder: Path) -> Record:
    try:
        stored = versioned(json.loads((folder / RECORD).read_bytes()), FORMAT, folder)
        origins = {name: str(origin) for name, origin in dict(stored["origins"]).items()}
        course, language = stored.get("course", ""), stored.get("language", ENGLISH)
        withdrawn, outdated = (list(stored.get(key, [])) for key in ("withdrawn", "outdated"))
        return Record(origins, str(course), str(language), withdrawn, outdated)
    except (OSError, *DAMAGE):
        return Record()


def write_record(folder: Path, record: Record) -> None:
    stored = {"format": FORMAT, **vars(record)}
    write_atomically(folder / RECORD, json.dumps(stored, indent=1).encode())


def is_second_hand(course: Path) -> bool:
    """Whether it is a copy of an instructor's edition, as a published folder is."""
    return read_record(course).course not in ("", ".")


def is_course_folder(folder: Path) -> bool:
    """Whether `svm-course` has put lessons there."""
    lessons = (name for name in released_editions() if name[0].isdigit())
    return any((folder / name).is_file() for name in [RECORD, *lessons])


def require_lessons(folder: Path, subcommand: str) -> None:
    """Only a start makes a folder: elsewhere, a folder without lessons is the wrong one."""
    if not is_course_folder(folder):
        message = later("no lessons in {folder}. Name your folder: svm-course {subcommand} FOLDER")
        near = sorted(str(record.parent) for record in folder.parent.glob(f"*/{RECORD}"))
        lines = [tr(message, folder=folder, subcommand=subcommand)]
        lines += [tr("Your lessons are in {folder}.", folder=other) for other in near[:5]]
        raise CommandError("\n".join(lines))


def _language(folder: Path) -> str:
    """A folder that has lost its record keeps the language of its lessons."""
    if (record := read_record(folder)) != Record():
        return record.language
    with suppress(OSError, StatisticsError):
        return mode(language_of(path.read_bytes()) for path in folder.glob("[0-9]*.ipynb"))
    return ENGLISH


def choose_language(asked: str | None, *folders: Path | None) -> None:
    """Use the language that was asked for, or else the first other than English in a record."""
    recorded = (_language(folder) for folder in folders if folder)
    try:
        use_language(asked or next((code for code in recorded if code != ENGLISH), ENGLISH))
    except ValueError as error:
        raise CommandError(tr("--lang: {error}", error=error)) from error
