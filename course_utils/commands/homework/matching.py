"""Decide whose work each file is. Its sender decides, and only then what it holds."""

from collections import defaultdict

from course_utils.commands.homework.archive import Copy
from course_utils.commands.homework.outcomes import Outcome
from course_utils.commands.homework.platforms import Sender, find_senders
from course_utils.commands.homework.students import plain_id, words
from course_utils.commands.homework.submissions import Submission
from course_utils.language import tr


def match(submissions: list[Submission], copies: list[Copy]) -> list[Outcome]:
    """An outcome for each copy, then one for each file that belongs to nobody."""
    outcomes, strays = {copy.id: Outcome(copy) for copy in copies}, []
    for sender, suspects, files in _by_sender(submissions, copies):
        inside = [copy for copy in copies if any(copy.id in file.copies for file in files)]
        is_stranger = sender and not suspects and _would_be_found(sender, copies)
        owners = [] if is_stranger else _owners(suspects, inside, files[0], copies)
        if len(owners) == 1:
            outcome = outcomes[owners[0].id]
            outcome.files += files
            outcome.senders.update(dict.fromkeys((file.path for file in files), sender))
            outcome.is_vouched_for |= bool(suspects)
        else:
            strays += [_stray(file, sender if is_stranger else None) for file in files]
        for file in files:
            for other in (copy for copy in inside if copy.id in file.copies and [copy] != owners):
                note = tr("This student's copy also appears in {path}.", path=file.path)
                outcomes[other.id].flags.append(("shared", note))
                if len(owners) == 1:
                    note = tr(
                        "{path} holds the data or the answers of {name}.",
                        path=file.path,
                        name=other.student.name,
                    )
                    outcome.flags.append(("someone else's", note))
    return [*outcomes.values(), *strays]


def _by_sender(
    submissions: list[Submission], copies: list[Copy]
) -> list[tuple[Sender | None, list[Copy], list[Submission]]]:
    """Each sender, the students whom they may be, and their files. A loose file stands alone."""
    named = find_senders([file.path for file in submissions])
    groups: dict[Sender, list[Submission]] = defaultdict(list)
    loose = []
    for file in submissions:
        found = named.get(file.path, (None, file.path.rpartition("/")[0]))
        if found is None:
            continue
        sender, above = found
        # A folder is the instructor's word, which prevails over the platform's.
        if folder := next((name for name in above.split("/") if _named(name, copies)), None):
            sender = Sender(None, folder, "")
        if sender:
            groups[sender].append(file)
        else:
            loose.append(file)
    sent = [(sender, _suspects(sender, copies), files) for sender, files in groups.items()]
    return [*sent, *((None, [], [file]) for file in loose)]


def _suspects(sender: Sender, copies: list[Copy]) -> list[Copy]:
    """The students with the sender's key, or else with their name."""
    if not sender.platform:
        return _named(sender.name, copies)
    parts = sender.key.split("_")
    for key in (plain_id("_".join(parts[start:])) for start in range(len(parts))):
        for field in sender.platform.key:
            found = [copy for copy in copies if copy.student.identifiers.get(field) == key]
            if found := [copy for copy in found if copy.student.may_be_called(sender.name)]:
                return found
    said = words(sender.name)
    return _named(sender.name, copies) or [c for c in copies if _fits(c.student.name_words, said)]


def _fits(name: tuple[str, ...], said: list[str]) -> bool:
    """Whether a platform's name is this one without a middle name, or with its words joined."""
    if len(said) == 1:
        return len(said[0]) == len("".join(name)) and all(word in said[0] for word in name)
    return bool(said) and set(said) <= set(name)


def _named(text: str, copies: list[Copy]) -> list[Copy]:
    """The students whose whole names stand in a text. An ID there tells namesakes apart."""
    said = set(words(text))
    names = {copy.id: set(copy.student.name_words or words(copy.student.name)) for copy in copies}
    # A single word, such as "Max", may stand in a longer text by chance.
    fitting = [
        c for c in copies if names[c.id] <= said and len(names[c.id]) >= min(2, len(said)) > 0
    ]
    longest = [c for c in fitting if not any(names[c.id] < names[other.id] for other in fitting)]
    return [copy for copy in longest if set(words(copy.student.slug)) <= said] or longest


def _would_be_found(sender: Sender, copies: list[Copy]) -> bool:
    """Whether the class list has what the platform says of its senders: names, or keys."""
    students = [copy.student for copy in copies]
    field = sender.platform.key[0] if sender.platform else ""
    return any((sender.name and s.name_words) or field in s.identifiers for s in students)


def _owners(
    suspects: list[Copy], inside: list[Copy], file: Submission, copies: list[Copy]
) -> list[Copy]:
    """The students to whom a sender's files may belong."""
    # A file's own name proves nothing, but shows who would be given another's copy, or none.
    suspects = suspects or _named(file.path.rpartition("/")[2], copies)
    agreed = [copy for copy in suspects if copy in inside]
    return agreed or suspects or inside


def _stray(file: Submission, stranger: Sender | None) -> Outcome:
    if stranger:
        kind = "other sender"
        note = tr(
            "{path} was sent by {name}, who is not on the class list.",
            path=file.path,
            name=stranger.name or stranger.key,
        )
    else:
        kind = "unknown"
        note = file.why or tr(
            "{path} is not one student's copy of this assignment.", path=file.path
        )
    advice = tr("If you know whose it is, put it in a folder with their name, and mark again.")
    return Outcome(None, [file], flags=[(kind, f"{note} {advice}")])
