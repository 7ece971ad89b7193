"""Drawing, data and exercise checks for the course on support vector machines.

Names load on first use, so the launcher and the Jupyter server stay free of scikit-learn.
"""

import sys
from importlib import import_module
from typing import TYPE_CHECKING

from course_utils.moved import Forwarder

if TYPE_CHECKING:
    from course_utils.datasets.tables import read_table
    from course_utils.explorers.kernel import KernelExplorer
    from course_utils.language import use_language
    from course_utils.plotting import plot_decision_boundary, use_style
    from course_utils.widgets.quiz import Quiz

__all__ = [
    "KernelExplorer",
    "Quiz",
    "plot_decision_boundary",
    "read_table",
    "use_language",
    "use_style",
]

_HOMES = {
    "KernelExplorer": "explorers.kernel",
    "Quiz": "widgets.quiz",
    "plot_decision_boundary": "plotting",
    "read_table": "datasets.tables",
    "use_language": "language",
    "use_style": "plotting",
}

sys.meta_path.append(Forwarder())


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
