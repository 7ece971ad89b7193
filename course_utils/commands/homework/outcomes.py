"""A student's marks, and the flags that the instructor must look at."""

from dataclasses import dataclass, field
from typing import Any

from course_utils.checking.key import Key, Result
from course_utils.commands.homework.archive import Copy
from course_utils.commands.homework.platforms import MOODLE
from course_utils.commands.homework.submissions import Submission
from course_utils.language import tr


@dataclass
class Outcome:
    """A row of the table of marks: a student, or a file that belongs to nobody."""

    copy: Copy | None
    files: list[Submission] = field(default_factory=list)
    flags: list[tuple[str, str]] = field(default_factory=list)  # A kind, and a sentence.
    marked: Submission | None = None
    values: dict[str, Any] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)

    @property
    def total(self) -> float | None:
        marks = [result.marks for result in self.results.values() if result.marks is not None]
        return round(sum(marks), 2) if marks and len(marks) == len(self.results) else None

    @property
    def participant(self) -> str:
        """The student's number in Moodle: the one under which they sent, or else the list's."""
        is_doubted = "unconfirmed" in dict(self.flags)
        files = [self.marked] if self.marked and not is_doubted else []
        senders = (file.sender for file in [*files, *(f for f in self.files if f.is_sure)])
        numbers = {sender.key for sender in senders if sender and sender.platform is MOODLE}
        listed = self.copy.student.participant if self.copy else ""
        return numbers.pop() if len(numbers) == 1 else listed


def mark_outcome(outcome: Outcome, key: Key) -> None:
    """Mark the student's most recent answers. Without any, leave the marks empty."""
    copy, flags = outcome.copy, outcome.flags
    if copy is None or not (best := _choose(outcome, copy)):
        return
    outcome.marked, outcome.values = best, best.values(copy.id)
    if not outcome.values.keys() & key.questions.keys():
        note = tr(
            "It holds no answer: it was not saved, or its outputs were cleared by hand or by a "
            "run that stopped."
        )
        flags.append(("unsaved", note))
        return
    outcome.results = key.mark(outcome.values, copy.given | copy.hidden)
    if absent := [name for name in key.questions if name not in outcome.values]:
        flags.append(
            ("incomplete", tr("No answer was saved for {names}.", names=", ".join(absent)))
        )
    if failed := [name for name, result in outcome.results.items() if result.marks is None]:
        flags.append(("key failed", tr("The key could not mark {names}.", names=", ".join(failed))))


def _choose(outcome: Outcome, copy: Copy) -> Submission | None:
    """The file to mark. Times are the student's own word, so they decide for one sender only."""
    flags = outcome.flags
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
    if len(own) < 2:
        return own[0] if own else None
    best, paths = max(own, key=lambda file: file.latest(copy.id)), ", ".join(f.path for f in own)
    answered = [file for file in own if file.values(copy.id)]
    if not _have_one_sender(answered) and any(
        file.values(copy.id) != best.values(copy.id) for file in answered
    ):
        note = tr(
            "{paths} hold different answers, and may not all come from this student. Remove those "
            "that should not count, or put each in a folder with its sender's name. Then mark "
            "again.",
            paths=paths,
        )
        flags.append(("conflict", note))
        return None
    note = tr("Of {paths}, the one with the latest answer was marked.", paths=paths)
    flags.append(("duplicate", note))
    return best


def _have_one_sender(files: list[Submission]) -> bool:
    """A student may send through the platform and by email, but has only one account."""
    senders = {file.sender or file.path for file in files}
    accounts = {file.sender for file in files if file.sender and file.sender.platform}
    return len(senders) == 1 or (len(accounts) <= 1 and all(file.is_sure for file in files))
