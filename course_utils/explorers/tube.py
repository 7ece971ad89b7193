"""The tube of a support vector regression, on points that the student can edit."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from sklearn.svm import SVR

from course_utils.language import tr, trn
from course_utils.plotting.regression import as_sample, sample_layer, tube_frame, tube_layers
from course_utils.scenes.scene import Scene
from course_utils.widgets.base import PlaneExplorer, Take
from course_utils.widgets.controls import (
    LINEAR_OR_GAUSSIAN,
    Setting,
    button,
    choice,
    log_slider,
    show,
    slider,
    translated,
)
from course_utils.widgets.guard import fit_guarded
from course_utils.widgets.points import HINT
from course_utils.widgets.snippet import arguments, literal, printing

MOST_POINTS = 1_000


class TubeExplorer(PlaneExplorer):
    """Fit an `SVR` live on one feature `X` and a target `y`, both on a scale of about 1.

    `points` holds the current rows (x, y), and `model` the fit (None when there is none).
    """

    kernel = Setting()
    epsilon = Setting()
    C = Setting()
    gamma = Setting()

    def __init__(
        self, X: ArrayLike, y: ArrayLike, *, epsilon: float = 0.3, C: float = 1, gamma: float = 1
    ) -> None:
        self._original = as_sample(X, y)
        if len(self._original) > MOST_POINTS:
            raise ValueError(
                tr("Too many points to refit live: pass at most {most:,}.", most=MOST_POINTS)
            )
        self.points = self._original.copy()
        self._frame = tube_frame(self.points, across=0.1, up=0.35)  # Room to drag an outlier.
        self.model: SVR | None = None
        controls = {
            "kernel": choice(tr("Kernel"), "rbf", translated(LINEAR_OR_GAUSSIAN)),
            "epsilon": slider("ε", epsilon, 0.0, 2.0, 0.05),
            "C": log_slider("C", C, 0.01, 1000),
            "gamma": log_slider("γ", gamma, 0.01, 100),
            "reset": button(tr("Reset the points"), self.reset),
        }
        super().__init__(controls, hint=tr(HINT), code=self.code)

    def reset(self) -> None:
        """Undo every edit of the points."""
        self.points = self._original.copy()
        self.refresh()

    def press(self, x: float, y: float) -> None:
        self.points = np.vstack([self.points, [x, y]])

    def move(self, index: int, x: float, y: float) -> None:
        self.points[index] = x, y

    def remove(self, index: int) -> None:
        self.points = np.delete(self.points, index, axis=0)

    def recorded(self) -> list[Take]:
        """A grid of the settings, and three points that move up and down."""
        grid = {
            "kernel": ...,
            "epsilon": [0, 0.1, self.epsilon, 0.6, 1, 2],
            "C": [0.01, 0.1, self.C, 3, 10, 100, 1000],
            "gamma": [0.01, 0.1, 0.3, 1, 2, self.gamma, 10, 30, 100],
        }
        takes: list[Take] = [{"epsilon": ...}, grid]
        xs, (low, high) = self.points[:, 0], self._frame.ylim
        for share in (1 / 6, 1 / 2, 2 / 3):  # Lesson 10 names the first.
            index = np.abs(xs - xs.min() - share * np.ptp(xs)).argmin()
            x, y = self.points[index].tolist()
            heights = (y + k * (high - low) / 50 for k in range(-50, 51) if k)
            places = [(x, height) for height in heights if low < height < high]
            takes.append({"C": [self.C, 3, 10], f"move {index}": [None, *places]})
        return takes

    def scene(self) -> Scene:
        show(self.controls["gamma"], self.kernel == "rbf")
        if self.epsilon < 0:
            self.model, message = None, tr("ε is the half-width of the tube: make it 0 or more.")
        else:
            X, y = self.points[:, :1], self.points[:, 1]
            self.model, message = fit_guarded(SVR(**self._settings()), X, y, hurry=self.hurried)
        scene = replace(self._frame, message=message, handles=self.points)
        if self.model is None:
            return replace(scene, layers=[sample_layer(self.points)], caption=tr("No model."))
        if not len(self.model.support_):
            scene.message = tr("A flat tube holds every point: there is no support vector.")
        layers = tube_layers(self.model, self.points, scene.grid(400)[0])
        return replace(scene, layers=layers, caption=self._caption(self.model))

    def _caption(self, model: SVR) -> str:
        errors = np.abs(self.points[:, 1] - model.predict(self.points[:, :1]))
        support, outside = len(model.support_), np.sum(errors > self.epsilon + model.tol)
        summary = trn(
            "{n} support vector of {total} points; {outside} outside the tube. "
            "Training MAE {error:.2f}.",
            "{n} support vectors of {total} points; {outside} outside the tube. "
            "Training MAE {error:.2f}.",
            support,
            total=len(errors),
            outside=outside,
            error=errors.mean(),
        )
        return summary + "\n" + tr("Parameters: {settings}", settings=arguments(self._settings()))

    def _settings(self) -> dict[str, str | float]:
        settings = {"kernel": self.kernel, "epsilon": self.epsilon, "C": self.C}
        return settings | {"gamma": self.gamma} if self.kernel == "rbf" else settings

    def code(self) -> str:
        """Python that runs as pasted, and draws this model on these points."""
        if self.model is None:
            return tr("# There is no model to reproduce.")
        stop = {"max_iter": self.model.max_iter} if self.model.fit_status_ else {}
        scores = {
            tr("Support vectors:"): "len(svm_shown.support_)",
            tr("Training MAE:"): "np.abs(y_shown - svm_shown.predict(X_shown)).mean():.2f",
        }
        return (
            "import numpy as np\nfrom sklearn.svm import SVR\n"
            "from course_utils.plotting.regression import plot_tube\n\n"
            f"svm_shown = SVR({arguments(self._settings() | stop)})\n"
            f"{literal('points_shown', self.points)}\n"
            "X_shown, y_shown = points_shown[:, :1], points_shown[:, 1]\n"
            "plot_tube(svm_shown.fit(X_shown, y_shown), X_shown, y_shown)\n"
        ) + printing(scores)
