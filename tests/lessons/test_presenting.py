"""Slides and exported figures."""

import re

import pytest
from playwright.sync_api import expect
from refresh import FIGURES, METADATA, label
from screenshots import start_deck
from support import NOTEBOOKS, read_lesson

from course_utils.commands.contents import course_files
from course_utils.widgets.output import WIDGET

LESSONS = sorted(NOTEBOOKS.glob("*.ipynb"))
every_lesson = pytest.mark.parametrize("path", LESSONS, ids=label)
ACTIVE_AND_SHOWN = re.compile("(?=.*jp-mod-active)(?=.*jp-deck-mod-visible)")


def outputs_of(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@every_lesson
def test_the_stored_lesson_is_whole_and_static(path):
    notebook = read_lesson(label(path))
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1))
    assert notebook.metadata == METADATA and path.stat().st_size < 1_100_000
    for output in outputs_of(notebook):
        assert output.output_type != "error" and output.get("name") != "stderr"
        assert WIDGET not in output.get("data", {})
    for cell in notebook.cells:
        if name := cell.metadata.get("figure"):
            (file,) = FIGURES.glob(f"{label(path)}_{name}.*")
            assert file.name in (FIGURES / "README.md").read_text(encoding="utf-8")
        for target in re.findall(r"\]\((?!https?:|#)([\w./-]+)", cell.source):
            assert cell.cell_type == "code" or target in course_files(NOTEBOOKS)


def test_an_explorer_is_live_and_whole_on_its_slide(lab):
    lab.open("00_welcome.ipynb")
    lab.run_all()
    start_deck(lab)
    cells = read_lesson("00").cells
    kinds = [cell.metadata.slideshow.slide_type for cell in cells]
    steps = [k for k, kind in enumerate(kinds) if kind not in ("skip", "notes")]
    keys = ["ArrowRight", "Space", "ArrowLeft", "PageDown"]
    for key, step in zip(keys, [1, 2, 1, 2], strict=True):
        lab.page.keyboard.press(key)
        expect(lab.page.locator(".jp-Cell").nth(steps[step])).to_have_class(ACTIVE_AND_SHOWN)
    live = lab.explorer()
    live.slide("C", 1)
    assert "C=10000" in live.status
    box = live.root.bounding_box()
    assert 0 <= box["y"] < box["y"] + box["height"] <= 720
    lab.page.keyboard.press("ArrowLeft")  # Turns the slide, and leaves the slider alone.
    expect(lab.page.locator(".jp-Cell").nth(steps[1])).to_have_class(ACTIVE_AND_SHOWN)
    lab.page.keyboard.press("ArrowRight")
    assert "C=10000" in live.status
    lab.command("deck:stop")
