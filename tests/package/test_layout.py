"""The package's imports run one way."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from importlib.util import resolve_name
from pathlib import Path

import pytest
from refresh import label
from support import NOTEBOOKS, code_cells, run

import course_utils

ROOT = Path(course_utils.__file__).parent
MAY_IMPORT = {
    "scenes": set(),
    "boundary": {"scenes"},
    "checking": set(),
    "widgets": {"scenes", "checking"},
    "tables": set(),
    "datasets": {"tables"},
    "retrieval": set(),
    "project": {"tables", "datasets"},
    "plotting": {"scenes", "boundary", "project"},
    "explorers": {"scenes", "boundary", "widgets", "plotting", "datasets", "retrieval", "project"},
    "exercises": {"checking", "datasets", "plotting"},
    "challenges": {"checking", "datasets"},
    "playground": {"scenes", "widgets", "datasets", "explorers"},
    "commands": {"scenes", "widgets", "checking", "tables", "playground"},
}
BASICS = {path.stem for path in ROOT.glob("*.py")} - {"cli", "my_course"}  # They run commands.


def imports(folder):
    """Each (file, dotted name) that a folder imports, late and relative imports included."""
    for path in [*(ROOT / folder).rglob("*.py"), *(ROOT / folder).rglob("*.pyi")]:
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


def test_the_declared_libraries_are_those_that_the_package_and_the_lessons_import():
    modules = {name.partition(".")[0] for _, name in imports("")}
    for path in NOTEBOOKS.glob("*.ipynb"):
        code = "\n".join(code_cells(label(path)).values())
        modules.update(re.findall(r"^(?:from|import) (\w+)", code, re.MULTILINE))
    modules -= {"course_utils", *sys.stdlib_module_names}
    providers = packages_distributions()
    imported = {providers[name][0].lower().replace("_", "-") for name in modules}
    project = tomllib.loads((ROOT.parent / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    declared = {line.split(">")[0] for line in project["dependencies"] if ";" not in line}
    assert imported ^ declared == {"django-static-mathjax==3.2.2.1", "jupyterlab-deck"}  # Files.


def test_a_toy_sample_needs_numpy_alone():
    code = "import sys, course_utils.datasets.toys; print(*sys.modules)"
    loaded = set(run(sys.executable, "-c", code).split())
    assert not loaded & {"ssl", "pandas", "scipy"}
    assert len([name for name in loaded if name.startswith("course_utils")]) <= 5


def test_every_drawing_helper_returns_its_axes_or_its_figure():
    released_otherwise = {"plot_predictors", "plot_schemes"}  # Lists of axes, which lessons index.
    for path in [*ROOT.glob("plotting/*.py"), *ROOT.glob("boundary/*.py")]:
        for node in ast.parse(path.read_text(encoding="utf-8")).body:
            if (
                getattr(node, "name", "").startswith("plot_")
                and node.name not in released_otherwise
            ):
                assert ast.unparse(node.returns) in ("Axes", "Figure", "Axes | None"), node.name
