"""The ten questions of the self-test."""

from typing import Any

import numpy as np

from course_utils.arrays import Array
from course_utils.checking.checker import Case, Exercise
from course_utils.language import tr


def _cosine(u: Array, v: Array) -> Array:
    return u @ v / np.sqrt((u @ u) * (v @ v))


def _pairs() -> list[Case]:
    pairs = [([2, 0], [3, 4]), ([1, 2], [-3, 1]), ([1, 2, 2], [0, -3, 4])]
    return [tuple(np.array(pair, dtype=float)) for pair in pairs]


cosine = Exercise(
    answer=_cosine,
    cases=_pairs,
    hints=["The inner product is the product of the two lengths and the cosine."],
    slips={"That is the inner product: divide by both lengths.": lambda u, v: u @ v},
    lesson="A kernel, in lesson 04, is an inner product too.",
)


def _towards(u: Array, v: Array, length: float) -> Array:
    return u + length * (v - u) / np.linalg.norm(v - u)


towards = Exercise(
    answer=_towards,
    cases=lambda: [(*pair, length) for pair, length in zip(_pairs(), [1, 2.5, 10], strict=True)],
    hints=["The direction is v − u. Divide it by its norm to make its length 1."],
    slips={"Make the direction's length 1 first.": lambda u, v, length: u + length * (v - u)},
    lesson="Lesson 02 walks in this way from a boundary to a point.",
)


def _projection(u: Array, v: Array) -> Array:
    return (u @ v) / (v @ v) * v


projection = Exercise(
    answer=_projection,
    cases=_pairs,
    hints=["The answer is t v, for the t that makes u − t v perpendicular to v."],
    slips={
        "That is right only if v has length 1.": lambda u, v: (u @ v) * v,
        "That is the projection of v on u.": lambda u, v: _projection(v, u),
    },
    lesson="What remains, u minus its projection, gives the distance from u to the line.",
)


def _largest_value(A: Array) -> float:
    return np.linalg.eigvalsh(A).max()


def _matrices() -> list[Case]:
    tables = [[[1, 2], [2, 1]], [[1, 1], [1, -5]], [[2, -3, 0], [-3, 2, 1], [0, 1, 4]]]
    return [(np.array(A, dtype=float),) for A in tables]


largest_value = Exercise(
    answer=_largest_value,
    cases=_matrices,
    hints=["What is uᵀAu if u is an eigenvector of length 1? Try `np.linalg.eigvalsh`."],
    slips={"The diagonal only tries the directions of the axes.": lambda A: np.diag(A).max()},
    lesson="The eigenvalues of a symmetric matrix tell the whole range of uᵀAu.",
)


def _negative_direction(A: Array) -> Array:
    values, vectors = np.linalg.eigh(A)
    return vectors[:, values.argmin()]


def _judge_direction(result: Any, A: Array) -> str | None:
    c = np.asarray(result, dtype=float)
    return None if float(c @ A @ c) < 0 else tr("Your c gives cᵀAc = {value:.3g}.", value=c @ A @ c)


negative_direction = Exercise(
    answer=_negative_direction,
    cases=lambda: [*_matrices(), (np.array([[5.0, 1, 4], [1, 1, 0], [4, 0, 3.9]]),)],
    judge=_judge_direction,
    hints=["`np.linalg.eigh` returns the eigenvalues, and the eigenvectors as *columns*."],
    lesson="Lesson 04 uses this to show that a function is not a kernel.",
)


def _gradient(w: Array, x: Array, y: float) -> Array:
    return w + 2 * (w @ x - y) * x


gradient = Exercise(
    answer=_gradient,
    cases=lambda: [(*pair, y) for pair, y in zip(_pairs(), [1, -1, 0.5], strict=True)],
    hints=["The gradient of wᵀx is x. Use the chain rule for the square."],
    slips={
        "The derivative of a square brings a factor 2.": lambda w, x, y: w + (w @ x - y) * x,
        "The gradient of ½‖w‖², which is w, is missing.": lambda *case: _gradient(*case) - case[0],
    },
    lesson="Lesson 03 trains an SVM with a gradient much like this one.",
)


def _lowest_point(a: float, c: float, low: float, high: float) -> float:
    return np.clip(c / a, low, high)


lowest_point = Exercise(
    answer=_lowest_point,
    cases=lambda: [(2, 3, 0, 5), (1, -4, -1, 2), (0.5, 3, 0, 1)],
    hints=["Find where the derivative is 0. What if that point lies outside the interval?"],
    slips={"That point may lie outside the interval.": lambda a, c, low, high: c / a},
    lesson="The solver of lesson 09 does little more than this, many times over.",
)


def _given_x(joint: Array, x: int) -> float:
    return joint[x, 1] / joint[x].sum()


given_x = Exercise(
    answer=_given_x,
    cases=lambda: [(np.array([[0.5, 0.05], [0.15, 0.1], [0.02, 0.18]]), x) for x in range(3)],
    hints=["Once x is known, only its row remains possible. Rescale that row to add up to 1."],
    slips={
        "That is the probability of x and y = 1 together.": lambda joint, x: joint[x, 1],
        "That is P(x | y = 1), the reverse.": lambda joint, x: joint[x, 1] / joint[:, 1].sum(),
    },
    lesson="Lesson 01 builds the best possible classifier on this number.",
)


def _spread_of_mean(values: Array, chances: Array, n: int) -> Array:
    variance = chances @ (values - chances @ values) ** 2
    return np.sqrt(variance / n)


spread_of_mean = Exercise(
    answer=_spread_of_mean,
    cases=lambda: [
        (np.array([0, 1]), np.array([0.1, 0.9]), 100),
        (np.array([-1, 2, 6]), np.array([0.5, 0.3, 0.2]), 9),
    ],
    hints=["Find the variance of one draw. The mean of n has 1/n of that variance."],
    slips={
        "That is the variance: take its square root.": lambda *case: _spread_of_mean(*case) ** 2,
        "That is the spread of one draw.": lambda values, p, n: _spread_of_mean(values, p, 1),
    },
    lesson="This is the standard error, which lesson 06 puts beside every accuracy.",
)


def _signed_rows(X: Array, y: Array) -> Array:
    return y[:, None] * (X - X.mean(axis=0))


def _samples() -> list[Case]:
    rng = np.random.default_rng(0)
    return [(rng.normal(size=(n, 3)), np.resize([1, -1], n)) for n in (3, 4)]


signed_rows = Exercise(
    answer=_signed_rows,
    cases=_samples,
    hints=["`X.mean(axis=0)` is a row of means, and `y[:, None]` a column of labels."],
    slips={"That removes one mean for the whole table.": lambda X, y: y[:, None] * (X - X.mean())},
    lesson="The course's code has few loops, because shapes do this work.",
)
