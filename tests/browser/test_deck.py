"""Presenting a deck, with real keys and clicks."""

import re

import nbformat
import pytest
from lab import PANEL, Lab, open_lab
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect
from refresh import METADATA
from screenshots import start_deck

PRESENTING = ("data-jp-deck-mode", "presenting")
CELLS = [
    (new_markdown_cell, "slide", "## First"),
    (new_markdown_cell, "notes", "Welcome **everyone**."),
    (new_markdown_cell, "slide", "## Second"),
    (new_code_cell, None, "from course_utils import KernelExplorer\n(shown := KernelExplorer())"),
    (new_markdown_cell, "notes", "Move the slider."),
    (
        new_markdown_cell,
        "slide",
        "## Third\n\n[A lesson](01_history.ipynb#3.-The-aim-is-to-generalise) "
        "[Its cell](01_history.ipynb#cell-id=11559e5a)",
    ),
    (new_markdown_cell, "notes", "Take questions."),
]
STATE = "[shown.gamma, shown.dataset, len(shown.X)]"


def open_deck(lab, cells=CELLS, tags=()):
    notebook = new_notebook(metadata=METADATA)
    for make, kind, source in cells:
        hidden = {"jupyter": {"source_hidden": True}}
        metadata = {"slideshow": {"slide_type": kind}} if kind else hidden
        notebook.cells.append(make(source, metadata=metadata))
    notebook.cells[0].metadata.tags = list(tags)
    nbformat.write(notebook, lab.folder / "deck.ipynb")
    lab.open("deck.ipynb")


@pytest.fixture
def deck(lab):
    """Three slides, on the second of which an explorer is live."""
    open_deck(lab)
    lab.run_all()
    start_deck(lab)
    press(lab, "PageDown", "Second")
    yield lab
    lab.command("deck:stop")
    lab.page.set_viewport_size({"width": 1280, "height": 720})


def expect_slide(lab, title):
    expect(lab.page.locator(".jp-Deck .jp-deck-mod-visible h2")).to_contain_text([title])


def press(lab, key, title):
    lab.page.keyboard.press(key)
    expect_slide(lab, title)


@pytest.mark.parametrize("keys", [("PageDown", "PageUp"), ("ArrowRight", "ArrowLeft")])
def test_a_clicker_turns_the_slide_whatever_was_touched(deck, keys):
    live = deck.explorer()

    def use_menu():
        live.control("Data").locator("select").focus()
        live.choose("Data", next(samples))

    def use_arrows_in_the_corner():
        for direction, title in [("back", "First"), ("forward", "Second")]:
            deck.page.click(f".jp-deck-mod-direction-{direction}")
            expect_slide(deck, title)

    samples = iter(["xor", "moons"])
    places = iter([0.7, 0.3, 0.1, 0.4])  # Each touch must change something.
    touches = [
        lambda: live.slide("γ", next(places)),
        lambda: live.click(2.0, 1 + next(places)),
        use_menu,
        live.control("C").locator(".widget-readout").click,
        use_arrows_in_the_corner,
    ]
    for touch in touches:
        for key, title, back in [(keys[0], "Third", keys[1]), (keys[1], "First", keys[0])]:
            touch()
            before = deck.evaluate(STATE)
            press(deck, key, title)
            press(deck, back, "Second")
            assert deck.evaluate(STATE) == before


def test_every_arrow_turns_the_slide_and_home_goes_to_the_first(deck):
    for forward, back in [("ArrowRight", "ArrowLeft"), ("ArrowDown", "ArrowUp")]:
        press(deck, forward, "Third")
        press(deck, back, "Second")
    press(deck, "PageDown", "Third")
    press(deck, "Home", "First")
    press(deck, "PageDown", "Second")


def test_a_slider_that_is_reached_by_tab_keeps_the_arrows(deck):
    live = deck.explorer()
    live.control("Kernel").locator("select").focus()
    deck.page.keyboard.press("Tab")
    live.act(lambda: deck.page.keyboard.press("ArrowRight"))
    assert "C=1.3" in live.status


def test_a_stray_letter_does_not_edit_the_deck(deck):
    cells = f"{PANEL}.content.widgets.map(({{model}}) => [model.type, model.sharedModel.source])"
    before = deck.page.evaluate(cells)
    deck.page.keyboard.type("bax1mdd")
    press(deck, "PageDown", "Third")
    assert deck.page.evaluate(cells) == before


def test_space_turns_the_slide_after_a_click_and_adds_a_point_after_tab(deck):
    live = deck.explorer()
    live.click(2.0, 1.2)
    press(deck, "Space", "Third")
    press(deck, "Shift+Space", "Second")
    assert deck.evaluate("len(shown.X)") == 201
    live.root.get_by_role("checkbox").focus()
    deck.page.keyboard.press("Tab")
    expect(live.root.get_by_role("application")).to_be_focused()
    live.act(lambda: deck.page.keyboard.press("Space"))
    assert deck.evaluate("len(shown.X)") == 202
    expect_slide(deck, "Second")


def test_escape_leaves_the_deck_but_first_cancels_typing(deck):
    live, body = deck.explorer(), deck.page.locator("body")
    live.control("C").locator(".widget-readout").click()
    deck.page.keyboard.type("5 s")
    deck.page.keyboard.press("Escape")
    assert deck.evaluate("shown.C") == 1 and len(deck.page.context.pages) == 1
    expect(body).to_have_attribute(*PRESENTING)
    live.drag(deck.evaluate("shown.X[0].tolist()"), (2.0, 1.2))
    deck.page.keyboard.press("Escape")
    expect(body).not_to_have_attribute(*PRESENTING)
    expect(deck.page.get_by_role("menuitem", name="Kernel")).to_be_visible()


def test_notes_follow_the_slides_in_a_window_of_their_own(deck):
    with deck.page.expect_popup() as opened:
        deck.page.keyboard.press("s")
    with opened.value as notes:
        expect(notes.locator("body")).to_contain_text(
            re.compile("2 of 3.*slider.*Next: Third", re.S)
        )
        expect(deck.page.get_by_text("Move the slider.").last).to_be_hidden()
        notes.keyboard.press("PageUp")
        expect_slide(deck, "First")
        expect(notes.locator("main strong")).to_have_text("everyone")


@pytest.mark.parametrize("link", ["A lesson", "Its cell"])
def test_a_deck_started_on_notes_shows_their_slide_and_its_link_works(lab, link):
    open_deck(lab)
    lab.page.evaluate(f"{PANEL}.content.activeCellIndex = {len(CELLS) - 1}")
    lab.command("deck:start")
    expect_slide(lab, "Third")
    lab.page.get_by_role("link", name=link).click()
    expect(lab.page.locator(".jp-deck-mod-visible h2:visible")).to_contain_text("3. The aim")
    lab.page.locator(".jp-Deck-Remote").get_by_text("deck.ipynb").click()
    expect_slide(lab, "Third")
    lab.page.get_by_role("heading", name="Third").hover()  # It waits until nothing covers that.
    press(lab, "PageUp", "Second")
    lab.command("deck:stop")
    lab.page.get_by_role("heading", name="Second").hover()


@pytest.mark.parametrize("tags", [[], ["large-type"]])
def test_touching_an_explorer_keeps_the_answer_and_its_code_fits(lab, tags):
    open_deck(lab, [CELLS[2], CELLS[3], (new_markdown_cell, "fragment", "The answer.")], tags)
    lab.run_all()
    start_deck(lab)
    lab.page.keyboard.press("PageDown")
    live, answer = lab.explorer(), lab.page.locator("p", has_text="The answer.")
    live.slide("γ", 0.7)
    live.click(2.0, 1.2)
    assert lab.evaluate("shown.X[-1].tolist()") == pytest.approx([2.0, 1.2], abs=0.02)
    live.act(live.root.get_by_label("Show the code").check)
    for part in (answer, live.text, live.root.get_by_role("button", name="Copy the code")):
        expect(part).to_be_in_viewport(ratio=0.99)
    lab.command("deck:stop")


def test_a_slide_grows_with_the_screen_and_clicks_still_land(deck):
    live = deck.explorer()
    expect(deck.page.locator(".jp-Deck .jp-InputPlaceholder")).to_be_hidden()
    small = live.area.bounding_box()
    deck.page.set_viewport_size({"width": 1920, "height": 1080})
    expect(deck.page.locator("body")).to_have_css("--svm-scale", "1.5")
    assert live.area.bounding_box()["height"] == pytest.approx(1.5 * small["height"], abs=2)
    frame = live.root.locator(".svm-area").bounding_box()
    middle = frame["x"] + frame["width"] / 2, frame["y"] + frame["height"] * 0.05
    live.act(lambda: deck.page.mouse.click(*middle))
    added = deck.evaluate("shown.X[-1].tolist()")
    assert live.on_screen(added) == pytest.approx(middle, abs=2)
    live.slide("γ", 1)
    assert "gamma=100" in live.status


def test_a_first_start_asks_nothing_and_the_next_does_not_resume_a_deck(browser):
    with open_lab(browser, first_start=True) as lab:
        open_deck(lab)
        with lab.page.expect_response(
            lambda reply: reply.request.method == "PUT" and "jupyterlab-deck" in reply.url
        ):
            start_deck(lab)
        expect(lab.page.get_by_text("Jupyter news")).to_have_count(0)
        address = re.split("/lab|/doc", lab.page.url)[0]
        lab.page.wait_for_url("**/doc/**")
        lab.page.goto("about:blank")

        lab.page.goto(address)
        lab = Lab(lab.page, lab.folder)
        expect(lab.page.locator("h1", has_text="Welcome").last).to_be_visible()
        expect(lab.page.get_by_role("menuitem", name="Kernel")).to_be_visible()
        expect(lab.page.get_by_role("tab", name="00_welcome.ipynb")).to_be_visible()
        expect(lab.page.locator("body")).not_to_have_attribute(*PRESENTING)
        start_deck(lab)
        expect(lab.page.locator("body")).to_have_attribute(*PRESENTING)
