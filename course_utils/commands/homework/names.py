"""Tell a student's name from a title, a heading, or a name whose encoding was misread."""

import re
import unicodedata

from course_utils.commands.homework.students import words

_GROUP = (
    r"groups?|groupes?|gruppe|grupp?o|grupa|groep|turma|team|equipe|section|classe?|klasse|"
    r"cohort|promo(tion)?|td|tp|lab"
)
_TITLE = unicodedata.normalize(  # As `words` writes them.
    "NFKD",
    r"list[ae]?|students?|etudiante?s?|eleves?|course?|homework|devoir|semest(er|re)|master|"
    r"licence|svms?|machines?|learning|apprentissage|participants?|alumn[ao]s?|estudiantes?|"
    r"alun[ao]s?|student(e|en|i)|teilnehmer|(nach|vor)?namen?|nombres?|apellidos?|(cog)?nome|"
    r"(voor|achter)?naam|namn|navn|nimi|nev|nume|imie|nazwisko|jmeno|prijmeni|soyadi?|isim|"
    r"фио|имя|фамилия|ονομα(τεπωνυμο)?|.*姓名|名前|氏名|이름|성명|nama|الاسم|שם",
)
DIGITS, ONE_WORD, LOWER_CASE_END = r"\d", r"^\S+$", r" [a-zà-ÿ]+$"
# Besides letters, dashes, quotation marks and ASCII.
_IN_NAMES = "´·・，（）\u200c\u200d\u202a\u202b\u202c"


def odd_symbol(name: str) -> str | None:
    """A character that no name has. Excel writes ? for a letter that its encoding lacks."""
    for character in name:
        kind = unicodedata.category(character)
        is_usual = kind[0] in "LM" or kind in ("Nd", "Pd", "Pi", "Pf") or character in _IN_NAMES
        if character == "?" or not (character.isascii() or is_usual):
            return character
    return None


def is_label(name: str) -> bool:
    """Whether it reads like "Group A", "TD2", "Monday group" or "Number of students"."""
    plain = " ".join(words(name))
    is_group = re.match(rf"({_GROUP})( \w{{1,2}}| ?\d.*)$", plain)
    lower_case = words(" ".join(word for word in name.split() if word.islower()))
    is_count = re.search(r"\b(students|etudiants|eleves|effectif)\b", plain)
    return bool(is_group or is_count or any(re.fullmatch(_GROUP, word) for word in lower_case))


def is_title(line: str) -> bool:
    """Whether a line has what titles, headings and footnotes have, and few names."""
    is_worded = any(re.fullmatch(f"{_GROUP}|{_TITLE}", word) for word in words(line))
    return is_worded or bool(re.search(r"[:@]|,.*,|^\S+ [A-Z]$", line))


def stand_out(names: list[str], *shapes: str) -> set[str]:
    """The names of a shape that at most half of them have."""
    shaped = ([name for name in names if re.search(shape, name)] for shape in shapes)
    return {name for found in shaped if 2 * len(found) <= len(names) for name in found}


def are_names(cells: list[str]) -> bool:
    """Whether a column holds words, and different ones, unlike a column of groups or numbers."""
    is_worded = all(re.fullmatch(r"[^\d@]{2,}", cell) for cell in cells)
    return is_worded and 2 * len(set(cells)) > len(cells)
