"""Decide whose work each file is. Its sender decides, and only then what it holds."""

from collections import defaultdict

from course_utils.commands.homework.archive import Copy
from course_utils.commands.homework.outcomes import Outcome
from course_utils.commands.homework.platforms import Sender, find_senders
from course_utils.commands.homework.senders import identify, is_exactly, named, would_be_found
from course_utils.commands.homework.submissions import Submission
from course_utils.language import tr

Batch = tuple[Sender | None, list[Submission]]  # One sender's files, or one loose file.


def match(submissions: list[Submission], copies: list[Copy]) -> list[Outcome]:
    """An outcome for each copy, then one for each file that belongs to nobody."""
    outcomes, strays, unsure = {copy: Outcome(copy) for copy in copies}, [], []
    for sender, files in _by_sender(submissions, copies):
        suspects = identify(sender, copies) if sender else []
        inside = [copy for copy in copies if any(copy.id in file.copies for file in files)]
        is_stranger = sender and not suspects and would_be_found(sender, copies)
        owners = [] if is_stranger else _owners(suspects, inside, files[0], copies)
        owner = outcomes[owners[0]] if len(owners) == 1 else None
        if owner:
            owner.files += files
            for file in files:
                file.sender = sender
                file.is_sure = bool(sender and suspects == owners and is_exactly(sender, owners[0]))
            if sender and not files[0].is_sure:
                unsure.append((owner, sender, suspects))
        else:
            strays += [_stray(file, sender if is_stranger else None) for file in files]
        for other in (copy for copy in inside if [copy] != owners):
            for file in (file for file in files if other.id in file.copies):
                _flag_sharing(file, outcomes[other], other, owner)
    for owner, sender, suspects in unsure:
        # Among namesakes or anonymous senders, an impostor would have sent nothing of their own.
        if len(suspects) == 1 or not all(outcomes[copy].files for copy in suspects or copies):
            note = tr(
                "The sender, {name}, may not be this student. If you are sure of them, put the "
                "file in a folder with the student's name and ID, and mark again.",
                name=sender.name or sender.key,
            )
            owner.flags.append(("unconfirmed", note))
    return [*outcomes.values(), *strays]


def _by_sender(submissions: list[Submission], copies: list[Copy]) -> list[Batch]:
    paths = [file.path for file in submissions]
    sent = find_senders(paths, lambda sender: bool(identify(sender, copies)))
    batches: dict[Sender, list[Submission]] = defaultdict(list)
    loose: list[Batch] = []
    for file in submissions:
        if (found := sent.get(file.path, (None, file.path.rpartition("/")[0]))) is None:
            continue  # A receipt.
        # A folder is the instructor's word, which prevails over the platform's.
        folders = (Sender(None, name, name) for name in found[1].split("/"))
        if sender := next((folder for folder in folders if identify(folder, copies)), found[0]):
            batches[sender].append(file)
        else:
            loose.append((None, [file]))
    return [*batches.items(), *loose]


def _owners(
    suspects: list[Copy], inside: list[Copy], file: Submission, copies: list[Copy]
) -> list[Copy]:
    """The students to whom a sender's files may belong."""
    # A file's own name proves nothing, but shows who would be given another's copy, or none.
    suspects = suspects or named(file.path.rpartition("/")[2], copies)
    agreed = [copy for copy in suspects if copy in inside]
    return agreed or suspects or inside


def _flag_sharing(file: Submission, lender: Outcome, copy: Copy, owner: Outcome | None) -> None:
    note = tr("This student's copy also appears in {path}.", path=file.path)
    lender.flags.append(("shared", note))
    if owner:
        note = tr(
            "{path} holds the data or the answers of {name}.",
            path=file.path,
            name=copy.student.name,
        )
        owner.flags.append(("someone else's", note))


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
