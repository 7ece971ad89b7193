"""Freeze a release: keep its lessons' code for the tests, and their fingerprints for updates."""

import argparse
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

import nbformat

from course_utils.commands.contents import course_files, student_files
from course_utils.commands.editions import RELEASED, fingerprint_of, released_editions
from course_utils.language import ENGLISH, speaking

ROOT = Path(__file__).resolve().parent.parent


def export(revision: str, folder: Path) -> None:
    """Write the files of a commit into a folder."""
    archive = folder / "export.zip"
    subprocess.run(["git", "archive", "-o", archive, revision], cwd=ROOT, check=True)
    shutil.unpack_archive(archive, folder)


def code_only(path: Path) -> str:
    notebook = nbformat.read(path, as_version=4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    cells = [nbformat.v4.new_code_cell(cell.source, id=cell.id) for cell in code]
    metadata = {"kernelspec": notebook.metadata.kernelspec}
    return nbformat.writes(nbformat.v4.new_notebook(cells=cells, metadata=metadata)) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision", help="the released commit's short hash")
    revision = parser.parse_args().revision
    frozen, editions = ROOT / "tests" / "released" / revision, released_editions()
    with tempfile.TemporaryDirectory() as scratch:
        export(revision, Path(scratch))
        frozen.mkdir(exist_ok=True)
        course = Path(scratch, "notebooks")
        for language in [ENGLISH, *sorted(p.parent.name for p in course.glob("*/messages"))]:
            with speaking(language):
                for name, content in student_files(course, course_files(course)):
                    if fingerprint_of(name, content) not in editions.setdefault(name, []):
                        editions[name].append(fingerprint_of(name, content))
        for path in course.glob("*.ipynb"):
            (frozen / path.name).write_text(code_only(path), encoding="utf-8", newline="\n")
    RELEASED.write_text(json.dumps(editions, indent=1) + "\n", encoding="utf-8", newline="\n")


if __name__ == "__main__":
    main()
