"""Tell a student's name from a title, a heading, or a name whose encoding was misread."""

import re
import unicodedata

from course_utils.commands.homework.students import words

_GROUP = (
    r"groups?|groupes?|gruppe|grupp?o|grupa|groep|turma|team|equipe|section|classe?|klasse|"
    r"cohort|promo(tion)?|td|tp|lab"
)
_TITLE = (
    r"list[ae]?|students?|etudiante?s?|eleves?|course?|homework|devoir|semest(er|re)|master|"
    r"licence|svms?|machines?|learning|apprentissage|participants?|alumn[ao]s?|estudiantes?|"
    r"alun[ao]s?|student(e|en|i)|teilnehmer|(nach|vor)?namen?|nombres?|apellidos?|(cog)?nome|"
    r"(voor|achter)?naam|namn|navn|nimi|nev|nume|imie|nazwisko|jmeno|prijmeni|soyadı?|isim|"
    r"фио|имя|фамилия|ονομα(τεπωνυμο)?|姓名|名前|氏名|الاسم|שם"
)
_IN_NAMES = "´·・，（）\u200c\u200d"  # Besides letters, dashes, quotation marks and ASCII.


def odd_symbol(name: str) -> str | None:
    """A character that no name has. Excel writes ? for a letter that its encoding lacks."""
    for character in name:
        kind = unicodedata.category(character)
        is_usual = kind[0] in "LM" or kind in ("Nd", "Pd", "Pi", "Pf") or character in _IN_NAMES
        if character == "?" or not (character.isascii() or is_usual):
            return character
    return None


def is_group(line: str) -> bool:
    """Whether it reads like "Group A" or "TD2"."""
    return bool(re.match(rf"({_GROUP})(\b|\d)", " ".join(words(line))))


def unlike_names(lines: list[str]) -> set[str]:
    """The lines that read like titles, and the first if its shape is not that of the others."""
    odd = {line for line in lines if re.search(r"[\d:@]|,.*,|^\S+ [A-Z]$", line) or is_group(line)}
    odd |= {line for line in lines if any(re.fullmatch(_TITLE, word) for word in words(line))}
    for shape in (r"\S+", r".* [a-zà-ÿ]+"):  # One word; a last word without a capital.
        shaped = {line for line in lines if re.fullmatch(shape, line)}
        if lines[0] in shaped and 2 * len(shaped) <= len(lines):
            odd.add(lines[0])
    return odd
