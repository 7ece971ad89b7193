"""What the commands need to know of a notebook: its title, its solutions and its exercises."""

import re
from importlib import import_module
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from course_utils.checking.checker import Problem
from course_utils.commands.arguments import CommandError
from course_utils.commands.calls import checks
from course_utils.language import tr


def read_notebook(path: Path, *, content: bytes | None = None) -> NotebookNode:
    """The notebook at `path`, or the `content` that was built from it."""
    try:
        return nbformat.reads((content or path.read_bytes()).decode(), as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise CommandError(
            tr("{path} is not a readable notebook: mend it or remove it.", path=path)
        ) from error


def title(notebook: NotebookNode) -> str | None:
    """The first heading of level 1."""
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    match = re.search(r"^# +(.+)", prose, re.MULTILINE)
    return match[1].strip() if match else None


def checked_problems(notebook: NotebookNode) -> dict[int, Problem]:
    """The course's exercises and proofs, by the position of the cell that checks each."""
    called = checks(notebook.cells).items()
    found = {k: getattr(import_module(check.module), check.name, None) for k, check in called}
    return {k: problem for k, problem in found.items() if isinstance(problem, Problem)}
