"""The layers that pictures of classifiers are made of."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from contourpy import ContourGenerator, contour_generator
from numpy.typing import ArrayLike

from course_utils.arrays import Array, Integers
from course_utils.language import tr
from course_utils.scenes.scene import Area, Layer, Limits, Lines, Points, Scene, as_points
from course_utils.scenes.style import BLUE, MARKERS, RED, class_colors


def grid_points(xs: Array, ys: Array) -> Array:
    """The nodes of a grid as rows; values on them reshape to (len(ys), len(xs))."""
    return np.stack(np.meshgrid(xs, ys), axis=-1).reshape(-1, 2)


def _contours(xs: Array, ys: Array, values: ArrayLike) -> ContourGenerator:
    z = np.asarray(values, dtype=float).reshape(len(ys), len(xs))
    return contour_generator(xs, ys, z, line_type="Separate", fill_type="OuterOffset")


def _between(contours: ContourGenerator, low: float, high: float) -> list[Array]:
    points, offsets = contours.filled(low, high)[:2]
    return [
        outline
        for shape, cuts in zip(points, offsets, strict=True)
        for outline in np.split(np.asarray(shape), np.asarray(cuts)[1:-1])
    ]


def _at(contours: ContourGenerator, *levels: float) -> list[Array]:
    return [np.asarray(line) for level in levels for line in contours.lines(level)]


def level_lines(xs: Array, ys: Array, values: ArrayLike) -> list[Array]:
    """The curves along which a function sampled on a grid is zero."""
    return _at(_contours(xs, ys, values), 0)


def area_where(xs: Array, ys: Array, values: ArrayLike, **style: Any) -> Area:
    """The region in which a function sampled on a grid is positive."""
    return Area(_between(_contours(xs, ys, values), 0, np.inf), **style)


def rectangle(across: Limits, up: Limits, **style: Any) -> Area:
    """The region between two abscissas and two ordinates."""
    (left, right), (bottom, top) = across, up
    return Area([[(left, bottom), (right, bottom), (right, top), (left, top)]], **style)


def decision_layers(xs: Array, ys: Array, f: ArrayLike, *, margins: bool = True) -> list[Layer]:
    """The two regions, the boundary f = 0 and the margins f = ±1, from f on a grid."""
    contours = _contours(xs, ys, f)
    layers: list[Layer] = [
        Area(_between(contours, -np.inf, 0), gid="regions", color=BLUE),
        Area(_between(contours, 0, np.inf), gid="regions", color=RED),
        Lines(_at(contours, 0), gid="boundary", label=tr("boundary")),
    ]
    if margins:
        edges = _at(contours, -1, 1)
        layers.append(
            Lines(edges, width=1, dashed=True, gid="margins", label=tr("margins, f = ±1"))
        )
    return layers


def line_of(scene: Scene, v: Array, a: float) -> list[Array]:
    """The part of the line vᵀx + a = 0 that crosses the scene."""
    xs, ys = scene.grid(2)
    return level_lines(xs, ys, grid_points(xs, ys) @ v + a)


def linear_layers(scene: Scene, v: Array, a: float, *, margins: bool = True) -> list[Layer]:
    """The regions, the boundary and the lines f = ±1 of the score vᵀx + a."""
    xs, ys = scene.grid(2)
    return decision_layers(xs, ys, grid_points(xs, ys) @ v + a, margins=margins)


def region_layers(xs: Array, ys: Array, winner: ArrayLike, count: int) -> list[Layer]:
    """A region per class and the boundary, from the class number (0 to count - 1) on a grid."""
    layers: list[Layer] = []
    borders = []
    for k, color in enumerate(class_colors(count)):
        contours = _contours(xs, ys, np.asarray(winner) == k)
        layers.append(Area(_between(contours, 0.5, 2), gid="regions", color=color, alpha=0.2))
        borders += _at(contours, 0.5)
    return [*layers, Lines(borders, width=1.4, gid="boundary", label=tr("boundary"))]


def point_layers(X: ArrayLike, y: ArrayLike, classes: Sequence[object] = (-1, 1)) -> list[Layer]:
    """A layer of points per class: blue dots for the first, red crosses for the second."""
    xy, labels = as_points(X), np.asarray(y)
    signed = [str(name) for name in classes] in (["-1", "1"], ["-1.0", "1.0"])
    names = ["y = −1", "y = +1"] if signed else [str(name) for name in classes]
    return [
        Points(
            xy[labels == classes[k]],
            marker=MARKERS[k % len(MARKERS)],
            size=_marker_size(len(xy)),
            gid="points",
            color=color,
            label=names[k],
        )
        for k, color in enumerate(class_colors(len(classes)))
    ]


def signed_points(X: Array, y: Integers, classes: Sequence[object]) -> list[Layer]:
    """`point_layers` for the labels −1 and +1, which stand for the two `classes`."""
    return point_layers(X, np.array(classes)[(y > 0).astype(int)], classes)


def ring_layer(xy: ArrayLike, *, among: int = 0, label: str | None = None) -> Points:
    """Rings around support vectors, sized for a picture of `among` points."""
    size, label = 2 * _marker_size(among), tr("support vectors") if label is None else label
    return Points(xy, size=size, hollow=True, gid="support-vectors", alpha=0.7, label=label)


def _marker_size(count: int) -> float:
    return 7.0 if count <= 250 else 5.5 if count <= 800 else 4.0
