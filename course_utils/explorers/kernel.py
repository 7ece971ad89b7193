"""The kernel explorer: every kernel and parameter, on points that the student can edit."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike
from sklearn.model_selection import train_test_split
from sklearn.svm import SVC

from course_utils.arrays import Array, Vector
from course_utils.boundary.inputs import plane_sample
from course_utils.datasets.toys import TOYS, make_toy
from course_utils.language import later, tr, trn
from course_utils.scenes.layers import decision_layers, point_layers, ring_layer
from course_utils.scenes.scene import Scene, scene_around
from course_utils.scenes.surface import decision_grid, decision_values
from course_utils.widgets.controls import (
    LINEAR_OR_GAUSSIAN,
    Setting,
    choice,
    log_slider,
    show,
    slider,
    translated,
)
from course_utils.widgets.guard import fit_guarded
from course_utils.widgets.points import PointsExplorer
from course_utils.widgets.snippet import arguments, edits, literal, printing

KERNEL_NAMES = LINEAR_OR_GAUSSIAN | {later("polynomial"): "poly", later("sigmoid"): "sigmoid"}
PARAMETERS = {
    "linear": ("C",),
    "rbf": ("C", "gamma"),
    "poly": ("C", "gamma", "degree", "coef0"),
    "sigmoid": ("C", "gamma", "coef0"),
}
WAITING = later("Accuracy: waiting for the fit.")
UNNAMED = ["x₁", "x₂"]
TOO_NARROW = later("The kernel is narrower than this picture can show: lower γ, or standardise X.")
OWN = later("your data")
MOST_POINTS = 5_000
HIGHEST_DEGREE = 30

Sample = tuple[Array, Vector]


class KernelExplorer(PointsExplorer):
    """Fit an SVM live while choosing its kernel, its parameters and its points.

    Without `X` and `y`, it opens on the built-in `dataset`. Your own `X` has two numeric columns
    and `y` two classes; a quarter of it is held out, unless `held_out=(X_test, y_test)` is given.

    `kernel`, `C`, `gamma`, `degree`, `coef0` and `dataset` can be assigned. `model` is the `SVC`
    fitted on the points `X` and `y` (None when there is no fit), and `status` the text shown.
    `code()` is Python that fits and draws the same model.
    """

    dataset = Setting()
    kernel = Setting()
    C = Setting()
    gamma = Setting()
    degree = Setting()
    coef0 = Setting()

    def __init__(
        self,
        X: ArrayLike | None = None,
        y: ArrayLike | None = None,
        *,
        kernel: str = "rbf",
        C: float = 1.0,
        gamma: float = 1.0,
        degree: int = 3,
        coef0: float = 0.0,
        dataset: str = "moons",
        held_out: tuple[ArrayLike, ArrayLike] | None = None,
    ) -> None:
        if (X is None) != (y is None) or (X is None and held_out is not None):
            raise ValueError(tr("Pass both X and y, or neither to use the built-in data sets."))
        self._own = None if X is None or y is None else _own_data(X, y, held_out)
        names = translated(TOYS if X is None else [OWN, *TOYS])
        controls = {
            "dataset": choice(tr("Data"), dataset if X is None else OWN, names),
            "kernel": choice(tr("Kernel"), kernel, translated(KERNEL_NAMES)),
            "C": log_slider("C", C, 0.01, 10_000),
            "gamma": log_slider("γ", gamma, 0.01, 100),
            "degree": slider(tr("degree d"), degree, 1, 10),
            "coef0": slider("coef0", coef0, -3.0, 3.0, 0.1),
        }
        self.model: SVC | None = None
        self._edits: dict[str, Sample] = {}  # The points of the data sets that were left.
        self._open(controls["dataset"].value)
        super().__init__(self.X, self.y, controls, classes=self.classes, code=self.code)

    def _open(self, dataset: str) -> None:
        if self._own and dataset == OWN:
            train, self.held_out, (xlabel, ylabel) = self._own
        else:
            train, self.held_out = make_toy(dataset, 200), make_toy(dataset, 500, seed=1)
            xlabel, ylabel = UNNAMED
        self._dataset = dataset
        self._frame = scene_around(train[0], pad=0.12, xlabel=xlabel, ylabel=ylabel)
        self.classes = np.unique(train[1]).tolist()
        self.load(*train)
        self.X, self.y = self._edits.pop(dataset, (self.X, self.y))

    def scene(self) -> Scene:
        if self.dataset != self._dataset:
            self._edits[self._dataset] = self.X, self.y
            self._open(self.dataset)
        for name in PARAMETERS["poly"]:
            show(self.controls[name], name in PARAMETERS[self.kernel])
        if self.kernel == "poly" and self.degree > HIGHEST_DEGREE:
            self.model = None
            message = tr("The degree is too high: keep it to {most}.", most=HIGHEST_DEGREE)
        else:
            model = SVC(**self._settings())
            self.model, message = fit_guarded(model, self.X, self.y, hurry=self.hurried)
        scene = replace(self._frame, layers=[], message=message, handles=self.X)
        points = point_layers(self.X, self.y, self.classes)
        if self.model is None:
            scene.layers, scores = points, tr("No model.") + "\n"
        else:
            xs, ys = scene.grid(self._resolution())
            with np.errstate(all="ignore"):
                f = decision_grid(self.model, xs, ys)
                scores = tr(WAITING) if self.hurried.provisional else self._scores(self.model)
            if self.kernel == "rbf" and self.gamma * max(xs[1] - xs[0], ys[1] - ys[0]) ** 2 > 1:
                scene.message = message or tr(TOO_NARROW)
            count = len(self.model.support_)
            support = tr(
                "{count} support vectors of {total} points;", count=count, total=len(self.X)
            )
            scores += f"\n{support} "
            rings = ring_layer(self.model.support_vectors_, among=len(self.X))
            scene.layers = [*decision_layers(xs, ys, f), *points, rings]
        parameters = tr("Parameters: {settings}", settings=arguments(self._settings()))
        scene.caption = f"{scores}{self._formula()}\n{parameters}"
        return scene

    def _settings(self) -> dict[str, str | float]:
        return {name: getattr(self, name) for name in ("kernel", *PARAMETERS[self.kernel])}

    def code(self) -> str:
        """Python that runs as pasted, and draws this model on these points."""
        if self.model is None:
            return tr("# There is no model to reproduce.")
        stop = {"max_iter": self.model.max_iter} if self.model.fit_status_ else {}
        scores = {
            tr("Support vectors:"): "len(svm_shown.support_)",
            tr("Training accuracy:"): "svm_shown.score(X_shown, y_shown):.1%",
        }
        if self.dataset == OWN:
            toys, sample = "", f"{literal('X_shown', self.X)}\n{literal('y_shown', self.y)}"
        else:
            toys, sample = "from course_utils.datasets.toys import make_toy\n", self._toy_code()
            held_out = f"*make_toy({self.dataset!r}, 500, seed=1)"
            scores[tr("Held-out accuracy:")] = f"svm_shown.score({held_out}):.1%"
        return (
            "import numpy as np\nfrom sklearn.svm import SVC\n"
            f"from course_utils import plot_decision_boundary\n{toys}\n"
            f"svm_shown = SVC({arguments(self._settings() | stop)})\n{sample}\n"
            "plot_decision_boundary(svm_shown.fit(X_shown, y_shown), X_shown, y_shown)\n"
        ) + printing(scores)

    def _toy_code(self) -> str:
        toy = f'make_toy("{self.dataset}")'
        before, after = np.column_stack(self._original), np.c_[self.X, self.y]
        if not (changes := edits("rows_shown", before, after)):
            return f"X_shown, y_shown = {toy}"
        comment = tr("# Your edits. A row holds x₁, x₂ and the label.")
        return (
            f"rows_shown = np.column_stack({toy}).tolist()\n{comment}\n{changes}"
            "X_shown, y_shown = np.array(rows_shown)[:, :2], np.array(rows_shown, int)[:, 2]"
        )

    def _resolution(self) -> int:
        """The grid's size: coarse, and so quick to draw, while the Gaussian's bumps are wide."""
        if self.kernel != "rbf":
            return 100
        span = max(np.ptp(self._frame.xlim), np.ptp(self._frame.ylim))
        return int(np.clip(8 * span * self.gamma**0.5, 72, 160))

    def _scores(self, model: SVC) -> str:
        def errors(X: Array, y: Vector) -> int:
            return int(np.sum((decision_values(model, X) >= 0) != (y == self.classes[1])))

        # At the optimum only a support vector can be misclassified. Other kernels than the
        # Gaussian can be so ill-conditioned that LIBSVM's optimum is not exact enough for that.
        suspects = model.support_ if self.kernel == "rbf" and not model.fit_status_ else slice(None)
        training = 1 - errors(self.X[suspects], self.y[suspects]) / len(self.X)
        if count := len(self.held_out[1]):
            return trn(
                "Accuracy: training {training:.1%}, held-out {test:.1%} ({n} point).",
                "Accuracy: training {training:.1%}, held-out {test:.1%} ({n} points).",
                count,
                training=training,
                test=1 - errors(*self.held_out) / count,
            )
        return tr(
            "Accuracy: training {training:.1%}; too few points to hold any out.", training=training
        )

    def _formula(self) -> str:
        shift = f" {'+' if self.coef0 > 0 else '−'} {abs(self.coef0):g}" if self.coef0 else ""
        inner = f"{self.gamma:g} xᵀx′{shift}"
        power = str(self.degree).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))
        formulas = {
            "linear": "xᵀx′",
            "rbf": f"exp(−{self.gamma:g} ‖x − x′‖²)",
            "poly": f"({inner}){power}",
            "sigmoid": f"tanh({inner})",
        }
        return f"k(x, x′) = {formulas[self.kernel]}"


def _own_data(
    X: ArrayLike, y: ArrayLike, held_out: tuple[ArrayLike, ArrayLike] | None
) -> tuple[Sample, Sample, list[str]]:
    """The user's training points, held-out points and axis names."""
    xy, labels, names = plane_sample(X, y, MOST_POINTS)
    classes, counts = np.unique(labels, return_counts=True)
    if len(classes) != 2:
        raise ValueError(
            tr(
                "The explorer needs two classes, and y has {count}. "
                "Keep two of them, or draw a fitted model with plot_decision_boundary.",
                count=len(classes),
            )
        )
    if classes.dtype.kind == "f" and (classes % 1).any():
        raise ValueError(
            tr("The labels {classes} are fractions: pass y.astype(str) instead.", classes=classes)
        )
    if held_out is not None:
        points, answers, others = plane_sample(*held_out, MOST_POINTS)
        if sorted(others) == sorted(names) and names[0] != names[1]:
            points = points[:, [others.index(name) for name in names]]
        elif UNNAMED not in (names, others) and names != others:
            raise ValueError(
                tr(
                    "The held-out columns are {others}, but those of X are {names}.",
                    others=others,
                    names=names,
                )
            )
        test = points, answers
        if not np.isin(test[1], classes).all():
            raise ValueError(
                tr(
                    "The held-out labels must be among those of y, {classes}.",
                    classes=classes.tolist(),
                )
            )
        return (xy, labels), test, names
    if counts.min() < 4:
        return (xy, labels), (xy[:0], labels[:0]), names
    rows = train_test_split(np.arange(len(xy)), test_size=0.25, stratify=labels, random_state=0)
    kept, left = map(np.sort, rows)
    return (xy[kept], labels[kept]), (xy[left], labels[left]), names
