"""An instructor's side of the homework: how a student's data are drawn and answers marked."""

import json
from collections.abc import Callable, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from course_utils.checking.answers import FORMAT, Answers, conform, restore
from course_utils.console import say
from course_utils.language import later, local_numbers, tr, trn

Data = dict[str, Any]
Verdict = tuple[float, str]  # The share of the question's marks, and the feedback.
Judge = Callable[[NDArray[np.float64], SimpleNamespace], Verdict]
Slip = tuple[ArrayLike, float, str]  # A wrong answer, its share of the marks, and its cause.
TOLERANCE, MOST_DRAWS, MOST_SHOWN = 0.01, 200, 12


class Comparison(NamedTuple):
    expected: ArrayLike
    slips: Sequence[Slip]


# A key lists its slips only in its calls of `compare`, which are noted here on request.
_comparisons: ContextVar[list[Comparison]] = ContextVar("comparisons")


class Result(NamedTuple):
    marks: float | None  # None if the key itself failed.
    feedback: str


@dataclass
class Question:
    marks: float
    form: dict[str, Any]
    judge: Judge

    def mark(self, value: object, data: SimpleNamespace) -> Result:
        try:
            answer = conform(value, **self.form)
        except ValueError as error:
            return Result(0, tr("The answer cannot be used.") + f" {error}")
        try:
            with np.errstate(all="ignore"):
                share, feedback = self.judge(answer, data)
            if not 0 <= share <= 1:
                raise ValueError(tr("the share {share} is not between 0 and 1", share=share))
        except Exception as error:  # One odd answer must not stop the marking of a class.
            return Result(None, tr("The key could not mark this answer: {error!r}.", error=error))
        return Result(round(float(share * self.marks), 2), local_numbers(str(feedback)))

    def comparisons(self, data: SimpleNamespace, value: object = None) -> list[Comparison]:
        """What the key compares an answer with. The default answer is an arbitrary one."""
        if value is None:
            value = np.full(self.form["shape"], next(iter(self.form["among"]), 1))
        noted: list[Comparison] = []
        token = _comparisons.set(noted)
        try:
            self.mark(value, data)
        finally:
            _comparisons.reset(token)
        return noted

    def unfair_slip(self, data: SimpleNamespace) -> str | None:
        """The cause of a listed slip that these data do not part from the right answer."""
        for expected, slips in self.comparisons(data):
            for wrong, share, cause in slips:
                # Twice the tolerance, since the student's solver is not exactly the key's.
                if share < 1 and close(wrong, expected, tolerance=2 * TOLERANCE):
                    # A key that accepts the answer before it compares has its own tolerance.
                    is_accepted = self.mark(expected, data).marks == self.marks
                    if self.comparisons(data, expected) or not is_accepted:
                        return cause
        return None


class Key:
    """An assignment's questions. `draw(rng)` returns the data given and the data hidden."""

    def __init__(self, draw: Callable[[np.random.Generator], tuple[Data, Data]]) -> None:
        self._draw = draw
        self.questions: dict[str, Question] = {}
        self._forms: dict[str, Data] = {}  # What a student may know of each question.

    def question(
        self, name: str, *, marks: float, shape: Sequence[int], among: Sequence[float] = ()
    ) -> Callable[[Judge], Judge]:
        """Decorate a function of the answer and the data, which returns a share and feedback."""

        def add(judge: Judge) -> Judge:
            self._forms[name] = {"shape": shape, "among": among}
            self.questions[name] = Question(marks, self._forms[name], judge)
            return judge

        return add

    def draw(self, seed: int) -> tuple[Data, Data]:
        """A student's given and hidden data, as JSON holds them. No listed slip passes on them."""
        rng = np.random.default_rng(seed)
        for _ in range(MOST_DRAWS):
            given, hidden = json.loads(json.dumps(self._draw(rng), default=_plain))
            data = restore(given | hidden)
            for name, question in self.questions.items():  # noqa: B007
                if (cause := question.unfair_slip(data)) is not None:
                    break
            else:
                return given, hidden
        message = later(
            "In each of {count} draws, a slip was too near the right answer. The last was “{cause}”"
            ", in {name}. Change the data, or remove that slip."
        )
        raise ValueError(tr(message, count=MOST_DRAWS, name=name, cause=cause))

    def pack(self, copy: str, given: Data) -> str:
        """All that a student's notebook holds of the key, for `open_copy`."""
        packed = {"format": FORMAT, "copy": copy, "forms": self._forms, "data": given}
        return json.dumps(packed, separators=(",", ":"), default=_plain)

    def mark(self, values: Mapping[str, object], data: Data) -> dict[str, Result]:
        restored, absent = restore(data), Result(0, tr("No answer was recorded."))
        return {
            name: question.mark(values[name], restored) if name in values else absent
            for name, question in self.questions.items()
        }

    def open_example(self, *, seed: int = 0) -> tuple[Answers, SimpleNamespace]:
        """A copy on which to try the worked solutions. It knows of questions added later."""
        given, hidden = self.draw(seed)
        self._example = given | hidden
        return Answers("example", self._forms), restore(given)

    def check_example(self, answers: Answers) -> None:
        """Show the marks that the worked solutions earn, and fail unless they earn them all."""
        values = {name: answer["value"] for name, answer in answers.given.items()}
        results = self.mark(values, self._example)
        for name, (marks, feedback) in results.items():
            most = self.questions[name].marks
            say(
                tr("{name}: {marks} of {most}.", name=name, marks=marks, most=most) + f" {feedback}"
            )
        if lost := [name for name, q in self.questions.items() if results[name].marks != q.marks]:
            raise AssertionError(
                tr("The worked solutions lose marks in {names}.", names=", ".join(lost))
            )


def _plain(value: Any) -> object:
    if isinstance(value, pd.DataFrame):
        return value.to_dict("list")
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        return value.tolist()
    kind = type(value).__name__
    raise TypeError(tr("Data are numbers, text, arrays or DataFrames, not {kind}.", kind=kind))


def close(answer: ArrayLike, expected: ArrayLike, *, tolerance: float = TOLERANCE) -> bool:
    """Whether no entry is wrong by more than `tolerance` times the largest expected entry."""
    error = np.abs(np.subtract(answer, expected)).max()
    return bool(error <= tolerance * np.abs(expected).max())


def compare(answer: ArrayLike, expected: ArrayLike, method: str, *slips: Slip) -> Verdict:
    """Full marks if `close`. Each slip is a wrong answer, its share of the marks, and its cause."""
    _comparisons.get([]).append(Comparison(expected, slips))
    if close(answer, expected):
        return 1, tr("Correct.")
    right = f"{method}\n{_differences(*np.broadcast_arrays(answer, expected))}"
    for wrong, share, cause in slips:
        if close(answer, wrong):
            return share, f"{cause} {right}"
    return 0, right


def _differences(answer: NDArray[Any], expected: NDArray[Any]) -> str:
    """Both arrays. Where some entries are right, only those that are not."""
    wrong = ~(np.abs(answer - expected) <= TOLERANCE * np.abs(expected).max())
    both = tr(
        "Expected: {expected}\nYours: {answer}",
        expected=show(expected[wrong]),
        answer=show(answer[wrong]),
    )
    if wrong.all():
        return both
    places = [str(place) for place in np.argwhere(wrong)[:MOST_SHOWN].tolist()]
    which = trn(
        "{n} of the {size} entries differs, at {places} (counted from 0).",
        "{n} of the {size} entries differ, at {places} (counted from 0).",
        wrong.sum(),
        size=wrong.size,
        places=" ".join(places) + " …" * int(wrong.sum() > MOST_SHOWN),
    )
    return f"{which}\n{both}"


def show(values: ArrayLike) -> str:
    """The first few values, for feedback."""
    flat = np.ravel(values)
    more = ", …" if flat.size > MOST_SHOWN else ""
    return ", ".join(f"{value:.4g}" for value in flat[:MOST_SHOWN]) + more
