"""The diagrams of lesson 15."""

from collections.abc import Mapping

import numpy as np
from matplotlib import pyplot
from matplotlib.figure import Figure

from course_utils.arrays import Array, Integers
from course_utils.language import tr, trc
from course_utils.scenes.layers import line_of, point_layers
from course_utils.scenes.render import draw_scene
from course_utils.scenes.scene import Lines, scene_around
from course_utils.scenes.style import AMBER, GREEN, PURPLE


def plot_turning(path: Mapping[int, Array], w: Array, X: Array, y: Integers) -> Figure:
    """Boundaries through the origin after some numbers of steps, and their angles with `w`'s."""
    figure, (plane, chart) = pyplot.subplots(1, 2, figsize=(10, 3.4), width_ratios=[3, 2])
    steps, scene = list(path), scene_around(X)
    shown = zip((steps[0], steps[len(steps) // 2], steps[-1]), (AMBER, GREEN, PURPLE), strict=True)
    scene.layers = [
        *point_layers(X, y),
        *(
            Lines(line_of(scene, path[t], 0), gid="path", color=c, label=tr("step {t:,}", t=t))
            for t, c in shown
        ),
        Lines(line_of(scene, w, 0), dashed=True, gid="svm", label="SVM"),
    ]
    draw_scene(scene, plane, legend="beside")
    cosines = [v @ w / (np.linalg.norm(v) * np.linalg.norm(w)) for v in path.values()]
    chart.semilogx(steps, np.degrees(np.arccos(np.minimum(cosines, 1))), "o-", color=PURPLE)
    chart.set(
        xlabel=trc("of a solver", "steps"),
        ylabel=tr("angle with the SVM (degrees)"),
        ylim=(0, None),
    )
    return figure
