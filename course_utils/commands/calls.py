"""The checks that a notebook's cells call, found without importing any exercise."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from course_utils.commands.editions import Cell


class Check(NamedTuple):
    module: str
    name: str
    has_answer: bool  # A proof's check is given nothing.


def checks(cells: Iterable[Cell]) -> dict[int, Check]:
    """By the position of the cell that makes each."""
    modules, found = dict[str, str](), {}
    for position, cell in enumerate(cells):
        code = "".join(cell["source"]) if cell["cell_type"] == "code" else ""
        imports = re.findall(r"from (course_utils\S+) import (\w+) as (\w+)", code)
        modules |= {alias: f"{package}.{name}" for package, name, alias in imports}
        if (call := re.match(r"(\w+)\.(\w+)\.check\(\s*(\)?)", code)) and call[1] in modules:
            found[position] = Check(modules[call[1]], call[2], not call[3])
    return found
