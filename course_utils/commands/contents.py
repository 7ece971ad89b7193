"""What students get of a course: which files, and without the solutions."""

import json
import os
import posixpath
import re
from collections.abc import Iterator
from mimetypes import guess_type
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote

from course_utils.checking.record import PROGRESS
from course_utils.commands.arguments import CommandError
from course_utils.commands.editions import tags
from course_utils.commands.folders import read_record
from course_utils.language import current_language
from course_utils.translation import translated

# Every other folder stays private: it may hold homework, its keys, or marks.
SHARED = ("*", "data/**/*", "assessment/*", "assessment/pictures/*")
EVERYTHING = (*SHARED, "assessment/homework/*")
SOLVED = ".solutions.ipynb"
# An address in a link of Markdown or in a definition of one, or any text in quotation marks.
_ADDRESS = re.compile(r"""\](?:\(|: +)(?:<([^>\n]+)>|([^\s)#?]+))|["']([^"'\n]+\.\w+)["']""")


class Link(NamedTuple):
    notebook: str
    file: str
    is_picture: bool  # One that the notebook's text shows, or links to.


def course_files(course: Path, *patterns: str) -> list[str]:
    """The names, from the top of `course`, of the files for students, or of those that match."""
    if not patterns:
        pictures = (link.file for link in links_out(course) if link.is_picture)
        return sorted({*course_files(course, *SHARED), *pictures})
    found = {path for pattern in patterns for path in course.glob(pattern)}
    names = (path.relative_to(course).as_posix() for path in found if path.is_file())
    private = {PROGRESS, *read_record(course).withdrawn}
    return sorted(name for name in names if is_within(name) and name not in private)


def is_within(name: str) -> bool:
    """Whether a name stays inside its folder, and is not hidden."""
    return "/." not in f"/{name}" and not Path(name).anchor


def links_out(course: Path) -> Iterator[Link]:
    """The files in the course's private folders that the students' cells name."""
    shared = set(course_files(course, *SHARED))
    for name in sorted(name for name in shared if name.endswith(".ipynb")):
        for kind, address in _addresses(course / name):
            file = posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(address)))
            if is_within(file) and file not in shared and os.path.isfile(course / file):
                is_picture = (guess_type(file)[0] or "").startswith("image/")
                yield Link(name, file, is_picture and kind == "markdown")


def _addresses(notebook: Path) -> list[tuple[str, str]]:
    """Each address outside the solutions, after the type of its cell."""
    try:
        return [
            (cell["cell_type"], "".join(found))
            for cell in json.loads(notebook.read_bytes())["cells"]
            if "solution" not in tags(cell)
            for found in _ADDRESS.findall("".join(cell["source"]))
        ]
    except (ValueError, KeyError, TypeError, AttributeError):
        return []  # `check_shareable` refuses a damaged notebook.


def read_file(course: Path, name: str) -> bytes:
    """A file of the course, in the current language."""
    try:
        return translated(course, name, current_language())
    except ValueError as error:
        raise CommandError(str(error)) from error


def student_files(course: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. A notebook's cells tagged `solution` go to NAME + SOLVED."""
    for name in course_files(course):
        content = read_file(course, name)
        if name.endswith(".ipynb") and not name.endswith(SOLVED) and (bare := _unsolved(content)):
            yield name, bare
            name = name.removesuffix(".ipynb") + SOLVED
        yield name, content


def _unsolved(content: bytes) -> bytes | None:
    """A notebook without its solutions, or None if it has none."""
    notebook = json.loads(content) if b'"solution"' in content else {"cells": []}
    cells = [cell for cell in notebook["cells"] if "solution" not in tags(cell)]
    if len(cells) == len(notebook["cells"]):
        return None
    return json.dumps(notebook | {"cells": cells}, indent=1, ensure_ascii=False).encode()
