"""Code that a student can paste anywhere, to get an explorer's model and picture again.

Its names end in `_shown`, so that it overwrites none of a lesson's own.
"""

import textwrap
from collections.abc import Mapping
from difflib import SequenceMatcher

from course_utils.arrays import Array, Vector


def arguments(settings: Mapping[str, str | float]) -> str:
    """Settings as in a call, each number in the shortest form that reads back the same."""
    return ", ".join(
        f'{name}="{value}"' if isinstance(value, str) else f"{name}={value!r}".removesuffix(".0")
        for name, value in settings.items()
    )


def printing(values: Mapping[str, str]) -> str:
    """A line that prints each label, with a field of an f-string such as `x:.2f`."""
    return "\n".join(f'print("{label}", f"{{{field}}}")' for label, field in values.items())


def literal(name: str, values: Vector) -> str:
    """An assignment that rebuilds an array exactly."""
    rows = [f"{value!r}," for value in values.tolist()]
    is_numeric = values.dtype.kind in "biuf"  # A text must not be cut between two lines.
    lines = textwrap.wrap(" ".join(rows), 84) if is_numeric else rows
    return "\n".join([f"{name} = np.array([", *(f"    {line}" for line in lines), "])"])


def edits(name: str, before: Array, after: Array) -> str:
    """A line for each change that turns the list `name` of the rows `before` into those `after`."""
    old, new = ([tuple(row) for row in rows.tolist()] for rows in (before, after))
    changes = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return "".join(
        f"{name}[{start}:{stop}] = {new[first:last]}\n"
        for kind, start, stop, first, last in reversed(changes)  # So that no row's number moves.
        if kind != "equal"
    )
