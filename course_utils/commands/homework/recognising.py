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
    "Use the columns of the first list, and tell namesakes apart. Delete a column that only "
    "numbers the rows."
)
_OTHER_NAME = later(
    "{name} has an identifier of {earlier}, who received {file}. Correct the list, and delete a "
    "column that only numbers the rows. To change a part of a name, list the whole class."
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
    changed = _one_to_one(_left(pairs, known))
    found = known | changed
    # Without identifiers, a typing error shows as one name gone, and a similar one new.
    gone = [copy for copy in earlier if copy not in found.values()]
    alike = [(s, c) for s in students if s not in found for c in gone if _may_be_typo(s, c)]
    is_whole_class = len(found) + len({copy for _, copy in alike}) > max(1, len(earlier) / 2)
    for student, copy in changed.items():
        if _conflict(student, copy) and not is_whole_class:
            raise _doubt(_OTHER_IDENTIFIERS, student, copy)
        if not _is_same_person(student, copy.student, is_whole_class):
            raise _doubt(_OTHER_NAME, student, copy)
    return found | _one_to_one(alike) if is_whole_class else found


def _left(pairs: Pairs, known: dict[Student, Copy]) -> Pairs:
    taken = set(known.values())
    return [
        (student, copy) for student, copy in pairs if student not in known and copy not in taken
    ]


def _may_be_typo(student: Student, copy: Copy) -> bool:
    return not _conflict(student, copy) and student.is_spelt_like(copy.student)


def _is_same_person(listed: Student, earlier: Student, is_whole_class: bool) -> bool:
    """Whether two names with one identifier agree. A late student may share a word by chance."""
    if not listed.name_words or not earlier.name_words or listed.has_name_of(earlier):
        return True
    return listed.is_spelt_like(earlier) or (is_whole_class and earlier.may_be_called(listed.name))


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
    uses = Counter(either for pair in pairs for either in pair)
    for student, copy in pairs:
        if uses[student] > 1 or uses[copy] > 1:
            raise _doubt(_SEVERAL, student, copy)
    return dict(pairs)


def _doubt(message: str, student: Student, copy: Copy) -> CommandError:
    return CommandError(tr(message, name=student.name, earlier=copy.student.name, file=copy.file))
