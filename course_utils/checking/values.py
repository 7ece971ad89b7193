"""Compare a student's result with the expected one, and describe both."""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

from course_utils.language import tr


def same(result: Any, expected: Any, tolerance: float) -> bool:
    """Equal in shape and, within `tolerance`, in value. Lists, tuples and arrays are alike."""
    if isinstance(expected, Mapping):
        return (
            isinstance(result, Mapping)
            and result.keys() == expected.keys()
            and all(same(result[key], value, tolerance) for key, value in expected.items())
        )
    if isinstance(expected, tuple | list):
        return (
            (isinstance(result, tuple | list) or np.ndim(result) > 0)
            and len(result) == len(expected)
            and all(same(*pair, tolerance) for pair in zip(result, expected, strict=True))
        )
    try:
        got, want = np.asarray(result), np.asarray(expected)
        if got.shape != want.shape:
            return False
        if want.dtype.kind not in "biuf":
            return bool(np.array_equal(got, want))
        return np.allclose(got, want, tolerance, tolerance, equal_nan=True)
    except (TypeError, ValueError):
        return False


def hidden_difference(result: Any, expected: Any, tolerance: float) -> str | None:
    """What parts two results that may look equal in print."""
    if isinstance(result, tuple) and len(result) == 1 and same(result[0], expected, tolerance):
        return tr("The right result is inside a tuple, as np.where returns it: add [0].")
    try:
        got, want = np.asarray(result, dtype=float), np.asarray(expected, dtype=float)
    except (TypeError, ValueError):
        return None
    if got.shape != want.shape and same(got.squeeze(), want.squeeze(), tolerance):
        return tr(
            "The values are right, but their shape is {found} and should be {wanted}.",
            found=got.shape,
            wanted=want.shape,
        )
    if not same(got, want, tolerance) and same(got, want, 1e-3):
        return tr("That is very close. Round nothing, and look for a small term that differs.")
    return None


def brief(value: object) -> str:
    """A value on one short line."""
    if isinstance(value, tuple):
        return f"({', '.join(map(brief, value))}{',' * (len(value) == 1)})"
    if isinstance(value, float | np.floating):
        return f"{value:.6g}"
    if isinstance(value, np.ndarray):
        text = np.array2string(value, precision=4, separator=", ", threshold=12, edgeitems=2)
        text = tr("{values} (shape {shape})", values=text, shape=value.shape)
    elif inspect.isfunction(value):
        text = tr("the function {name}", name=value.__name__)
    else:
        text = repr(value.item() if isinstance(value, np.generic) else value)
    text = " ".join(text.split())
    return text if len(text) <= 160 else f"{text[:157]}..."
