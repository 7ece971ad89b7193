"""Find answers that are wrong for the student who gave them, but right for a classmate."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from types import SimpleNamespace

import numpy as np
from numpy.typing import ArrayLike, NDArray

from course_utils.checking.answers import conform, restore
from course_utils.checking.key import TOLERANCE, Key, Question
from course_utils.commands.homework.outcomes import Outcome
from course_utils.language import tr

LEAST = 2  # One answer of a few numbers may fit a classmate by chance.


def flag_borrowed(outcomes: list[Outcome], key: Key) -> None:
    """Marking everyone on everyone's data would take hours, so look first for one answer alike."""
    copies = [(outcome, outcome.copy) for outcome in outcomes if outcome.copy]
    students = [outcome for outcome, _ in copies]
    data = [restore(copy.given | copy.hidden) for _, copy in copies]
    alike: dict[tuple[int, int], set[str]] = defaultdict(set)
    for name, question in key.questions.items():
        for pair in _alike(name, question, students, data):
            alike[pair].add(name)
    for (k, other), matched in alike.items():
        outcome, names = students[k], []
        for name, question in key.questions.items():
            is_lost = name in outcome.values and outcome.results[name].marks != question.marks
            if name in matched or (
                is_lost and _is_right(question, outcome.values[name], data[other])
            ):
                names.append(name)
        if len(names) >= LEAST:
            note = tr(
                "The answers to {names} would earn more marks on the data of {name}.",
                names=", ".join(names),
                name=copies[other][1].student.name,
            )
            outcome.flags.append(("borrowed", note))


def _alike(
    name: str, question: Question, students: list[Outcome], data: list[SimpleNamespace]
) -> Iterator[tuple[int, int]]:
    """Each student whose answer is near one that earns a classmate more, and that classmate."""
    given = [
        (k, value, outcome.results[name].marks or 0)
        for k, outcome in enumerate(students)
        if (value := _flat(outcome.values.get(name), question)) is not None
    ]
    expected = [
        (k, value, question.marks)
        for k, own in enumerate(data)
        for comparison in question.comparisons(own)
        if (value := _flat(comparison.expected, question)) is not None
    ]
    if given:
        owners, values, marks = map(np.array, zip(*given, *expected, strict=True))
        limits = TOLERANCE * np.abs(values).max(axis=1)
        for k, value, earned in given:
            fits = (marks > earned) & (np.abs(values - value).max(axis=1) <= limits)
            yield from ((k, other) for other in owners[fits].tolist() if other != k)


def _is_right(question: Question, value: object, data: SimpleNamespace) -> bool:
    return question.mark(value, data).marks == question.marks


def _flat(value: ArrayLike | None, question: Question) -> NDArray[np.float64] | None:
    with suppress(ValueError):
        return conform(value, question.form["shape"]).ravel()
    return None
