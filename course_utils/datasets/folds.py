"""Folds that keep groups whole."""

import numpy as np
from numpy.typing import ArrayLike

from course_utils.arrays import Integers
from course_utils.language import tr


def group_folds(groups: ArrayLike, count: int) -> Integers:
    """A fold number for each row: from the largest down, each group joins the smallest fold.

    `GroupKFold` has the same rule, but breaks ties differently from one version to another.
    """
    _, group, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    if not 2 <= count <= len(sizes):
        raise ValueError(
            tr(
                "{groups} groups cannot fill {folds} folds: ask for 2 to {groups}.",
                groups=len(sizes),
                folds=count,
            )
        )
    fold, rows = np.zeros(len(sizes), dtype=int), np.zeros(count)
    for largest in np.argsort(sizes, kind="stable")[::-1]:
        fold[largest] = rows.argmin()
        rows[fold[largest]] += sizes[largest]
    return fold[group]
