"""The package's imports run one way."""

import ast
from importlib import import_module
from importlib.util import resolve_name
from pathlib import Path

import pytest
from refresh import label
from support import NOTEBOOKS, code_cells

import course_utils
from course_utils.moved import HOMES

ROOT = Path(course_utils.__file__).parent
MACHINERY = {"scenes", "widgets", "checking"}
MAY_IMPORT = {
    "scenes": set(),
    "widgets": {"scenes", "checking"},
    "checking": set(),
    "datasets": set(),
    "retrieval": set(),
    "project": {"datasets"},
    "plotting": {"scenes", "project"},
    "explorers": {"scenes", "widgets", "plotting", "datasets", "retrieval"},
    "exercises": {"checking", "datasets", "plotting"},
    "challenges": {"checking", "datasets"},
    "playground": {"scenes", "widgets", "datasets", "explorers"},
    "commands": {*MACHINERY, "datasets", "playground"},
}
BASICS = {"arrays", "console", "course", "files", "language", "progress", "translation"}


def imports(folder):
    """Each (file, dotted name) that a folder imports, late and relative imports included."""
    for path in (ROOT / folder).rglob("*.py"):
        file = path.relative_to(ROOT.parent)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((file, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                written = "." * node.level + (node.module or "")
                module = resolve_name(written, ".".join(file.parent.parts))
                yield from ((file, f"{module}.{alias.name}") for alias in node.names)


def importing(folder, *modules):
    """The imports of `folder` that reach into any of `modules`."""
    prefixes = tuple(f"{module}." for module in modules)
    return {(file, name) for file, name in imports(folder) if f"{name}.".startswith(prefixes)}


def test_every_folder_has_a_rule():
    assert {path.parent.name for path in ROOT.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("folder", MAY_IMPORT)
def test_a_folder_imports_only_what_lies_beneath_it(folder):
    allowed = [f"course_utils.{name}" for name in {folder, *BASICS, *MAY_IMPORT[folder]}]
    own = importing(folder, "course_utils")
    assert own
    assert not own - importing(folder, *allowed)


@pytest.mark.parametrize("folder", sorted(set(MAY_IMPORT) - {"explorers", "widgets"}))
def test_only_explorers_know_of_widgets(folder):
    assert not importing(folder, "ipywidgets", "anywidget", "traitlets")


def test_explorers_leave_pyplot_alone():
    assert not importing("explorers", "matplotlib.pyplot")
    assert not importing("widgets", "matplotlib.pyplot")


def test_a_lesson_never_needs_jupyterlab():
    for path in NOTEBOOKS.glob("*.ipynb"):
        assert not any("commands" in cell for cell in code_cells(label(path)).values())


@pytest.mark.parametrize(("old", "new"), HOMES.items())
def test_a_released_path_leads_to_the_module_itself(old, new):
    assert import_module(old) is import_module(new)


def test_every_drawing_helper_returns_its_axes_or_its_figure():
    released_otherwise = {"plot_predictors", "plot_schemes"}  # Lists of axes, which lessons index.
    for path in (ROOT / "plotting").glob("*.py"):
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if (
                getattr(node, "name", "").startswith("plot_")
                and node.name not in released_otherwise
            ):
                assert ast.unparse(node.returns) in ("Axes", "Figure", "Axes | None"), node.name
