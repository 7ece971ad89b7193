"""The base of explorers in which the student edits a labelled sample."""

from collections.abc import Callable, Sequence

import ipywidgets as widgets
import numpy as np
from numpy.typing import ArrayLike

from course_utils.language import later, tr
from course_utils.widgets.base import PlaneExplorer
from course_utils.widgets.controls import Setting, button, choice

HINT = later(
    "Click to add a point, drag to move it, double-click to remove it. "
    "For the keyboard, tab to the picture."
)


class PointsExplorer(PlaneExplorer):
    """A plane whose points `X`, with labels `y`, can be added, dragged, removed and reset.

    A subclass implements `scene`, with `handles=self.X`.
    """

    adding = Setting()

    def __init__(
        self,
        X: ArrayLike,
        y: ArrayLike,
        controls: dict[str, widgets.Widget],
        *,
        classes: Sequence[object] = (-1, 1),
        hint: str | None = None,
        code: Callable[[], str] | None = None,
    ) -> None:
        self.classes = list(classes)
        self.load(X, y)
        editing = {
            "adding": choice(tr("Click adds"), 0, {tr("a blue dot"): 0, tr("a red cross"): 1}),
            "reset": button(tr("Reset the points"), self.reset),
        }
        super().__init__(controls | editing, hint=tr(HINT) if hint is None else hint, code=code)

    def load(self, X: ArrayLike, y: ArrayLike) -> None:
        """Take copies of a new sample, to which `reset` will return."""
        self._original = np.array(X, dtype=float), np.array(y)
        self.X, self.y = (part.copy() for part in self._original)

    def reset(self) -> None:
        """Undo every edit of the points."""
        self.load(*self._original)
        self.refresh()

    def press(self, x: float, y: float) -> None:
        self.X = np.vstack([self.X, [x, y]])
        self.y = np.append(self.y, self.classes[self.adding])

    def move(self, index: int, x: float, y: float) -> None:
        self.X[index] = x, y

    def remove(self, index: int) -> None:
        self.X, self.y = np.delete(self.X, index, axis=0), np.delete(self.y, index)
