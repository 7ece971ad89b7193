"""Moodle, Canvas and Blackboard: their class lists, the names of their files, and their marks.

Headings are matched without case, accents or spaces, as `heading` writes them.
"""

import io
import re
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from course_utils.commands.homework.students import words
from course_utils.console import say
from course_utils.files import write_atomically
from course_utils.language import tr

Row = dict[str, str]  # A student's cells on the platform's list, by heading.
Marks = list[tuple[Row, float]]
EMAIL = "e?mail(address)?|(adresse(de)?)?(courriel|e?mail|mel|electronique)"
_GRADE, _MAXIMUM = "grade|note", "maximumgrade|notemaximale"
_MODIFIED = "lastmodifiedgrade|dernieremodificationnote"


def heading(cell: str) -> str:
    return "".join(words(cell))


def _find(row: Row, pattern: str) -> str:
    return next(name for name in row if re.fullmatch(pattern, heading(name)))


def form_of(row: Row) -> list[str]:
    """What the rows of one import must share: their headings, and Moodle's maximum grade."""
    return [*row, *(cell for name, cell in row.items() if re.fullmatch(_MAXIMUM, heading(name)))]


def _worksheet(marks: Marks, title: str, most: float) -> list[Row]:
    """Moodle's column for the grade, on Moodle's scale. A point suits it in every language."""
    rows = []
    for row, total in marks:
        maximum = float(row[_find(row, _MAXIMUM)].replace(",", ".").replace(" ", ""))
        rows.append(row | {_find(row, _GRADE): f"{round(total / most * maximum, 2):g}"})
    return rows


def _new_column(marks: Marks, title: str, most: float) -> list[Row]:
    return [row | {title: f"{total:g}"} for row, total in marks]


def _new_column_with_points(marks: Marks, title: str, most: float) -> list[Row]:
    first, *others = marks[0][0]
    points = {first: "Points Possible", **dict.fromkeys(others, "")}
    return _new_column([(points, most), *marks], title, most)


class Platform(NamedTuple):
    name: str
    header: str  # How the headings of its list begin, joined by commas.
    needed: str  # The headings that its import of marks needs.
    write: Callable[[Marks, str, float], list[Row]]
    file: str  # What it puts before a submission's name: the sender's `name` or `key`, or both.
    key: tuple[str, ...]  # The fields of a student in which that key may stand, the usual first.
    is_imitated: bool = False  # Whether students write such names by chance.
    receipt: str = "(?!)"  # What follows `file` in the name of a file that no student wrote.
    not_students: tuple[str, ...] = ()


MOODLE = Platform(
    "Moodle",
    header=rf"identifi(er|ant),(.*,)?({_GRADE}),({_MAXIMUM}),(.*,)?({_MODIFIED})\b",
    needed=f"identifi(er|ant)|fullname|nomcomplet|{_GRADE}|{_MAXIMUM}|{_MODIFIED}",
    write=_worksheet,
    file=r"(?:Participant ?\d*|(?P<name>[^/]*?))_(?P<key>\d+)_assignsubmission_",
    key=("participant",),
)
BLACKBOARD = Platform(
    "Blackboard",
    header=r"lastname,firstname,username\b",
    needed="lastname|firstname|username|studentid",
    write=_new_column,
    # The title comes first. Both it and a username may hold underscores.
    file=r"[^/]*?_(?P<key>[^/]+?)_attempt_\d{4}(-\d\d){5}",
    key=("login", "id"),
    receipt=r"\.txt",
)
CANVAS = Platform(
    "Canvas",
    header=r"(student|lastname,firstname),id,(.*,)?section\b",
    needed="student|lastname|firstname|id|sis(user|login)id|integrationid|rootaccount|section",
    write=_new_column_with_points,
    file=r"(?P<name>[^\W\d_][^/_]*)_(LATE_)?(?P<key>\d+)_\d+_",
    key=("id",),
    is_imitated=True,  # homework_1_2026_final.ipynb
    not_students=("", "points possible", "student test", "test student"),
)
PLATFORMS = [MOODLE, BLACKBOARD, CANVAS]


class Sender(NamedTuple):
    platform: Platform | None  # None for a folder that bears a student's name.
    name: str  # Empty if the platform does not give it.
    key: str


def platform_of(headings: Iterable[str]) -> Platform | None:
    """The platform whose list has these headings."""
    line = ",".join(map(heading, headings))
    return next((platform for platform in PLATFORMS if re.match(platform.header, line)), None)


def find_senders(
    paths: list[str], is_listed: Callable[[Sender], bool]
) -> dict[str, tuple[Sender, str] | None]:
    """For each file that a platform has named, its sender and the folders above. None: a receipt.

    A download comes from one platform, so a student's choice of name cannot pass for another's.
    """
    best: dict[str, tuple[Sender, str] | None] = {}
    for platform in PLATFORMS:
        found: dict[str, tuple[Sender, str] | None] = {}
        for path in paths:
            if match := re.search(f"(?:^|/){platform.file}", path):
                sender = Sender(platform, match.groupdict().get("name") or "", match["key"])
                is_receipt = re.fullmatch(platform.receipt, path[match.end() :])
                found[path] = None if is_receipt else (sender, path[: match.start()])
        senders = (pair[0] for pair in found.values() if pair)
        if len(found) > len(best) and (not platform.is_imitated or any(map(is_listed, senders))):
            best = found
    return best


def write_moodle_zip(target: Path, files: Mapping[tuple[str, str], Path]) -> None:
    """A zip from which Moodle gives a file to each name and participant's number."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as upload:
        for (name, number), file in files.items():
            # Moodle 4.1.0 needs the last underscore.
            folder = f"{' '.join(words(name))}_{number}_assignsubmission_file_"
            upload.write(file, f"{folder}/{file.name}")
    write_atomically(target, content.getvalue())
    say(tr('For Moodle\'s "Upload multiple feedback files in a zip": {target}', target=target))
