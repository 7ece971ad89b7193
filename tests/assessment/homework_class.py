"""A class that is set a tiny private assignment, and does it without a kernel."""

import contextlib
import csv
import json
import tempfile
import zipfile
from pathlib import Path
from unittest.mock import patch

from course_utils.cli import main

FROZEN = Path(__file__).parent / "stored" / "homework_format_1"
TINY = FROZEN / "issued" / "tiny" / "archive" / "tiny.ipynb"
ADA, EMILE, WEI = "Ada Lovelace", "Émile Borel", "Wei Zhang"
LIST = f"Name,ID\n{ADA},001\n{EMILE},002\n{WEI},003\n"
RIGHT = [
    'answers.give("centre", data.X.mean(axis=0))',
    'answers.give("signs", 2 * (data.X[:, 0] > 0) - 1)',
    'answers.give("largest", data.scale * data.table.b.max())',
    "answers.check()",
]


def command(*words):
    return main(list(map(str, words)))


def work_on(file, code=RIGHT, home=None):
    """A copy as Jupyter would save it, once its data cell and these new cells have run.

    Unless a `home` is given, the student works in a new folder.
    """
    notebook, names = json.loads(file.read_bytes()), {}
    (data,) = (cell for cell in notebook["cells"] if "open_copy" in "".join(cell["source"]))
    cells = [{"cell_type": "code", "source": source} for source in code]
    with tempfile.TemporaryDirectory() as new, contextlib.chdir(home or new):
        for cell in [data, *cells]:
            with patch("IPython.display.display") as display:
                exec("".join(cell["source"]), names)
            cell["outputs"] = []
            for call in display.call_args_list:
                if call.kwargs.get("update"):
                    data["outputs"] = [{"data": call.args[0]}]
                else:
                    cell["outputs"].append({"data": call.args[0]})
    notebook["cells"] += cells
    return notebook


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def upload(name, number, file="work.ipynb"):
    """A file's name in the zip that Moodle gives."""
    return f"{name}_{number}_assignsubmission_file/{file}"


def read_marks(file):
    with file.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


class Class:
    """An instructor's folder, in `home`."""

    def __init__(self, home, students=LIST, source=TINY):
        self.home, self.source, self.runs = home, source, 0
        self.folder = home / "svm-homework"
        self.assignment = self.folder / source.stem
        home.mkdir(exist_ok=True)
        assert self.issue(students) == 0

    def issue(self, students):
        (self.home / "class.csv").write_text(students, encoding="utf-8")
        return command("homework", self.source, self.home / "class.csv", "--folder", self.folder)

    def copies(self):
        return {file.name: file.read_bytes() for file in self.assignment.glob("hand-out/*")}

    def copy(self, number):
        (file,) = self.assignment.glob(f"hand-out/*_00{number}.ipynb")
        return file

    def work(self, number, code=RIGHT, home=None):
        return work_on(self.copy(number), code, home)

    def hand_in(self, files, *, zipped=False):
        place = self.home / f"in-{self.runs}{'.zip' * zipped}"
        if zipped:
            with zipfile.ZipFile(place, "w", zipfile.ZIP_DEFLATED) as packed:
                for name, content in files.items():
                    packed.writestr(name, as_bytes(content))
        else:
            for name, content in files.items():
                (place / name).parent.mkdir(parents=True, exist_ok=True)
                (place / name).write_bytes(as_bytes(content))
        return place

    def mark(self, files, *, zipped=False):
        """The total and the flags of each student, and of each file that belongs to nobody."""
        place = files if isinstance(files, Path) else self.hand_in(files, zipped=zipped)
        assert command("mark", place, "--folder", self.folder) == 0
        self.runs += 1
        self.out = self.assignment / f"marked-{self.runs}"
        self.rows = read_marks(self.out / "marks.csv")
        return {row["name"] or row["file"]: (row["total"], row["flags"]) for row in self.rows}

    def feedback(self, number):
        return (self.out / "feedback" / f"{self.copy(number).stem}.html").read_text("utf-8")
