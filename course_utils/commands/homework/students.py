"""Who a student is, and whether two names can mean one person."""

import re
import unicodedata
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

# Those in which a list may have been saved, and then read as cp1252.
_ENCODINGS = ["utf_8", "mac_roman", "cp850", "cp874", "cp932", "cp936", "cp949", "cp950"]
_ENCODINGS += [f"cp{number}" for number in range(1250, 1259)]
_STROKES = str.maketrans("łıøđ", "liod")  # Unicode does not take these for accented letters.
_PARTICLES = {"al", "bin", "d", "da", "de", "del", "der", "di", "du", "el", "la", "van", "von"}


def words(text: str) -> list[str]:
    """The words of a text, without case or accents."""
    letters = unicodedata.normalize("NFKD", text.casefold()).translate(_STROKES)
    return re.findall(r"[^\W_]+", "".join(c for c in letters if not unicodedata.combining(c)))


def plain_id(identifier: str) -> str:
    """A spreadsheet drops the leading zeros of a number, and may group its digits or add .0."""
    text = unicodedata.normalize("NFKC", identifier).casefold()
    if re.fullmatch(r"\d+([ ,.]\d{3})*([.,]00?)?", text):
        text = re.sub(r"[.,]00?$|\D", "", text)
    return text.lstrip("0") or text


@dataclass(frozen=True)
class Student:
    name: str  # On a list without names, an identifier stands in.
    id: str = ""
    email: str = ""
    participant: str = ""  # Moodle's number for this student in one assignment.
    login: str = ""

    @cached_property
    def identifiers(self) -> dict[str, str]:
        fields = ["id", "email", "participant", "login"]
        return {field: plain_id(getattr(self, field)) for field in fields if getattr(self, field)}

    @cached_property
    def name_words(self) -> tuple[str, ...]:
        """In alphabetical order. There are none if an identifier stands in for the name."""
        stand_ins = [self.id, self.email, self.login, f"Participant {self.participant}"]
        is_stand_in = "".join(words(self.name)) in ("".join(words(text)) for text in stand_ins)
        return () if is_stand_in else tuple(sorted(words(self.name)))

    @cached_property
    def _garbled(self) -> set[str]:
        """What each wrong encoding makes of the name, once it is tidied like any cell."""
        saved = (self.name.encode(encoding, "replace") for encoding in _ENCODINGS)
        read = (name.decode("cp1252", "replace").replace("\xad", "") for name in saved)
        return {" ".join(name.split()) for name in read}

    def has_name_of(self, earlier: "Student") -> bool:
        is_same = self.name_words == earlier.name_words or earlier.name in self._garbled
        return is_same and bool(self.name_words)

    def is_spelt_like(self, other: "Student") -> bool:
        """Whether the names differ by a letter or two, or one lacks some words of the other."""
        mine, theirs = set(self.name_words), set(other.name_words)
        one, two = (" ".join(words(student.name)) for student in (self, other))
        if not mine or not theirs or re.findall(r"\d+", one) != re.findall(r"\d+", two):
            return False
        return mine <= theirs or theirs <= mine or SequenceMatcher(None, one, two).ratio() >= 0.85

    def agreements(self, other: "Student") -> list[bool]:
        """For each kind of identifier that both have, whether it is the same."""
        theirs = other.identifiers
        return [mine == theirs[kind] for kind, mine in self.identifiers.items() if kind in theirs]

    def may_be_called(self, name: str) -> bool:
        """Whether the two names have something in common, or one is unknown."""
        mine, theirs = set(self.name_words) - _PARTICLES, words(name)
        # Canvas runs the words of a name together.
        is_within = len(theirs) == 1 and any(word in theirs[0] for word in mine if len(word) > 1)
        return not mine or not theirs or is_within or not mine.isdisjoint(theirs)

    @property
    def slug(self) -> str:
        """Part of a file name that every system accepts, and short: Windows allows a path 260
        characters, of which a platform's folders take most. Identifiers differ at their end."""
        number = "-".join(words(self.id or self.email.partition("@")[0]))[-12:]
        name = "-".join(words(self.name))[: 26 - len(number)]
        return "_".join(filter(None, [name.strip("-"), number.strip("-")])) or "student"
