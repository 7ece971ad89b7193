"""What the latest start of `svm-course` found, for a student who never sees its terminal."""

import json
from pathlib import Path

from course_utils.course import RECORD
from course_utils.language import tr
from course_utils.stored import DAMAGE

UPDATE = "from course_utils import my_course; my_course.update()"


def news(folder: Path | None) -> str:
    """Which edited lessons have a newer edition, if any, in a sentence that `UPDATE` ends."""
    try:
        names = folder and ", ".join(json.loads((folder / RECORD).read_bytes())["outdated"])
    except (OSError, *DAMAGE):
        return ""
    if not names:
        return ""
    return tr(
        "A newer edition exists of lessons that you have edited: {names}. To put it beside "
        "yours, run this in a cell:",
        names=names,
    )
