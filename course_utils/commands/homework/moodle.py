"""How Moodle's assignments name a student's files, in the zips that they give and take."""

import io
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path

from course_utils.commands.homework.students import words
from course_utils.console import say
from course_utils.files import write_atomically
from course_utils.language import tr

Sender = tuple[str, str]  # A full name, and a participant's number.


def sender_of(path: str) -> Sender | None:
    """Who uploaded a file. Moodle writes that first, before any name that a student chose."""
    match = re.search(r"(?:^|/)([^/]*?)_(\d+)_assignsubmission_", path)
    return (match[1], match[2]) if match else None


def write_upload(target: Path, files: Mapping[Sender, Path]) -> None:
    """A zip from which Moodle gives each participant their file."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as upload:
        for (name, number), file in files.items():
            folder = f"{' '.join(words(name))}_{number}_assignsubmission_file"
            upload.write(file, f"{folder}/{file.name}")
    write_atomically(target, content.getvalue())
    say(tr('For Moodle\'s "Upload multiple feedback files in a zip": {target}', target=target))
