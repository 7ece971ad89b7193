"""The package's messages, and their catalogues: a `.po` file for each of its folders."""

import io
import os
import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from inspect import getdoc, getsource
from pathlib import Path
from pkgutil import resolve_name

from babel.messages import Catalog, Message
from babel.messages.extract import extract_from_file
from babel.messages.pofile import read_po, write_po

import course_utils
from course_utils.checking.checker import COMMENT, Exercise, Problem
from course_utils.commands.main import SUBCOMMANDS
from translating.comparing import field_faults, prose_faults

PACKAGE = Path(course_utils.__file__).parent
FOLDERS = {
    "basics": sorted(PACKAGE.glob("*.py")),
    "quiz_pictures": [Path(__file__).parents[1] / "quiz_pictures.py"],
    **{p.parent.name: sorted(p.parent.rglob("*")) for p in sorted(PACKAGE.glob("*/__init__.py"))},
}
KEYWORDS = {"tr": (1,), "later": (1,), "trn": (1, 2), "trc": ((1, "c"), 2)}
METHODS = {".py": "python", ".js": "javascript", ".html": "jinja2.ext:babel_extract"}
FIELD = re.compile(r"(?<![\w\\^_}])\{[a-z_]+(![rs])?(:[^{}]*)?\}")


class Messages:
    """Those of one folder, in one language."""

    def __init__(self, course: Path, folder: str, language: str) -> None:
        self.name, self.language = f"messages/{folder}.po", language
        self.path, self.template = course / language / self.name, extract(folder)
        self.catalogue = Catalog(locale=language, project="svm-course", fuzzy=False)
        if self.path.is_file():
            self.catalogue = read_po(io.BytesIO(self.path.read_bytes()), abort_invalid=True)

    def faults(self) -> Iterator[str]:
        for wanted in _listed(self.template):
            for fault in self._faults(wanted, self.catalogue.get(wanted.id, wanted.context)):
                yield f"{self.name}, {wanted.id!r}: {fault}"
        for message in _listed(self.catalogue):
            if self.template.get(message.id, message.context) is None:
                yield f"{self.name}, {message.id!r}: the package has no such message any more"

    def pending(self) -> list[str]:
        return [str(message.id) for message in _listed(self.catalogue) if message.fuzzy]

    def update(self) -> None:
        """Mark what is missing or stale as pending, which gettext calls fuzzy."""
        self.catalogue.update(self.template, update_creation_date=False)
        for message in _listed(self.catalogue):
            if not all(forms(message.string)):
                message.flags.add("fuzzy")
        self.save()

    def save(self) -> None:
        for message in self.catalogue:
            message.flags &= {"fuzzy"}  # Babel takes "5% of" for a format.
        self.catalogue.header_comment = "# Checked and updated by scripts/translate.py."
        written = io.BytesIO()
        write_po(written, self.catalogue, width=100, ignore_obsolete=True, include_lineno=False)
        unfilled = rb'(?m)^"(POT?-\w+-Date|Report-Msgid|Last-Trans|Language-Team|Generated).*\n'
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(re.sub(unfilled, b"", written.getvalue()).rstrip() + b"\n")

    def _faults(self, wanted: Message, found: Message | None) -> Iterator[str]:
        if found is None or not (found.fuzzy or all(forms(found.string))):
            yield "the translation is missing"
        elif found.id != wanted.id:
            yield "the translation is stale, since the plural has changed"
        elif not found.fuzzy:
            english = forms(wanted.id)
            for text in forms(found.string):
                if any(map(FIELD.search, english)):
                    yield from field_faults(english, text)
            old, new = (FIELD.sub("", forms(texts)[-1]) for texts in (wanted.id, found.string))
            yield from prose_faults(old, new, self.language)


def all_messages(course: Path, language: str) -> list[Messages]:
    return [Messages(course, folder, language) for folder in FOLDERS if len(extract(folder))]


def disagreements(catalogues: list[Messages]) -> Iterator[str]:
    """The catalogues are used as one, so a message has one translation in them all."""
    seen: dict[object, tuple[str, list[str]]] = {}
    for messages in catalogues:
        for message in _listed(messages.catalogue):
            if not message.fuzzy:
                key, texts = (message.context, message.id), forms(message.string)
                name, first = seen.setdefault(key, (messages.name, texts))
                if texts != first:
                    yield f"{messages.name}, {message.id!r}: {texts}, but {name} has {first}"


def forms(texts: object) -> list[str]:
    """A message's one text, or its singular and plurals."""
    return list(texts) if isinstance(texts, list | tuple) else [str(texts or "")]


@cache
def extract(folder: str) -> Catalog:
    """The messages that Babel finds in the source, and those that stand there unmarked."""
    template = Catalog()
    for path in FOLDERS[folder]:
        if path.suffix not in METHODS:
            continue
        place = [(Path(os.path.relpath(path, PACKAGE)).as_posix(), 0)]
        options = {"silent": "false", "template_string": True}
        for _, text, _, context in extract_from_file(
            METHODS[path.suffix], path, KEYWORDS, options=options
        ):
            template.add(text, locations=place, context=context)
        for text in _unmarked(folder, path):
            template.add(text, locations=place)
    return template


def _unmarked(folder: str, path: Path) -> Iterator[str]:
    """The texts of exercises, the comments in their solutions, and the help of the commands."""
    if folder in ("exercises", "challenges") and path.stem != "__init__":
        for problem in vars(import_module(f"course_utils.{folder}.{path.stem}")).values():
            if isinstance(problem, Problem):
                yield from [*problem.hints, *getattr(problem, "steps", [])]
            if isinstance(problem, Exercise):
                yield from [*problem.slips, problem.lesson]
                yield from COMMENT.findall(getsource(problem.answer))
    if path == PACKAGE / "commands" / "main.py":
        yield from (job for _, job in SUBCOMMANDS.values())
        for function in ["main:start", *(function for function, _ in SUBCOMMANDS.values())]:
            yield getdoc(resolve_name(f"course_utils.commands.{function}")) or ""


def _listed(catalogue: Catalog) -> list[Message]:
    return [message for message in catalogue if message.id]
