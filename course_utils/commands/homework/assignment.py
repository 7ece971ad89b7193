"""An assignment's source notebook: its key, and the copy that a student receives."""

import re
from collections.abc import Container
from copy import deepcopy
from functools import cached_property
from pathlib import Path
from typing import Any

import nbformat

from course_utils.checking.key import Key
from course_utils.commands.arguments import CommandError
from course_utils.commands.contents import read_file
from course_utils.commands.editions import tags
from course_utils.commands.notebooks import read_notebook, title
from course_utils.commands.privacy import check_tags
from course_utils.course import lessons_folder
from course_utils.language import current_language, later, speaking, tr
from course_utils.translation import language_of, selecting

DATA_CELL = """\
# {comment}
from course_utils.checking.answers import open_copy

answers, data = open_copy({packed!r})"""
PRIVATE = {"key", "solution"}
_GAP = r"(?:\s|#.*\n)*"
# A call, with its question's name if that is written out, and its dots if it has nothing else.
_GIVE = re.compile(
    r"""answers\s*\.\s*give\(\s*(?:(?:name\s*=\s*)?["'](?P<name>[^"']+)["']"""
    rf"(?P<dots>{_GAP},{_GAP}(?:value\s*=\s*)?\.\.\.{_GAP},?{_GAP}\))?)?"
)
_KEY = re.compile(r"\bkey\.(question|\w+_example)\(|\bkey *= *Key\(")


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


def _before(call: re.Match[str]) -> str:
    return call.string[: call.start()].rpartition("\n")[2]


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
            if cell.cell_type == "code" and "key" in tags(cell):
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
        data_cells = sum("data" in tags(cell) for cell in self.notebook.cells)
        if not isinstance(names.get("key"), Key) or not names["key"].questions or data_cells != 1:
            self.check_copies(questions=())  # A misspelt tag is the likeliest cause.
            raise CommandError(
                tr(
                    "{path} is not the source of an assignment. It needs cells tagged `key`, "
                    "which define `key` and its questions, and one cell tagged `data`: see "
                    "docs/homework.md.",
                    path=path,
                )
            )
        self.key: Key = names["key"]
        self.most = sum(question.marks for question in self.key.questions.values())

    def check_copies(self, questions: Container[str]) -> None:
        """Refuse a source from which students would receive a part of the key, or an answer."""
        for number, cell in enumerate(self.notebook.cells, 1):
            check_tags(cell, number, self.path, private=PRIVATE)
            if tags(cell) & {*PRIVATE, "data"}:
                continue
            is_code = cell.cell_type == "code"
            calls = [
                call
                for call in _GIVE.finditer(cell.source)
                # Prose and comments may explain `give`, with a name that is no question's.
                if call["name"] in questions or (is_code and "#" not in _before(call))
            ]
            if is_code and _KEY.search(cell.source):
                message = later(
                    "students would see cell {number} of {path}: tag it `key`, `data` or "
                    "`solution`."
                )
            elif not all(call["dots"] for call in calls):
                message = later(
                    "students would see an answer in cell {number} of {path}: {line}\nPut back "
                    'the three dots, as in answers.give("name", ...), or tag the cell `solution`.'
                )
            else:
                continue
            start = next((call.start() for call in calls if not call["dots"]), 0)
            line = cell.source[start:].partition("\n")[0]
            raise CommandError(tr(message, number=number, path=self.path, line=line))

    @cached_property
    def question_titles(self) -> dict[str, str]:
        """The heading above each question's answer, or else its name if it has none of its own."""
        above: dict[str, str] = {}
        heading = ""
        for cell in (cell for cell in self.notebook.cells if not tags(cell) & PRIVATE):
            if cell.cell_type == "markdown":
                heading = [heading, *re.findall(r"^##+ +(.+)", cell.source, re.MULTILINE)][-1]
            else:
                above |= {call["name"]: heading for call in _GIVE.finditer(cell.source)}
        titles = {}
        for position, name in enumerate(self.key.questions, 1):
            is_own = above.get(name) and list(above.values()).count(above[name]) == 1
            plain = re.sub(r"[$*`]|\s*\(\d[^()]*\)\s*$", "", above.get(name, ""))  # No "(2 marks)".
            titles[name] = plain if is_own else f"{position}. {name}"
        return titles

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
            if not tags(cell) & PRIVATE:
                cells.append(cell)
        kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
        notebook = nbformat.v4.new_notebook(metadata={"kernelspec": kernel})
        notebook.cells = cells
        return nbformat.writes(notebook).encode()
