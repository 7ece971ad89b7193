"""Who a student is, and how a class list says so."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from course_utils.commands.arguments import CommandError
from course_utils.console import say
from course_utils.datasets.tables.cells import ALWAYS_MISSING, TableError
from course_utils.datasets.tables.summaries import TOTAL
from course_utils.datasets.tables.text import decode, read_text
from course_utils.datasets.tables.workbook import read_workbook, unpacked_size
from course_utils.language import tr

MOST_BYTES, MOST_STUDENTS = 5_000_000, 2000
HEADINGS = {  # Matched against a heading's words, joined. An earlier column wins.
    "first": "(first|given|fore)names?|prenoms?",
    "last": "(last|family|sur)name|nomdefamille|nomdusage",
    "name": "(full|student)?names?|students?|etudiante?s?|eleves?|noms?(complet|(et)?prenoms?)?"
    "|prenom(et)?nom",
    "id": "(student)?(id|number|no)|idnumber|matricule|ine|(numero|no?|code)(d?etudiant)?"
    "|numerodidentification",
    "email": "e?mail(address)?|(adresse(de)?)?(courriel|e?mail|mel|electronique)",
    "login": "username|login|identifier|identifiant|nomdutilisateur",
}


def words(text: str) -> list[str]:
    """The words of a text, without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


@dataclass(frozen=True)
class Student:
    name: str
    id: str = ""
    email: str = ""
    participant: str = ""  # Moodle's number for this student in one assignment.

    def is_same(self, other: "Student") -> bool:
        """Whether two rows, perhaps of lists with different columns, mean one person."""
        pairs = [
            (self.id.lstrip("0") or self.id, other.id.lstrip("0") or other.id),  # Excel drops them.
            (self.email, other.email),
            (self.participant, other.participant),
        ]
        known = [mine.casefold() == theirs.casefold() for mine, theirs in pairs if mine and theirs]
        return any(known) if known else sorted(words(self.name)) == sorted(words(other.name))

    @property
    def slug(self) -> str:
        """Part of a file name that every system accepts."""
        name = "-".join(words(self.name)).encode()[:60].decode(errors="ignore")
        number = "-".join(words(self.id or self.email.partition("@")[0]))[:20]
        return "_".join(filter(None, [name, number])) or "student"


def read_class(path: Path) -> list[Student]:
    """The students of a CSV file or a workbook with headings, or of a file of one name a line."""
    try:
        students = _students(_rows(path))
    except OSError as error:
        raise CommandError(
            tr("cannot read the class list {path}: {reason}.", path=path, reason=error.strerror)
        ) from error
    except TableError as error:
        raise CommandError(
            tr("cannot read the class list {path}. {reason}", path=path, reason=error.plain)
        ) from error
    return students


def _rows(path: Path) -> dict[int, list[str]]:
    """The rows that are not empty, by number, with every cell as it was typed."""
    with path.open("rb") as file:
        content = file.read(MOST_BYTES + 1)
    is_workbook = content.startswith(b"PK\x03\x04")
    if len(content) > MOST_BYTES or (is_workbook and unpacked_size(content) > MOST_BYTES):
        raise TableError(tr("It is larger than 5 MB. Keep only the names and the identifiers."))
    if is_workbook:
        sheet = read_workbook(content, sheet=None, notes=[])
    else:
        text, encoding = decode(content, None)
        sheet = read_text(text, encoding, separator=None, bulk=None, notes=[])
        if sheet.separator == " ":  # Spaces separate the words of a name.
            sheet = read_text(text, encoding, separator=";", bulk=None, notes=[])
    rows = {number: [str(cell) for cell in cells] for number, cells in sheet.rows.items()}
    return {number: cells for number, cells in rows.items() if words("".join(cells))}


def _columns(cells: list[str]) -> dict[str, int]:
    """The place of each known heading in a row."""
    found: dict[str, int] = {}
    for place, cell in enumerate(cells):
        for role, pattern in HEADINGS.items():
            if re.fullmatch(pattern, "".join(words(cell))):
                found.setdefault(role, place)
    return found


def _students(rows: dict[int, list[str]]) -> list[Student]:
    top = max(list(rows)[:20], key=lambda number: len(_columns(rows[number])), default=0)
    header = rows.get(top, [])
    columns = _columns(header)
    if not columns and 2 * sum(len(list(filter(None, c))) > 1 for c in rows.values()) > len(rows):
        raise TableError(
            tr(
                "No row names the columns. Add headings such as First name, Last name, ID "
                "number and Email, or keep one name on each line."
            )
        )
    body = {n: c for n, c in rows.items() if not columns or (n > top and c != header)}
    if len(body) > MOST_STUDENTS:
        raise TableError(tr("It has more than {most} rows. Split the class.", most=MOST_STUDENTS))
    students: dict[int, Student] = {}
    for number, cells in body.items():
        filled = list(filter(None, cells))
        is_footnote = len(filled) == 1 < len(columns) and number - 1 not in rows and students
        is_total = TOTAL.fullmatch(re.sub(r"[\s\d]+$", "", filled[0]))
        if is_total or filled[0].startswith("# ") or (is_footnote and len(filled[0].split()) > 2):
            say(
                tr(
                    "Skipped row {number}, which names no student: {row}",
                    number=number,
                    row=" ".join(filled),
                )
            )
            continue
        if not columns or len(header) == 1:
            cells = [" ".join(filled)]
        elif any(cells[len(header) :]):
            raise TableError(
                tr(
                    "Row {number} has more cells than there are headings. Correct it.",
                    number=number,
                )
            )
        student = _student(cells, columns or {"name": 0})
        if not student.name:
            raise TableError(
                tr(
                    "Row {number} has no name and no identifier. Complete or delete it.",
                    number=number,
                )
            )
        twin = next((n for n, other in students.items() if other.is_same(student)), None)
        if twin is None:
            students[number] = student
        elif students[twin] != student or student == Student(student.name):
            raise TableError(
                tr(
                    "Rows {twin} and {number} ({name}) cannot be told apart. Delete one, or give "
                    "each student a different ID number and Email, in columns with these "
                    "headings.",
                    twin=twin,
                    number=number,
                    name=student.name,
                )
            )
    if not students:
        raise TableError(tr("It names no student. Check that it was saved."))
    return list(students.values())


def _student(cells: list[str], columns: dict[str, int]) -> Student:
    cell = dict.fromkeys(HEADINGS, "")
    for role, place in columns.items():
        if place < len(cells) and cells[place].casefold() not in {*ALWAYS_MISSING, "-", "n/a"}:
            cell[role] = cells[place]
    moodle = re.fullmatch(r"Participant ?(\d+)", cell["login"])
    number = cell["id"] or ("" if moodle else cell["login"])
    if re.fullmatch(r"\d[.,]\d+E\+\d+", number, re.IGNORECASE):
        raise TableError(
            tr("A spreadsheet has rounded the ID {number}. Export the list again.", number=number)
        )
    # "Name" is the part that the other columns lack, unless it is the whole name.
    first, last = cell["first"] or cell["name"], cell["last"] or cell["name"]
    is_whole = all(f" {part} " in f" {cell['name']} " for part in (first, last))
    name = cell["name"] if is_whole else f"{first} {last}".strip()
    name = name or cell["email"] or number or cell["login"]
    return Student(name, number, cell["email"], moodle[1] if moodle else "")
