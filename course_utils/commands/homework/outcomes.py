"""A student's marks, and the flags that the instructor must look at."""

from dataclasses import dataclass, field
from typing import Any

from course_utils.checking.key import Key, Result
from course_utils.commands.homework.archive import Copy
from course_utils.commands.homework.platforms import Sender
from course_utils.commands.homework.submissions import Submission
from course_utils.language import tr


@dataclass
class Outcome:
    """A row of the table of marks: a student, or a file that belongs to nobody."""

    copy: Copy | None
    files: list[Submission] = field(default_factory=list)
    flags: list[tuple[str, str]] = field(default_factory=list)  # A kind, and a sentence.
    senders: dict[str, Sender | None] = field(default_factory=dict)  # By each file's path.
    is_vouched_for: bool = False  # Whether a sender was recognised as this student.
    marked: Submission | None = None
    values: dict[str, Any] = field(default_factory=dict)
    results: dict[str, Result] = field(default_factory=dict)

    @property
    def total(self) -> float | None:
        marks = [result.marks for result in self.results.values() if result.marks is not None]
        return round(sum(marks), 2) if marks and len(marks) == len(self.results) else None


def mark_outcome(outcome: Outcome, key: Key) -> None:
    """Mark the student's most recent answers. Without any, leave the marks empty."""
    copy, flags = outcome.copy, outcome.flags
    if copy is None or not (best := _choose(outcome, copy)):
        return
    outcome.marked, outcome.values = best, best.values(copy.id)
    if not outcome.values.keys() & key.questions.keys():
        flags.append(
            (
                "unsaved",
                tr(
                    "It holds no answer: it was not saved, or its outputs were cleared by hand or by a "
                    "run that stopped."
                ),
            )
        )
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
    senders = {outcome.senders.get(file.path) or file.path for file in answered}
    if len(senders) > 1 and any(f.values(copy.id) != best.values(copy.id) for f in answered):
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
