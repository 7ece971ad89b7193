"""A round of homework from the installed wheel: issued, done in JupyterLab, handed in, marked."""

import csv
import os
import shutil
import site
import sysconfig
import venv
import zipfile
from pathlib import Path

import nbformat
from lab import PANEL, open_lab
from support import NOTEBOOKS, run
from uv import find_uv_bin


def install(wheel, home):
    """The new environment's Python. It borrows this one's libraries and JupyterLab's files."""
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    python = Path(paths["scripts"], "python.exe" if os.name == "nt" else "python")
    run(find_uv_bin(), "pip", "install", "--offline", "--no-deps", "-p", python, wheel, cwd=home)
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()))
    return python


def worked_solutions():
    """The code that a perfect student types, by the id of the cell that it goes into."""
    cells = nbformat.read(NOTEBOOKS / "assessment/homework/1_margins.ipynb", as_version=4).cells
    return {
        stub.id: cell.source
        for stub, cell in zip(cells, cells[1:], strict=False)
        if "answers.give(" in cell.source and "solution" in cell.metadata.get("tags", [])
    }


def type_in(lab, code):
    """Replace the source of the cells with these ids."""
    script = f"""code => {{
        for (const cell of {PANEL}.model.cells)
            if (cell.id in code) cell.sharedModel.setSource(code[cell.id]);
    }}"""
    lab.page.evaluate(script, code)


def run_cell(lab, cell_id):
    """Run one cell, and return the text of its output."""
    find = f"[...{PANEL}.model.cells].findIndex(cell => cell.id === id)"
    lab.page.evaluate(f"id => {{ {PANEL}.content.activeCellIndex = {find} }}", cell_id)
    lab.page.evaluate(f"{PANEL}.content.deselectAll()")
    lab.command("notebook:run-cell")
    shown = lab.page.evaluate(f"id => {PANEL}.model.cells.get({find}).outputs.toJSON()", cell_id)
    return "".join(shown[0]["data"]["text/plain"])


def restart_and_run_all(lab):
    """It stops at the first error, and leaves the later cells blank."""
    lab.page.evaluate(f"{PANEL}.sessionContext.restartKernel().then(() => {{}})")
    lab.page.evaluate(
        'window.jupyterapp.commands.execute("notebook:run-all-cells").catch(() => {})'
    )


def test_a_round_of_homework_with_its_accidents(wheel, browser, tmp_path, monkeypatch):
    python = install(wheel, tmp_path / "env")
    shared = Path(sysconfig.get_path("data"), "share", "jupyter")
    monkeypatch.setenv("JUPYTERLAB_DIR", str(shared / "lab"))
    monkeypatch.setenv("JUPYTER_PATH", str(shared))
    command = python.with_name("svm-course")
    (tmp_path / "class.csv").write_text("Name\nAda Lovelace\nWei Zhang\n")
    run(command, "homework", "1", "class.csv", cwd=tmp_path)
    issued, solutions = tmp_path / "svm-homework" / "1_margins", worked_solutions()
    data_cell, first, fifth, check = "hw1-03", "hw1-08", "hw1-26", "hw1-46"

    def hand_in(name, number=7, sender="Ada Lovelace"):
        lab.command("docmanager:save")
        with zipfile.ZipFile(tmp_path / f"{name}.zip", "a") as packed:
            path = lab.page.evaluate(f"{PANEL}.context.path")
            packed.write(lab.folder / path, f"{sender}_{number}_assignsubmission_file/a.ipynb")

    with open_lab(browser, python=str(python)) as lab:
        shutil.copy(issued / "hand-out/1_margins_ada-lovelace.ipynb", lab.folder / "mine.ipynb")
        lab.open("mine.ipynb")
        where = lab.evaluate("__import__('course_utils').__file__")
        assert Path(where).resolve().is_relative_to(tmp_path.resolve())
        type_in(lab, solutions)
        lab.run_all()
        assert "Each has the right shape" in run_cell(lab, check)

        type_in(lab, {first: 'answers.give("direction", [1, 2])'})
        assert "Your earlier answer still counts" in run_cell(lab, first)
        type_in(lab, {fifth: "print(oops)"})
        restart_and_run_all(lab)
        hand_in("stray error")
        stopped = nbformat.read(lab.folder / "mine.ipynb", as_version=4)
        assert not stopped.cells[-1].outputs and "NameError" in str(stopped.cells)

        lab.command("notebook:clear-all-cell-outputs")
        hand_in("cleared")
        lab.open("mine.ipynb")  # A second sitting, on a new kernel.
        assert run_cell(lab, data_cell) == "9 of 9 answers are recorded."
        assert "Missing" not in run_cell(lab, check)
        hand_in("second sitting")

        (lab.folder / "friend").mkdir()  # The notebook alone, as on another computer.
        shutil.copy(lab.folder / "mine.ipynb", lab.folder / "friend/borrowed.ipynb")
        lab.open("friend/borrowed.ipynb")
        assert run_cell(lab, data_cell) == "9 of 9 answers are recorded."
        type_in(lab, {first: 'answers.give("direction", [1 + 0j, 1, 1])'})
        assert "recorded, as" in run_cell(lab, first)
        hand_in("second sitting", 8, "Wei Zhang")

    expected = {
        "stray error": [("20", ""), ("", "missing")],
        "cleared": [("20", ""), ("", "missing")],
        "second sitting": [("20", "shared"), ("", "someone else's, wrong notebook")],
    }
    for number, (name, rows) in enumerate(expected.items(), 1):
        run(command, "mark", f"{name}.zip", cwd=tmp_path)
        with (issued / f"marked-{number}/marks.csv").open(encoding="utf-8-sig") as lines:
            assert [(row["total"], row["flags"]) for row in csv.DictReader(lines)] == rows
    with browser.new_page(viewport={"width": 320, "height": 640}) as page:
        page.goto((issued / "marked-1/feedback/1_margins_ada-lovelace.html").as_uri())
        assert "Ada Lovelace: 20 out of 20" in page.inner_text("body")
        assert page.evaluate("document.documentElement.scrollWidth") == 320
