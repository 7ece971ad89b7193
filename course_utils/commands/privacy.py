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
from course_utils.commands.folders import is_second_hand
from course_utils.commands.homework.platforms import EMAIL, heading, platform_of
from course_utils.commands.homework.students import words
from course_utils.language import tr

# What instructors write when they mean one of our tags.
_MEANT = {"key": "key", "cle": "key", "solution": "solution", "answer": "solution"}
_MEANT |= dict.fromkeys(["sol", "soln", "corrige", "correction", "reponse"], "solution")
# A copy, a submission, a page of feedback and marks.csv each hold a copy's id. The marks.csv of
# e335ce1 does not, and has these headings.
_OF_THE_CLASS = re.compile(rf"{COPY_ID}(?!\.json)|name[,;]id[,;]email[,;]total[,;]flags".encode())
_NAMED = re.compile(  # "Notes" are marks in French, and a lecturer's notes in English.
    r"\b(marks|grades|gradebook|submissions)\b.* (csv|tsv|txt|pdf|xlsx?|ods|zip)$"
    r"|\bnotes\b.* (csv|xlsx?|ods)$|^secret txt$"
)
_EMAIL = re.compile(EMAIL)
_HEAD, _MEMBERS = 1_000_000, 100  # The bytes that are searched of a file, and the files of a zip.


def private_files(course: Path, names: Iterable[str]) -> Iterator[str]:
    """Those that look like marks, class lists or students' homework."""
    for name in names:
        is_data = name.startswith("data/")  # A data set may be about grades, or about emails.
        is_named = not is_data and _NAMED.search(" ".join(words(Path(name).name)))
        if is_named or any(_is_of_the_class(head, is_data) for head in _heads(course / name)):
            yield name


def check_notebooks(course: Path) -> None:
    """Refuse a damaged notebook, a homework's key, and a solution whose tag is misspelt."""
    for name in course_files(course, *SHARED):
        if name.endswith(".ipynb"):
            _check_notebook(course / name, course)


def check_files(course: Path, names: Iterable[str]) -> None:
    if name := next(private_files(course, names), None):
        raise CommandError(
            tr(
                "{path} looks like marks, a class list or a student's homework, and every student "
                "would receive it. Move it outside {course}, or into the folder data if it is a "
                "data set.",
                path=course / name,
                course=course,
            )
        )


def check_tags(cell: Cell, number: int, path: Path, *, private: set[str]) -> None:
    """Refuse a cell that has none of the `private` tags, but has a near miss of one."""
    for tag in () if tags(cell) & private else sorted(tags(cell)):
        for meant in private.intersection(map(_meant, re.split(r"[,;\s]+", tag))):
            raise CommandError(
                tr(
                    "students would see cell {number} of {path}, whose tag is {tag!r}. To hide "
                    "the cell, write `{meant}`. To show it, remove the tag.",
                    number=number,
                    path=path,
                    tag=tag,
                    meant=meant,
                )
            )


def _meant(tag: str) -> str | None:
    plain = "".join(words(tag))
    alike = [word for word in _MEANT if word[0] == plain[:1]]
    near = ["solution"] if plain.startswith("solution") else get_close_matches(plain, alike, 1, 0.8)
    return _MEANT[near[0]] if near else None


def _check_notebook(path: Path, course: Path) -> None:
    if fingerprint(path) == UNREADABLE:
        raise CommandError(
            tr("{path} is not a readable notebook: mend it or remove it.", path=path)
        )
    cells = json.loads(path.read_bytes().strip() or '{"cells": []}')["cells"]
    hidden = set() if is_second_hand(course) else {"solution"}  # Students cannot mend a tag.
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
        check_tags(cell, number, path, private=hidden)


def _heads(path: Path) -> Iterator[bytes]:
    """The beginning of a file and, if it is a zip or a workbook, of its first members."""
    with path.open("rb") as file:
        yield file.read(_HEAD)
    # zipfile lets through whatever its decoders raise.
    with suppress(Exception), zipfile.ZipFile(path) as packed:
        for member in packed.infolist()[:_MEMBERS]:
            with packed.open(member) as file:
                yield file.read(_HEAD)


def _is_of_the_class(head: bytes, is_data: bool) -> bool:
    text = head.replace(b"\0", b"")  # What we look for is ASCII, even in UTF-16.
    headings = re.split(r"[,;\t]", text[:2000].partition(b"\n")[0].decode(errors="ignore"))
    has_emails = not is_data and headings[1:] and any(map(_EMAIL.fullmatch, map(heading, headings)))
    return bool(_OF_THE_CLASS.search(text) or platform_of(headings) or has_emails)
