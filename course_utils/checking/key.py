"""An instructor's side of the homework: how a student's data are drawn and answers marked."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from course_utils.checking.answers import FORMAT, Answers, conform, restore
from course_utils.console import say
from course_utils.language import tr

Data = dict[str, Any]
Verdict = tuple[float, str]  # The share of the question's marks, and the feedback.
Judge = Callable[[NDArray[np.float64], SimpleNamespace], Verdict]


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
        return Result(round(float(share * self.marks), 2), feedback)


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
        """One student's given and hidden data, as JSON holds them."""
        given, hidden = json.loads(
            json.dumps(self._draw(np.random.default_rng(seed)), default=_plain)
        )
        return given, hidden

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


def close(answer: ArrayLike, expected: ArrayLike, *, tolerance: float = 0.01) -> bool:
    """Whether no entry is wrong by more than `tolerance` times the largest expected entry."""
    error = np.abs(np.subtract(answer, expected)).max()
    return bool(error <= tolerance * np.abs(expected).max())


def compare(
    answer: ArrayLike, expected: ArrayLike, method: str, *slips: tuple[ArrayLike, float, str]
) -> Verdict:
    """Full marks if `close`. Each slip is a wrong answer, its share of the marks, and its cause."""
    if close(answer, expected):
        return 1, tr("Correct.")
    both = tr("Expected: {expected}\nYours: {answer}", expected=show(expected), answer=show(answer))
    right = f"{method}\n{both}"
    for wrong, share, cause in slips:
        if close(answer, wrong):
            return share, f"{cause} {right}"
    return 0, right


def show(values: ArrayLike) -> str:
    """The first few values, for feedback."""
    flat = np.ravel(values)
    return ", ".join(f"{value:.4g}" for value in flat[:12]) + (", …" if flat.size > 12 else "")
