"""Decide whose work each file is, and what the instructor must look at."""

from dataclasses import dataclass, field

from course_utils.checking.key import Key, Result
from course_utils.commands.homework.archive import Copy
from course_utils.commands.homework.moodle import sender_of
from course_utils.commands.homework.students import words
from course_utils.commands.homework.submissions import Submission
from course_utils.language import tr


@dataclass
class Outcome:
    """A row of the table of marks: a student, or a file that belongs to nobody."""

    copy: Copy | None
    files: list[Submission] = field(default_factory=list)
    marked: Submission | None = None
    flags: list[tuple[str, str]] = field(default_factory=list)  # A kind, and a sentence.
    results: dict[str, Result] = field(default_factory=dict)

    @property
    def total(self) -> float | None:
        marks = [result.marks for result in self.results.values() if result.marks is not None]
        return round(sum(marks), 2) if marks and len(marks) == len(self.results) else None


def match(submissions: list[Submission], copies: list[Copy]) -> list[Outcome]:
    """An outcome for each copy, then one for each file that cannot be attributed."""
    outcomes, strays = {copy.id: Outcome(copy) for copy in copies}, []
    names = {copy.id: set(words(copy.student.name)) for copy in copies}
    for file in submissions:
        named = _named(file.path, copies, names)
        inside = [copy for copy in copies if copy.id in file.copies]
        agreed = [copy for copy in named if copy.id in file.copies]
        candidates = agreed or (named if len(named) == 1 else inside)
        if len(candidates) != 1:
            note = tr("{path} is not one student's copy of this assignment.", path=file.path)
            strays.append(Outcome(None, [file], flags=[("unknown", file.why or note)]))
            continue
        owner = candidates[0]
        outcomes[owner.id].files.append(file)
        sender = sender_of(file.path)
        for other in inside:
            if other is not owner:
                note = tr(
                    "{path} holds the data or the answers of {name}.",
                    path=file.path,
                    name=other.student.name,
                )
                outcomes[owner.id].flags.append(("someone else's", note))
                note = tr("This student's copy also appears in {path}.", path=file.path)
                outcomes[other.id].flags.append(("shared", note))
        if len(named) != 1 and not agreed and sender and words(sender[0]) != ["participant"]:
            note = tr(
                "It was uploaded by {name}, who is not this student on the class list.",
                name=sender[0],
            )
            outcomes[owner.id].flags.append(("other sender", note))
    return [*outcomes.values(), *strays]


def _named(path: str, copies: list[Copy], names: dict[str, set[str]]) -> list[Copy]:
    """The students whom Moodle, or else the path, names as the author."""
    sender = sender_of(path)
    if sender and (sure := [copy for copy in copies if copy.student.participant == sender[1]]):
        return sure
    if not sender and (sure := [copy for copy in copies if path == copy.file]):
        return sure
    said = set(words(sender[0] if sender else path))
    # A single word, such as "Max", may stand in a file's name by chance.
    fitting = [c for c in copies if names[c.id] <= said and (sender or len(names[c.id]) > 1)]
    return [c for c in fitting if not any(names[c.id] < names[other.id] for other in fitting)]


def mark_outcome(outcome: Outcome, key: Key) -> None:
    """Mark the student's most recent answers. Without any, leave the marks empty."""
    copy, flags = outcome.copy, outcome.flags
    if copy is None:
        return
    if not outcome.files:
        flags.append(("missing", tr("No notebook was found.")))
    own = [file for file in outcome.files if not file.fault and copy.id in file.copies]
    for file in outcome.files:
        is_extra = own and not file.path.lower().endswith(".ipynb")  # A report, for example.
        if file.fault and not is_extra:
            flags.append(("unreadable", file.why))
        elif not file.fault and copy.id not in file.copies:
            flags.append(
                ("wrong notebook", tr("{path} is not this student's copy.", path=file.path))
            )
    if not own:
        return
    best = outcome.marked = max(own, key=lambda file: file.latest(copy.id))
    if len(own) > 1:
        paths = ", ".join(file.path for file in own)
        flags.append(
            ("duplicate", tr("Of {paths}, the one with the latest answer was marked.", paths=paths))
        )
    values = best.values(copy.id)
    if not values.keys() & key.questions.keys():
        flags.append(
            ("unsaved", tr("It holds no answer: it was not saved, or its outputs were cleared."))
        )
        return
    outcome.results = key.mark(values, copy.given | copy.hidden)
    if absent := [name for name in key.questions if name not in values]:
        flags.append(
            ("incomplete", tr("No answer was saved for {names}.", names=", ".join(absent)))
        )
    if failed := [name for name, result in outcome.results.items() if result.marks is None]:
        flags.append(("key failed", tr("The key could not mark {names}.", names=", ".join(failed))))
