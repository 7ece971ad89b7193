"""Commands that the user is asked to paste."""

import re
import shlex
import sys
from pathlib import Path

from course_utils.language import tr

_PLAIN = re.compile(r"[\w.:\\/-]+")  # What both shells of Windows leave as it is.


def command_line(*words: str) -> str:
    """It is in full, since under `uv run` the program is not on the student's PATH."""
    program = sys.argv[0] if Path(sys.argv[0]).stem == "svm-course" else "svm-course"
    return (for_windows if sys.platform == "win32" else shlex.join)([program, *words])


def for_windows(words: list[str]) -> str:
    """No way to quote a program suits both shells, so each gets its own line if need be."""
    if all(map(_PLAIN.fullmatch, words)):
        return " ".join(words)
    # PowerShell takes typographic apostrophes for quotes too. Each is written twice.
    literal = [re.sub("['‘’‚‛]", r"\g<0>\g<0>", word) for word in words]
    powershell = " ".join(w if _PLAIN.fullmatch(w) else f"'{w}'" for w in literal)
    prompt = " ".join(w if _PLAIN.fullmatch(w) else f'"{w}"' for w in words)
    return tr(
        "in PowerShell:\n        & {powershell}\n    or in the Command Prompt:\n        {prompt}",
        powershell=powershell,
        prompt=prompt,
    )
