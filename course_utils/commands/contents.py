"""What students get of a course: which files, and without the solutions."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from course_utils.checking.record import PROGRESS
from course_utils.commands.arguments import CommandError
from course_utils.commands.editions import UNREADABLE, fingerprint
from course_utils.language import current_language, tr
from course_utils.translation import translated

# Every other folder stays private: it may hold homework, its keys, or marks.
SHARED = ("*", "data/**/*", "assessment/*", "assessment/pictures/*")
EVERYTHING = (*SHARED, "assessment/homework/*")
SOLVED = ".solutions.ipynb"


def course_files(course: Path, *patterns: str) -> list[str]:
    """The names, from the top of `course`, of the files for students, or of those that match."""
    found = {path for pattern in patterns or SHARED for path in course.glob(pattern)}
    names = (path.relative_to(course).as_posix() for path in found if path.is_file())
    return sorted(name for name in names if "/." not in f"/{name}" and name != PROGRESS)


def tags(cell: dict[str, Any]) -> set[str]:
    return set(cell.get("metadata", {}).get("tags", []))


def check_shareable(course: Path) -> None:
    """Refuse a course in which students would find a damaged notebook, or a homework's key."""
    for path in (course / name for name in course_files(course) if name.endswith(".ipynb")):
        if fingerprint(path) == UNREADABLE:
            raise CommandError(
                tr("{path} is not a readable notebook: mend it or remove it.", path=path)
            )
        content = path.read_bytes()
        cells = json.loads(content)["cells"] if b'"key"' in content else []
        if any("key" in tags(cell) and "Key(" in "".join(cell["source"]) for cell in cells):
            raise CommandError(
                tr(
                    "{path} holds the key of an assignment, and students would receive it. Move "
                    "it to {folder}, which stays private.",
                    path=path,
                    folder=course / "assessment" / "homework",
                )
            )


def read_file(course: Path, name: str) -> bytes:
    """A file of the course, in the current language."""
    try:
        return translated(course, name, current_language())
    except ValueError as error:
        raise CommandError(str(error)) from error


def student_files(course: Path) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. A notebook's cells tagged `solution` go to NAME + SOLVED."""
    check_shareable(course)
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
