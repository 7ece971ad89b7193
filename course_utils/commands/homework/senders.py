"""Find on the class list the person whom a platform, or a folder's name, gives as a sender."""

from course_utils.commands.homework.archive import Copy
from course_utils.commands.homework.platforms import Sender
from course_utils.commands.homework.students import plain_id, words


def identify(sender: Sender, copies: list[Copy]) -> list[Copy]:
    """The students with the sender's key, or else with their name, or else with a part of it."""
    said = words(sender.name)
    return (
        _with_key(sender, copies)
        or named(sender.name, copies)
        or [copy for copy in copies if _is_joined(copy, said)]
        or [copy for copy in copies if said and set(said) <= set(copy.student.name_words)]
    )


def is_exactly(sender: Sender, copy: Copy) -> bool:
    """Whether the student whom `identify` found is certain. The instructor names a folder."""
    said = words(sender.name)
    is_same_name = tuple(sorted(said)) == copy.student.name_words or _is_joined(copy, said)
    return not sender.platform or bool(_with_key(sender, [copy]) or (said and is_same_name))


def named(text: str, copies: list[Copy]) -> list[Copy]:
    """The students whose whole names stand in a text. An ID there tells namesakes apart."""
    said = set(words(text))
    fitting = {}
    for copy in copies:
        name = set(copy.student.name_words or words(copy.student.name))
        # A single word, such as "Max", may stand in a longer text by chance.
        if name and name <= said and (len(name) > 1 or name == said):
            fitting[copy] = name
    longest = [c for c in fitting if not any(fitting[c] < other for other in fitting.values())]
    return [copy for copy in longest if set(words(copy.student.slug)) <= said] or longest


def would_be_found(sender: Sender, copies: list[Copy]) -> bool:
    """Whether the class list has what the platform says of its senders: names, or keys."""
    students = [copy.student for copy in copies]
    field = sender.platform.key[0] if sender.platform else ""
    return any((sender.name and s.name_words) or field in s.identifiers for s in students)


def _with_key(sender: Sender, copies: list[Copy]) -> list[Copy]:
    if not sender.platform:  # A folder named 2 is more likely a week than a student.
        key = plain_id(sender.key) if len(sender.key) > 2 else None
        return [copy for copy in copies if key in copy.student.identifiers.values()]
    parts = sender.key.split("_")
    for key in (plain_id("_".join(parts[start:])) for start in range(len(parts))):
        for field in sender.platform.key:
            found = [copy for copy in copies if copy.student.identifiers.get(field) == key]
            if found := [copy for copy in found if copy.student.may_be_called(sender.name)]:
                return found
    return []


def _is_joined(copy: Copy, said: list[str]) -> bool:
    """Canvas runs the words of a name together."""
    name = copy.student.name_words
    return list(map(len, said)) == [len("".join(name))] and all(word in said[0] for word in name)
