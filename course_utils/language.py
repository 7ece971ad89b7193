"""The language in which the package speaks. Its messages are in `notebooks/LANGUAGE/messages/`."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from gettext import GNUTranslations, NullTranslations
from string import Formatter

from course_utils.course import lessons_folder

ENGLISH = "en"
_NUMBER = r"\d+(\.\d+)?(e[-+]\d+)?"
_current = ENGLISH


def languages() -> list[str]:
    return [ENGLISH, *sorted(folder.parent.name for folder in lessons_folder().glob("*/messages"))]


def current_language() -> str:
    return _current


def use_language(code: str) -> None:
    """Write figures, explorers, verdicts and errors in this language from now on, such as "fr"."""
    global _current
    if code not in languages():
        message = later("There is no language {code!r}. Choose among {choices}.")
        raise ValueError(tr(message, code=code, choices=", ".join(languages())))
    _current = code


@contextmanager
def speaking(code: str) -> Iterator[None]:
    """Use a language until the block ends."""
    before = _current
    use_language(code)
    try:
        yield
    finally:
        use_language(before)


def tr(message: str, /, **fields: object) -> str:
    """The message in the current language. If fields are given, they fill it as in `format`."""
    text = _catalogue(_current).gettext(message) if message else ""
    return _Fields().format(text, **fields) if fields else text


def trn(singular: str, plural: str, n: int, /, **fields: object) -> str:
    """The form of a message that agrees with the number `n`, which is also its field {n}."""
    return _Fields().format(_catalogue(_current).ngettext(singular, plural, int(n)), n=n, **fields)


def trc(context: str, message: str, /, **fields: object) -> str:
    """Like `tr`, for words whose translation depends on where they stand."""
    text = _catalogue(_current).pgettext(context, message)
    return _Fields().format(text, **fields) if fields else text


def later(message: str) -> str:
    """Mark a constant for extraction. It stays English until `tr` is applied where it is shown."""
    return message


def read_number(text: str) -> float:
    """A number as a student types it: with a decimal point, or with the language's own mark."""
    return float(text.replace("−", "-").replace(trc("decimal mark", "."), "."))


def format_value(value: object, spec: str) -> str:
    """Computed numbers keep Python's decimal point, so no comma may stand between thousands."""
    text = format(value, spec)
    if "," in spec:
        text = text.replace(",", trc("between thousands", ","))
    if spec.endswith("%"):
        text = text.replace("%", trc("after a number", "%"))
    return text


def local_numbers(text: str) -> str:
    """The numbers of a report, as its reader writes them: 0.5, 46% becomes 0,5 ; 46 % in French."""
    mark, between = trc("decimal mark", "."), trc("between decimals", ", ")

    def rewritten(run: re.Match[str]) -> str:
        return run[0].replace(", ", between).replace(".", mark) if "." in run[0] else run[0]

    text = re.sub(rf"(?<![\w.]){_NUMBER}(, [-−]?{_NUMBER})*(, …)?(?!\.?\d)", rewritten, text)
    return re.sub(r"(?<=\d)%", trc("after a number", "%"), text)


class _Fields(Formatter):
    def format_field(self, value: object, format_spec: str) -> str:
        return format_value(value, format_spec)


@cache
def _catalogue(code: str) -> NullTranslations:
    """Compiled in memory, so that no binary file can fall behind. Fuzzy entries are left out."""
    if code == ENGLISH:
        return NullTranslations()
    from babel.messages import mofile, pofile

    catalogue = NullTranslations()
    for path in sorted((lessons_folder() / code / "messages").glob("*.po")):
        compiled = io.BytesIO()
        mofile.write_mo(compiled, pofile.read_po(io.BytesIO(path.read_bytes())))
        catalogue.add_fallback(GNUTranslations(io.BytesIO(compiled.getvalue())))
    return catalogue
