"""Simulate a class: how often does a slip or a neighbour's answer pass, or an honest one fail?"""

import argparse
import json
import tempfile
import time
import zipfile
from contextlib import redirect_stdout
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from unittest.mock import patch

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from homework_solvers import SOLVERS

from course_utils.checking.answers import Answers, restore
from course_utils.checking.key import Data
from course_utils.checking.saved import MIME, as_record
from course_utils.commands.editions import tags
from course_utils.commands.homework.archive import Archive
from course_utils.commands.homework.assignment import Assignment, find_source
from course_utils.commands.main import main
from course_utils.progress import progress


def worked_answers(assignment: Assignment, given: Data) -> dict[str, Any]:
    """What the notebook answers for these data, when every cell but the key's is run."""
    forms = {name: question.form for name, question in assignment.key.questions.items()}
    answers, data = Answers("trial", forms), restore(given)
    key = SimpleNamespace(open_example=lambda **_: (answers, data), check_example=lambda _: None)
    names = {"key": key}
    with redirect_stdout(None), plt.rc_context(), patch.object(plt, "show", plt.close):
        for cell in assignment.notebook.cells:
            if cell.cell_type == "code" and "key" not in tags(cell):
                exec(cell.source, names)
    return {name: answer["value"] for name, answer in answers.given.items()}


def simulate(assignment: Assignment, students: int) -> pd.DataFrame:
    """The share of each question's marks, for each student and each source of answers."""
    key, rows = assignment.key, []
    class_data = [key.draw(seed) for seed in progress(range(1, students + 1), "Drawing")]
    worked = [worked_answers(assignment, given) for given, _ in progress(class_data, "Solving")]
    retype = np.vectorize(lambda value: float(f"{value:.4g}"))
    for student, (given, hidden) in enumerate(progress(class_data, "Marking")):
        attempts = [("worked", worked[student])]
        attempts.append(("retyped", {name: retype(v) for name, v in worked[student].items()}))
        attempts.append(("second", SOLVERS[assignment.name](restore(given))))
        attempts += [("neighbour", worked[student - k]) for k in range(1, min(students, 11))]
        data = restore(given | hidden)
        for name, question in key.questions.items():
            slips = (slip for _, slips in question.comparisons(data) for slip in slips)
            attempts += [("slip", {name: retype(wrong)}) for wrong, _, _ in slips]
        for source, values in attempts:
            for name, value in values.items():
                marks, feedback = key.questions[name].mark(value, data)
                assert marks is not None, feedback
                rows.append((name, source, marks / key.questions[name].marks))
    return pd.DataFrame(rows, columns=["question", "source", "share"])


def print_rates(assignment: Assignment, shares: pd.DataFrame) -> None:
    """For each question and each source of answers, how many of them earn full marks."""
    full = (shares.share == 1).groupby([shares.question, shares.source], sort=False)
    table = (full.sum().astype(str) + "/" + full.size().astype(str)).unstack(fill_value="")
    honest = shares[shares.source.isin(["worked", "second"])]
    table["lowest honest share"] = honest.groupby("question").share.min().round(2)
    print(f"{assignment.name}\n{table.to_string()}", flush=True)


def time_a_round(assignment: Assignment, students: int) -> None:
    """Issue to a class, hand in a zip in which every question has an answer, and mark it."""
    with tempfile.TemporaryDirectory() as scratch:
        folder, names = Path(scratch), [f"Student {k}" for k in range(students)]
        (folder / "class.txt").write_text("\n".join(["Name", *names]))
        start = time.perf_counter()
        main(["homework", assignment.name, str(folder / "class.txt"), "--folder", scratch])
        issuing, archive = time.perf_counter() - start, Archive(folder / assignment.name)
        copies = archive.copies()
        values = worked_answers(assignment, copies[0].given)
        answers = {name: {"time": 1, "value": value} for name, value in values.items()}
        with zipfile.ZipFile(folder / "in.zip", "w", zipfile.ZIP_DEFLATED) as packed:
            for number, copy in enumerate(copies):
                notebook = json.loads((archive.folder / "hand-out" / copy.file).read_bytes())
                record = as_record(copy.id, answers)
                notebook["cells"][-1]["outputs"] = [{"data": {MIME: record}}] * (len(answers) + 2)
                name = f"{copy.student.name}_{number}_assignsubmission_file/work.ipynb"
                packed.writestr(name, json.dumps(notebook, indent=1))
        start = time.perf_counter()
        main(["mark", str(folder / "in.zip"), "--folder", scratch])
        print(f"Issuing took {issuing:.0f} s, and marking {time.perf_counter() - start:.1f} s.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("assignments", nargs="*", default=list(SOLVERS))
    parser.add_argument("--students", type=int, default=200)
    parser.add_argument("--time", action="store_true", help="time the two commands instead")
    options = parser.parse_args()
    plt.switch_backend("Agg")
    for name in options.assignments:
        chosen = Assignment(find_source(name, None))
        if options.time:
            time_a_round(chosen, options.students)
        else:
            print_rates(chosen, simulate(chosen, options.students))
