"""The bank of quiz questions: reading it, judging an answer, and showing it as text."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from string import ascii_uppercase
from typing import Any

import fastjsonschema
import mistune

from course_utils.course import lessons_folder
from course_utils.language import current_language, later, tr
from course_utils.stored import FileError, read_toml
from course_utils.translation import translated

BANK = Path("assessment", "quizzes.toml")  # Within a folder of lessons.
FORMAT = 1
SEVERAL = later("Choose all that apply.")


def _table(*required: str, **fields: Any) -> dict[str, Any]:
    schema = {"properties": fields, "required": [*required], "additionalProperties": False}
    return {"type": "object", **schema}


_TEXT, _NUMBER = {"type": "string", "minLength": 1}, {"type": "number"}
_OPTION = _table("why", why=_TEXT, text=_TEXT, value=_NUMBER, right={"type": "boolean"})
_QUESTION = _table(
    *["id", "lesson", "text", "option"],
    **dict.fromkeys(["id", "lesson", "text", "picture", "alt"], _TEXT),
    tolerance=_NUMBER | {"minimum": 0},
    option={"type": "array", "items": _OPTION},
)
_validate = fastjsonschema.compile(_QUESTION)  # jsonschema takes two seconds to import.
# As in Pandoc, a formula has no space just inside its dollars and no digit after: $5, or $10.
_FORMULA = r"\$(?P<formula>[^\s$](?:[^$]*[^\s$\\])?)\$(?!\d)"


def _formulas(md: mistune.Markdown) -> None:
    def parse(_parser: object, found: re.Match[str], state: mistune.InlineState) -> int:
        state.append_token({"type": "inline_math", "raw": found["formula"]})
        return found.end()

    md.inline.register("inline_math", _FORMULA, parse, before="link")


_MARKDOWN = mistune.create_markdown(escape=True, plugins=["math", _formulas])


@dataclass(frozen=True, kw_only=True)
class Option:
    """An answer and its explanation. It has a `value` in a numerical question, or else a `text`."""

    why: str
    text: str = ""
    value: float = 0.0
    right: bool = False


@dataclass(frozen=True, kw_only=True)
class Question:
    """A question is numerical if it has a `tolerance`. Its wrong options are then usual slips."""

    id: str
    lesson: str
    text: str
    options: list[Option]
    folder: Path  # Of the bank, from which `picture` is found.
    picture: str = ""
    alt: str = ""
    tolerance: float | None = None

    @property
    def entry(self) -> str:
        """Its name in a student's record."""
        return f"quiz.{self.id}"

    @property
    def keys(self) -> list[Option]:
        return [option for option in self.options if option.right]

    @property
    def prompt(self) -> str:
        return f"{self.text} *{tr(SEVERAL)}*" if len(self.keys) > 1 else self.text

    @property
    def lettered(self) -> dict[str, Option]:
        """The options that the student sees."""
        listed = self.options if self.tolerance is None else []
        return dict(zip(ascii_uppercase, listed, strict=False))

    def nearest(self, number: float) -> Option | None:
        """The key, or else a slip, that lies within the tolerance of `number`."""
        reach = (self.tolerance or 0) + 1e-12
        candidates = [*self.keys, *self.options]
        return next((option for option in candidates if abs(option.value - number) <= reach), None)


def find_bank(folder: Path | None) -> Path:
    """The bank in a folder of lessons, or the installed one if there is none."""
    return folder / BANK if folder and (folder / BANK).is_file() else lessons_folder() / BANK


def read_bank(path: Path) -> list[Question]:
    """The questions in a file, in the current language. A FileError names any fault and its place.

    A question without an up-to-date translation stays as it is, and so does one that is translated.
    """
    content = path.read_bytes()
    bank = read_toml(content, FORMAT, path)  # As it is, for the line of a fault.
    if path.match(BANK.as_posix()):
        built = translated(path.parents[1], BANK.as_posix(), current_language())
        bank = bank if built == content else read_toml(built, FORMAT, path)
    if not isinstance(bank.get("question"), list):
        raise FileError(tr("{path} must hold a [[question]].", path=path))
    questions = []
    for number, fields in enumerate(bank["question"], 1):
        if fault := _fault(fields, path.parent):
            place = f"{path}{_called(fields)}"
            message = later("Mend question {number} of {place}: {fault}.")
            raise FileError(tr(message, number=number, place=place, fault=fault))
        options = [Option(**option) for option in fields.pop("option")]
        fields["text"] = fields["text"].strip()
        questions.append(Question(**fields, options=options, folder=path.parent))
    for name, count in Counter(question.id for question in questions).items():
        if count > 1:
            raise FileError(
                tr(
                    "{count} questions of {path} have the id {name!r}: rename one.",
                    count=count,
                    path=path,
                    name=name,
                )
            )
    return questions


def _called(fields: object) -> str:
    return f" ({fields['id']})" if isinstance(fields, dict) and "id" in fields else ""


def _fault(fields: Any, folder: Path) -> str | None:
    try:
        _validate(fields, name_prefix="question")
    except fastjsonschema.JsonSchemaValueException as error:
        return str(error)
    options = fields["option"]
    kind, other = ("value", "text") if "tolerance" in fields else ("text", "value")
    if any(kind not in option or other in option for option in options):
        return tr("give each option a value if the question has a tolerance, and a text if not")
    if not any(option.get("right") for option in options):
        return tr("mark an option with `right = true`")
    if kind == "text" and not 2 <= len(options) <= 10:  # Moodle can share marks among ten.
        return tr("give it 2 to 10 options")
    if picture := fields.get("picture"):
        if Path(picture).suffix.lower() != ".png" or not (folder / picture).is_file():
            return tr(
                "its picture must be a PNG file, and there is none at {path}", path=folder / picture
            )
        if "alt" not in fields:
            return tr("describe its picture in `alt`")
    return None


def as_html(markdown: str) -> str:
    r"""HTML in which formulas stand between \( and \), and any HTML in the text stays text."""
    # A line of a wrapped formula might otherwise begin a list.
    unwrapped = re.sub(_FORMULA, lambda formula: formula[0].replace("\n", " "), markdown)
    # Alone in an element, a dollar sign cannot be paired with another by MathJax.
    return str(_MARKDOWN(unwrapped)).replace("$", "<span>$</span>")


def as_markdown(questions: Iterable[Question]) -> str:
    """The questions for a reader without a kernel. Pictures are linked as from a lesson."""
    parts = []
    for number, question in enumerate(questions, 1):
        parts.append(tr("**Question {number}.**", number=number) + f" {question.prompt}")
        if question.picture:
            parts.append(f"![{_one_line(question.alt)}](<{BANK.parent}/{question.picture}>)")
        options = question.lettered.items()
        parts.append("\n".join(f"- **{k}.** {_one_line(option.text)}" for k, option in options))
    return "\n\n".join(filter(None, parts))


def _one_line(text: str) -> str:
    return " ".join(text.split())
