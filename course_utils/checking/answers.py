"""A student's side of the homework: their data, and answers that are saved in the notebook.

Each answer becomes an output of the type `MIME`, which `svm-course mark` reads as plain data.
"""

import json
import time
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from course_utils.language import tr

FORMAT = 1
MIME = "application/vnd.svm-course.answers+json"
LARGEST = 1e100  # Its square is still a number.


def conform(value: Any, shape: Sequence[int], among: Sequence[float] = ()) -> NDArray[np.float64]:
    """A copy of `value` as an array of this shape, or a ValueError that says what is wrong."""
    wanted = _describe(shape)
    try:
        array = np.array(value)
        if array.dtype.kind not in "biufO" or value is None:
            raise TypeError
        array = array.astype(float)
    except (TypeError, ValueError, OverflowError):
        message = tr(
            "It should be {wanted}, with no text and no array inside a list of numbers.",
            wanted=wanted,
        )
        raise ValueError(message) from None
    if array.squeeze().shape != tuple(size for size in shape if size != 1):
        found = _describe(array.shape)
        raise ValueError(
            tr("It should be {wanted}, but it is {found}.", wanted=wanted, found=found)
        )
    if not (np.abs(array) < LARGEST).all():
        raise ValueError(tr("It holds NaN, an infinite value or an enormous one."))
    if len(among) and not np.isin(array, among).all():
        raise ValueError(tr("Every value should be one of {values}.", values=list(among)))
    return array.reshape(shape)


def _describe(shape: Sequence[int]) -> str:
    if len(shape) > 1:
        return tr("an array of shape {shape}", shape=tuple(shape))
    return tr("a vector of length {length}", length=shape[0]) if shape else tr("one number")


def restore(stored: Mapping[str, Any]) -> SimpleNamespace:
    """Data as JSON held it: a list was an array, and a dictionary was a table."""
    makers: dict[type, Any] = {list: np.array, dict: pd.DataFrame}
    values = {name: makers[type(v)](v) if type(v) in makers else v for name, v in stored.items()}
    return SimpleNamespace(**values)


class Answers:
    """The answers given in one copy of an assignment."""

    def __init__(self, copy: str, forms: Mapping[str, Mapping[str, Any]]) -> None:
        self.copy, self.forms = copy, forms
        self.given: dict[str, dict[str, Any]] = {}
        self._clock = 0.0

    def give(self, name: str, value: ArrayLike) -> None:
        """Record an answer in the output of this cell. The last one given counts."""
        if name not in self.forms:
            raise ValueError(
                tr(
                    "There is no question {name!r}. Use one of {names}.",
                    name=name,
                    names=list(self.forms),
                )
            )
        earlier = " " + tr("Your earlier answer still counts.") if name in self.given else ""
        if value is ...:
            prompt = tr("{name}: replace the three dots with your answer.", name=name)
            self._show(prompt + earlier, [])
            return
        try:
            array = conform(value, **self.forms[name])
        except ValueError as error:
            self._show(tr("✗ {name}: NOT recorded.", name=name) + f" {error}{earlier}", [])
            return
        self._clock = max(time.time(), self._clock + 0.001)  # Windows's clock can stand still.
        self.given[name] = {"time": self._clock, "value": array.tolist()}
        found = _describe(array.shape)
        self._show(tr("✓ {name}: recorded, as {found}.", name=name, found=found), [name])

    def check(self) -> None:
        """Say whether every question has an answer of the right shape, and record them all."""
        given, total = len(self.given), len(self.forms)
        lines = [tr("{given} of {total} answers are recorded.", given=given, total=total)]
        if missing := ", ".join(name for name in self.forms if name not in self.given):
            lines.append(
                tr("✗ Missing: {names}. Answer them, or run their cells again.", names=missing)
            )
        else:
            lines.append(
                tr("✓ Each has the right shape. Whether it is correct is not checked here.")
            )
        lines.append(tr("Now SAVE the notebook, with its outputs, and hand in the .ipynb file."))
        self._show("\n".join(lines), list(self.given))

    def _show(self, text: str, names: list[str]) -> None:
        from IPython.display import display

        answers = {name: self.given[name] for name in names}
        record = {"format": FORMAT, "copy": self.copy, "answers": answers}
        display({"text/plain": text, MIME: record}, raw=True)


def open_copy(text: str) -> tuple[Answers, SimpleNamespace]:
    """The empty answers and the data of the copy that `svm-course homework` wrote as `text`."""
    copy = json.loads(text)
    if copy["format"] > FORMAT:
        raise ValueError(
            tr("This assignment needs a later release of the course: update the course.")
        )
    return Answers(copy["copy"], copy["forms"]), restore(copy["data"])
