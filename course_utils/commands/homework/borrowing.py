"""Find answers that are wrong for the student who gave them, but right for a classmate."""

from collections import defaultdict
from contextlib import suppress

import numpy as np
from numpy.typing import ArrayLike

from course_utils.checking.answers import conform, restore
from course_utils.checking.key import TOLERANCE, Key, Question
from course_utils.commands.homework.outcomes import Outcome
from course_utils.language import tr

LEAST = 2  # One answer of a few numbers may fit a classmate by chance.


def flag_borrowed(outcomes: list[Outcome], key: Key) -> None:
    """Marking every answer on everyone's data would take hours, so compare answers instead."""
    students = [(outcome, outcome.copy) for outcome in outcomes if outcome.copy]
    data = [restore(copy.given | copy.hidden) for _, copy in students]
    found: dict[tuple[int, int], list[str]] = defaultdict(list)
    for name, question in key.questions.items():
        given = {k: _earned(outcome, name, question) for k, (outcome, _) in enumerate(students)}
        # What each student's key expects, and what each student gave, with the marks that it earns.
        known = [(k, *pair) for k, pair in given.items() if pair]
        for k, own in enumerate(data):
            expected = (_flat(value, question) for value, _ in question.comparisons(own))
            known += [(k, value, question.marks) for value in expected if value is not None]
        if not known:
            continue
        owners, values, marks = map(np.array, zip(*known, strict=True))
        limits = TOLERANCE * np.abs(values).max(axis=1)
        for k, pair in given.items():
            if pair:
                fits = (marks > pair[1]) & (np.abs(values - pair[0]).max(axis=1) <= limits)
                for other in set(owners[fits].tolist()) - {k}:
                    found[k, other].append(name)
    for (k, other), names in found.items():
        if len(names) >= LEAST:
            note = tr(
                "The answers to {names} would earn more marks on the data of {name}.",
                names=", ".join(names),
                name=students[other][1].student.name,
            )
            students[k][0].flags.append(("borrowed", note))


def _earned(outcome: Outcome, name: str, question: Question) -> tuple[np.ndarray, float] | None:
    value = _flat(outcome.values.get(name), question)
    return None if value is None else (value, outcome.results[name].marks or 0)


def _flat(value: ArrayLike | None, question: Question) -> np.ndarray | None:
    with suppress(ValueError):
        return conform(value, question.form["shape"]).ravel()
    return None
