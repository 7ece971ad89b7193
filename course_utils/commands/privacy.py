"""Refuse to hand students what is not for them: keys, solutions, marks and each other's work."""

import json
import re
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path

from course_utils.checking.saved import COPY_ID
from course_utils.commands.arguments import CommandError
from course_utils.commands.contents import SHARED, course_files
from course_utils.commands.editions import UNREADABLE, Cell, fingerprint, tags
from course_utils.commands.homework.platforms import platform_of
from course_utils.commands.homework.students import words
from course_utils.language import tr

# What instructors write when they mean one of our tags.
_MEANT = {"key": "key", "cle": "key", "solution": "solution", "answer": "solution"}
_MEANT |= dict.fromkeys(["sol", "soln", "corrige", "correction", "reponse"], "solution")
# Every copy, every submission and every output of `mark` holds a copy's id. Only the first
# release's marks.csv does not, and has these headings.
_OF_THE_CLASS = re.compile(rf"{COPY_ID}(?!\.json)|name[,;]id[,;]email[,;]total[,;]flags".encode())
_MARKS = re.compile(r"\b(marks|grades|gradebook|notes|submissions)\b.* (csv|tsv|xlsx?|ods|zip)$")
_HEAD, _MEMBERS = 1_000_000, 100  # The bytes that are searched of a file, and the files of a zip.


def check_shareable(course: Path) -> None:
    """Refuse a course in which students would find something private, or a damaged notebook."""
    check_notebooks(course)
    check_files(course, course_files(course))


def check_notebooks(course: Path) -> None:
    """Refuse a damaged notebook, a homework's key, and a solution whose tag is misspelt."""
    for name in course_files(course, *SHARED):
        if name.endswith(".ipynb"):
            _check_notebook(course / name, course)


def check_files(course: Path, names: Iterable[str]) -> None:
    """Refuse marks, class lists and students' homework."""
    for name in names:
        path = course / name
        # A data set may well be called grades.csv.
        is_named = not name.startswith("data/") and _MARKS.search(" ".join(words(path.name)))
        if is_named or any(map(_is_of_the_class, _heads(path))):
            raise CommandError(
                tr(
                    "{path} looks like marks, a class list or a student's homework, and every "
                    "student would receive it. Move it outside {course}, or into the folder "
                    "data if it is a data set.",
                    path=path,
                    course=course,
                )
            )


def check_tags(cell: Cell, number: int, path: Path, *, private: set[str]) -> None:
    """Refuse a cell that has none of the `private` tags, but has a near miss of one."""
    for tag in () if tags(cell) & private else sorted(tags(cell)):
        for word in words(tag):
            for near in get_close_matches(word, _MEANT, 1, cutoff=0.8):
                if _MEANT[near] in private:
                    raise CommandError(
                        tr(
                            "students would see cell {number} of {path}, whose tag is {tag!r}. To "
                            "hide the cell, write `{meant}`. To show it, remove the tag.",
                            number=number,
                            path=path,
                            tag=tag,
                            meant=_MEANT[near],
                        )
                    )


def _check_notebook(path: Path, course: Path) -> None:
    if fingerprint(path) == UNREADABLE:
        raise CommandError(
            tr("{path} is not a readable notebook: mend it or remove it.", path=path)
        )
    cells = json.loads(path.read_bytes().strip() or '{"cells": []}')["cells"]
    for number, cell in enumerate(cells, 1):
        if cell["cell_type"] == "code" and re.search(r"\bkey *= *Key\(", "".join(cell["source"])):
            raise CommandError(
                tr(
                    "{path} holds the key of an assignment, and students would receive it. Move "
                    "it to {folder}, which stays private.",
                    path=path,
                    folder=course / "assessment" / "homework",
                )
            )
        check_tags(cell, number, path, private={"solution"})


def _heads(path: Path) -> Iterator[bytes]:
    """The beginning of a file and, if it is a zip or a workbook, of its first members."""
    with path.open("rb") as file:
        yield file.read(_HEAD)
    # zipfile lets through whatever its decoders raise.
    with suppress(Exception), zipfile.ZipFile(path) as packed:
        for member in packed.infolist()[:_MEMBERS]:
            with packed.open(member) as file:
                yield file.read(_HEAD)


def _is_of_the_class(head: bytes) -> bool:
    text = head.replace(b"\0", b"")  # What we look for is ASCII, even in UTF-16.
    headings = re.split(r"[,;\t]", text[:2000].partition(b"\n")[0].decode(errors="ignore"))
    return bool(_OF_THE_CLASS.search(text) or platform_of(headings))
