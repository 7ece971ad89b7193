"""An assignment's source notebook: its key, and the copy that a student receives."""

import re
from copy import deepcopy
from pathlib import Path
from typing import Any

import nbformat

from course_utils.checking.key import Key
from course_utils.commands.arguments import CommandError
from course_utils.commands.contents import read_file, tags
from course_utils.commands.notebooks import read_notebook, title
from course_utils.course import lessons_folder
from course_utils.language import current_language, speaking, tr
from course_utils.translation import language_of, selecting

DATA_CELL = """\
# {comment}
from course_utils.checking.answers import open_copy

answers, data = open_copy({packed!r})"""


def find_source(name: str, course: Path | None) -> Path:
    """The notebook that a path, or an assignment's number or name, stands for."""
    if name.endswith(".ipynb") and Path(name).expanduser().is_file():
        return Path(name).expanduser().resolve()
    folder = (course or lessons_folder()) / "assessment" / "homework"
    sources = sorted(folder.glob("*.ipynb"))
    for source in sources:
        if name in (source.name, source.stem, *source.stem.split("_", 1)):
            return source
    names = ", ".join(source.stem for source in sources) or tr("none")
    raise CommandError(
        tr(
            "there is no assignment {name!r}. Give the path of a notebook, or the number "
            "or name of one in {folder} ({names}).",
            name=name,
            folder=folder,
            names=names,
        )
    )


class Assignment:
    """A source notebook. Loading it runs its cells tagged `key`, so it is never a student's."""

    def __init__(self, path: Path) -> None:
        course = path.parent.parent.parent
        self.path, self.content = path, read_file(course, path.relative_to(course).as_posix())
        self.notebook = read_notebook(path, content=self.content)
        self.language = language_of(self.content)
        self.name, self.title = path.stem, title(self.notebook) or path.stem
        names: dict[str, Any] = {"__name__": "key"}
        for number, cell in enumerate(self.notebook.cells, 1):
            if cell.cell_type != "code":
                continue
            if "key" in tags(cell):
                try:
                    with speaking(current_language()):  # The cell may select its own.
                        exec(cell.source, names)
                except Exception as error:
                    raise CommandError(
                        tr(
                            "cell {number} of {path} fails: {error!r}.",
                            number=number,
                            path=path,
                            error=error,
                        )
                    ) from error
            elif not tags(cell) & {"solution", "data"} and re.search(
                r"\bkey\.(question|\w+_example)\(", cell.source
            ):
                raise CommandError(
                    tr(
                        "students would see cell {number} of {path}: tag it `key`.",
                        number=number,
                        path=path,
                    )
                )
        data_cells = sum("data" in tags(cell) for cell in self.notebook.cells)
        if not isinstance(names.get("key"), Key) or not names["key"].questions or data_cells != 1:
            raise CommandError(
                tr(
                    "{path} is not the source of an assignment. It needs cells tagged `key`, "
                    "which define `key` and its questions, and one cell tagged `data`: see "
                    "docs/homework.md.",
                    path=path,
                )
            )
        self.key: Key = names["key"]

    def copy_for(self, name: str, packed: str) -> bytes:
        """A student's notebook: no key, no solution and no output, but their own data."""
        cells = []
        for cell in deepcopy(self.notebook.cells):
            if cell.cell_type == "code":
                cell.update(outputs=[], execution_count=None)
            if "data" in tags(cell):
                literal = re.sub(r"[^\w ]|_", lambda match: f"&#{ord(match[0])};", name)
                with speaking(self.language):
                    owner = tr(
                        "This copy belongs to **{name}**. The folded cell below holds its data.",
                        name=literal,
                    )
                    comment = tr("Your own data: run this cell, and do not edit it.")
                cells.append(nbformat.v4.new_markdown_cell(owner, id="owner"))
                cell.source = selecting(
                    self.language, DATA_CELL.format(comment=comment, packed=packed)
                )
                cell.metadata = {"jupyter": {"source_hidden": True}, "editable": False}
            if not tags(cell) & {"key", "solution"}:
                cells.append(cell)
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        notebook.cells = cells
        return nbformat.writes(notebook).encode()
