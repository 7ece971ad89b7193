"""Find, on a later class list, the students who already have a copy."""

from collections import Counter
from dataclasses import replace

from course_utils.commands.arguments import CommandError
from course_utils.commands.homework.archive import Copy
from course_utils.commands.homework.students import Student, words
from course_utils.language import later, tr

Pairs = list[tuple[Student, Copy]]
_SEVERAL = later(
    "it is unclear who received {file}, since several students resemble {name}. "
    "Use the columns of the first list, and tell namesakes apart."
)
_OTHER_NAME = later(
    "{name} has an identifier of {earlier}, who received {file}, but their names have nothing in "
    "common. Correct the list. If a column only numbers the rows, delete it."
)
_OTHER_IDENTIFIERS = later(
    "{name} has the name of the student who received {file}, but other identifiers. To add a "
    "namesake, list both students. To correct an identifier, list the whole class."
)


def recognise(students: list[Student], earlier: list[Copy]) -> dict[Student, Copy]:
    """The copy that each student already has. Where that is in doubt, nothing is issued."""
    pairs = [
        (student, copy)
        for student in students
        for copy in earlier
        if student.has_name_of(copy.student) or any(student.agreements(copy.student))
    ]
    sure = [(s, c) for s, c in pairs if s.has_name_of(c.student) and not _conflict(s, c)]
    known = _one_to_one(sure)
    taken = {copy.id for copy in known.values()}
    changed = _one_to_one([(s, c) for s, c in pairs if s not in known and c.id not in taken])
    is_whole_class = len(known) + len(changed) > max(1, len(earlier) / 2)
    for student, copy in changed.items():
        if _conflict(student, copy) and not is_whole_class:
            raise _doubt(_OTHER_IDENTIFIERS, student, copy)
        is_related = student.has_name_of(copy.student) or copy.student.may_be_called(student.name)
        if student.name_words and not is_related:
            raise _doubt(_OTHER_NAME, student, copy)
    return known | changed


def corrected(earlier: Student, listed: Student) -> Student:
    """What the latest list says prevails, unless it only writes the same thing another way."""
    changes = {
        field: getattr(listed, field)
        for field, value in listed.identifiers.items()
        if earlier.identifiers.get(field) != value
    }
    is_same_words = listed.name_words == earlier.name_words
    if listed.name_words and (not is_same_words or words(listed.name) == words(earlier.name)):
        changes["name"] = listed.name
    return replace(earlier, **changes)


def _conflict(student: Student, copy: Copy) -> bool:
    agreements = student.agreements(copy.student)
    return bool(agreements) and not any(agreements)


def _one_to_one(pairs: Pairs) -> dict[Student, Copy]:
    uses = Counter(either for student, copy in pairs for either in (student, copy.id))
    for student, copy in pairs:
        if uses[student] > 1 or uses[copy.id] > 1:
            raise _doubt(_SEVERAL, student, copy)
    return dict(pairs)


def _doubt(message: str, student: Student, copy: Copy) -> CommandError:
    return CommandError(tr(message, name=student.name, earlier=copy.student.name, file=copy.file))
