"""A student's record of what they have passed: a file in their folder, which only ever grows."""

import json
import os
from contextlib import suppress
from datetime import date
from pathlib import Path

from course_utils.console import say
from course_utils.course import student_folder
from course_utils.language import tr
from course_utils.stored import DAMAGE, LaterFormat, versioned

PROGRESS = "progress.jsonl"
FORMAT = 1
RENAMED = {  # Records hold these former names.
    "exercises.margins.best_offset": "exercises.margins.best_intercept",
    "exercises.margins.margin_ceiling": "exercises.margins.margin_bound",
    "exercises.own_data.count_twins": "exercises.own_data.count_duplicates",
    "exercises.regression.offset": "exercises.regression.intercept",
    "exercises.splitting.twin_study": "exercises.splitting.duplicate_study",
}


def progress_folder() -> Path | None:
    """Where passes are recorded. Colab has no folder of lessons, but its disk is the student's."""
    return student_folder() or (Path.cwd() if "COLAB_RELEASE_TAG" in os.environ else None)


def passed(folder: Path | None) -> list[str]:
    """The names of what was passed, oldest first. A line that is not of this format is skipped."""
    if not folder or not (folder / PROGRESS).is_file():
        return []
    names = []
    for line in (folder / PROGRESS).read_bytes().splitlines():
        with suppress(LaterFormat, *DAMAGE):
            names.append(str(versioned(json.loads(line), FORMAT, PROGRESS)["passed"]))
    return [RENAMED.get(name, name) for name in names]


def record(name: str) -> None:
    """Note a first pass, if we are working in a student's folder."""
    if not (folder := progress_folder()):
        return
    entry = {"format": FORMAT, "passed": name, "on": date.today().isoformat()}
    try:
        if name not in passed(folder):
            # One short append, so that two kernels lose nothing. The line break comes first, in
            # case a crash has left half a line.
            with (folder / PROGRESS).open("ab") as file:
                file.write(f"\n{json.dumps(entry)}".encode())
    except OSError as error:
        say(
            tr(
                "This pass is not recorded: {reason}. Make {path} writable.",
                reason=error.strerror,
                path=folder / PROGRESS,
            )
        )
