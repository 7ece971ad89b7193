"""Tell the editions of a file apart, and an untouched lesson from a student's work."""

import hashlib
import json
from pathlib import Path
from typing import Any

from course_utils.stored import DAMAGE

# For each file, its fingerprint in each release, oldest first. scripts/freeze.py adds to it.
RELEASED = Path(__file__).with_name("released.json")
EMPTY = "empty"
UNREADABLE = "unreadable"
Cell = dict[str, Any]


def tags(cell: Cell) -> set[str]:
    found = cell.get("metadata", {}).get("tags", [])
    return {found} if isinstance(found, str) else set(found)  # Typed by hand, without brackets.


def fingerprint(path: Path) -> str:
    """A hash of what was written in a file. Running or saving a notebook does not change it.

    A file that cannot be opened, as when another program holds it on Windows, raises `OSError`.
    """
    try:
        return fingerprint_of(path.name, path.read_bytes()) if path.is_file() else UNREADABLE
    except (FileNotFoundError, *DAMAGE):
        return UNREADABLE


def fingerprint_of(name: str, content: bytes) -> str:
    """The fingerprint that a file would have. A notebook's is TEXT.LAYOUT, of two hashes."""
    if not content.strip():
        return EMPTY
    if not name.endswith(".ipynb"):
        return _hash(content.replace(b"\r\n", b"\n"))
    cells = _written(content)
    text = [(cell["cell_type"], "".join(cell["source"])) for cell in cells]
    layout = [sorted(_layout(cell)) for cell in cells]
    halves = (_hash(json.dumps(half).encode()) for half in (text, layout))
    return ".".join(halves) if cells else EMPTY


def released_editions() -> dict[str, list[str]]:
    return json.loads(RELEASED.read_text(encoding="utf-8"))


def completed(origin: str, path: Path, newest: bytes, released: list[str]) -> str:
    """The whole fingerprint of the edition that `path` came from. Format 2 recorded TEXT alone."""
    if "." in origin or path.suffix != ".ipynb":
        return origin
    found, editions = fingerprint(path), [*released, fingerprint_of(path.name, newest)]
    if known := [edition for edition in editions if edition.startswith(f"{origin}.")]:
        return found if found in known else known[-1]
    # An instructor's earlier edition: the layout is unknown, so ask whether any would be lost.
    if found.startswith(f"{origin}."):
        new = {cell.get("id"): _layout(cell) for cell in _written(newest)}
        old = {cell.get("id"): _layout(cell) for cell in _written(path.read_bytes())}
        if all(old[cell] <= new[cell] for cell in old.keys() & new.keys()):
            return found
    return origin


def _written(notebook: bytes) -> list[Cell]:
    """Shift+Enter on the last cell adds a blank one."""
    return [cell for cell in json.loads(notebook)["cells"] if "".join(cell["source"]).strip()]


def _layout(cell: Cell) -> set[str]:
    """Its tags and slide type. JupyterLab writes empty ones into a cell that is only inspected."""
    slide = cell.get("metadata", {}).get("slideshow", {}).get("slide_type") or "-"
    return {*map(str, tags(cell)), f"slide type {slide}"} - {"slide type -"}


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
