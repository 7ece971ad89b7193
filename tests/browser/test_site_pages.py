"""The site in Chromium, opened from its folder: on a phone, and on A4."""

import io
import re
from pathlib import Path
from urllib.parse import unquote, urlparse

import pytest
from playwright.sync_api import expect
from pypdf import PdfReader
from site_support import dead_links, violations
from support import NOTEBOOKS, ROOT

from course_utils.commands.notebooks import read_notebook
from course_utils.commands.site.cells import notebook_html

HEAVY = ["02_margins", "10_regression", "assessment/sheet_4_kernels"]
A4_TEXT_WIDTH = 650  # Pixels, between the margins.
# What passes the page's edge or its own box, and is not in a box that the reader can scroll.
CUT_OFF = """() => [...document.querySelectorAll("pre, table, img, mjx-container > svg")]
  .filter((element) => {
    const box = element.closest("figure, .table, .display > .math, .printed");
    if (box && getComputedStyle(box).overflowX === "auto") {
      return box.getBoundingClientRect().right > innerWidth;
    }
    const spills = element.tagName === "PRE" && element.scrollWidth > element.clientWidth + 1;
    return spills || element.getBoundingClientRect().right > innerWidth + 1;
  }).map((element) => element.outerHTML.slice(0, 200))"""
UNFOLD = "document.querySelectorAll('section details').forEach((fold) => (fold.open = true))"
# Typeset the formulas of another page with this page's MathJax, and return the faults.
FAULTS = """(html) => [...new DOMParser().parseFromString(html, "text/html")
  .querySelectorAll("span.math")].map((span) => span.textContent)
  .filter((tex) => tex.startsWith("\\\\"))
  .filter((tex) => MathJax.tex2mml(tex.slice(2, -2), { display: true }).includes("<merror"))"""


PAGES = ["index", "search", "playground", "glossary", "figures", "07_cytology_lab_R"]
PAGES += ["docs/teaching", "docs/install", "docs/site", "docs/homework", "docs/assessment"]
PAGES += ["docs/french", "docs/jupyterhub", "docs/own-data", "docs/playground", "docs/reference"]
PAGES += sorted(
    path.relative_to(NOTEBOOKS).with_suffix("").as_posix()
    for path in [*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("assessment/*.ipynb")]
)


@pytest.mark.slow
def test_the_wheel_alone_writes_the_whole_course_with_no_dead_link(site):
    files = {path.relative_to(site).as_posix(): path for path in site.rglob("*") if path.is_file()}
    assert dead_links(site) == []
    assert {name for name in files if name.endswith(".html")} == {f"{p}.html" for p in PAGES}
    assert {f"figures/{path.name}" for path in (ROOT / "figures").glob("*.svg")} <= files.keys()
    assert sum(path.stat().st_size for path in files.values()) < 50e6
    for name in PAGES:
        html = files[f"{name}.html"].read_text(encoding="utf-8")
        assert 'class="solution"' not in html and 'alt="A figure"' not in html, name


@pytest.mark.parametrize("name", PAGES)
def test_a_page_opens_light_fits_a_phone_and_meets_wcag_aa(visit, site, name):
    """Every other page is judged in the dark theme, with which it shares its markup."""
    page, loaded = visit(site, "search.html"), set()
    page.on("request", lambda request: loaded.add(urlparse(request.url)))
    page.emulate_media(color_scheme=["light", "dark"][PAGES.index(name) % 2])
    visit(site, f"{name}.html").wait_for_load_state("networkidle")
    files = (Path(unquote(url.path)) for url in loaded if url.scheme == "file")
    assert sum(file.stat().st_size for file in set(files)) < 1.5e6
    page.evaluate(UNFOLD)
    for explorer in page.locator(".explorer[data-recording]").all():
        explorer.scroll_into_view_if_needed()
        explorer.locator(".replay").wait_for()
    page.evaluate("window.markScrolling?.()")
    assert page.evaluate("document.documentElement.scrollWidth") == 390
    assert violations(page) == []


def test_paper_shows_no_answer_and_splits_no_number(visit, site):
    page = visit(site, "07_cytology_lab.html")
    answer = letters(page.locator("details.answer p").first.text_content())[:25]
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 900})
    assert answer not in "".join(line for lines in printed(page) for line in lines)
    assert not page.locator("section details[open]").count()
    page.evaluate(f"{UNFOLD}; dispatchEvent(new Event('beforeprint'))")
    lines = """(cells) => cells.filter((cell) => /^[\\d.]+$/.test(cell.textContent)).map((cell) => {
        const range = new Range();
        range.selectNodeContents(cell);
        return range.getClientRects().length;
    })"""
    assert set(page.locator(".dataframe td").evaluate_all(lines)) == {1}
    assert page.evaluate(CUT_OFF) == []


def test_the_clinic_ends_in_a_summary_on_one_sheet_of_its_own(visit, site):
    *_, last = printed(visit(site, "clinic.html"))
    assert last[0] == "summary" and len(last) > 20


def test_a_quiz_is_explained_and_its_passes_are_remembered(visit, site):
    page = visit(site, "tour.html")
    choice, number = (page.locator(f"[data-entry='quiz.tour-{q}']") for q in ("support", "widest"))

    def verdict(form):
        form.get_by_role("button").click()
        return form.locator(".verdict").inner_text()

    assert "Choose an option" in verdict(choice)
    choice.get_by_label("It turns a little").check()
    assert "every point pulled" in verdict(choice) and "all four" not in choice.inner_text()
    choice.get_by_label("It stays exactly").check()
    assert "✓ Right" in verdict(choice) and "all four" in choice.inner_text()
    for typed, said in {"seven": "Type a", "3": "size of", "9": "each step", "14/2": "✓"}.items():
        number.get_by_role("textbox").fill(typed)
        assert said in verdict(number)
    expect(visit(site, "tour.html").locator(".tally")).to_have_text("Still to do: 3, 4, 5, 6, 7.")
    expect(visit(site, "index.html").locator(".hero small")).to_contain_text("Quiz: 2 of 7")


def test_passes_stored_in_format_1_are_read_and_can_be_forgotten(visit, site):
    page = visit(site, "index.html")
    stored = '{"format":1,"passed":["quiz.tour-lift","quiz.dropped"]}'
    page.evaluate("(text) => localStorage.setItem('svm-course-passed', text)", stored)
    expect(visit(site, "index.html").locator(".hero small")).to_contain_text("Quiz: 1 of 7")
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Forget them").click()
    expect(page.locator(".hero small")).to_have_text("75 minutes")


def test_several_right_options_must_all_be_chosen(visit, site):
    form = visit(site, "03_hinge_loss.html").locator("[data-entry='quiz.03-at-the-bound']")
    for letter, said in {"C": "there is more", "D": "✓ Right", "A": "Not yet"}.items():
        form.locator(f"input[value={letter}]").check()
        form.get_by_role("button").click()
        expect(form.locator(".verdict")).to_contain_text(said)


def test_the_search_leads_to_a_section(visit, site):
    page = visit(site, "search.html")
    box, found = page.get_by_role("searchbox"), page.locator("#found a")
    box.fill("<b>zzzz(")
    expect(page.locator("#count")).to_contain_text("Nothing found")
    box.fill("LAGRANGE multipliers")
    expect(found.first).to_have_text("5. Lagrange multipliers")
    found.first.click()
    expect(page.locator(":target")).to_be_in_viewport()


def test_the_home_page_has_a_card_for_each_lesson_and_the_playground_links_back(visit, site):
    page = visit(site, "playground.html")
    page.get_by_role("link", name="SVM course").click()
    expect(page.frame_locator("iframe").locator("[data-gid=support-vectors]")).to_be_visible()
    for card in page.locator(".cards a").all():
        assert re.search(r"\?\s+\d+ minutes", card.inner_text()) and card.locator("img").count()
    assert page.locator(".cards a").count() == 18
    titles = {visit(site, f"{name}.html").title() for name in ("index", "lecture", "00_welcome")}
    assert len(titles) == 3


def letters(text):
    return re.sub(r"[^a-z]", "", text.lower().replace("ﬁ", "fi").replace("ﬂ", "fl"))


def printed(page):
    """The lines of each sheet of paper, as letters only."""
    sheets = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert {round(float(sheet.mediabox.height)) for sheet in sheets} == {842}
    return [list(filter(None, map(letters, s.extract_text().splitlines()))) for s in sheets]


@pytest.mark.parametrize("name", HEAVY)
def test_a_page_fits_a_phone_and_a4(visit, site, name):
    page = visit(site, f"{name}.html")
    page.evaluate(UNFOLD)
    assert page.locator("mjx-container").count() >= page.locator("span.math").count() > 50
    assert not re.search(r"\$|\\[(\[]", " ".join(page.locator("main p").all_inner_texts()))
    assert page.evaluate(CUT_OFF) == []
    assert page.evaluate("document.documentElement.scrollWidth") == 390

    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    page.emulate_media(media="print")
    page.set_viewport_size({"width": A4_TEXT_WIDTH, "height": 900})
    assert page.evaluate(CUT_OFF) == []
    headings = {letters(text) for text in page.locator("h2, h3").all_inner_texts()}
    sheets = printed(page)
    assert len(headings & {line for lines in sheets for line in lines}) > len(headings) / 2
    assert not headings & {lines[-1] for lines in sheets if lines}


def test_every_formula_of_every_page_is_understood(visit, site):
    page = visit(site, "tour.html")
    assert page.evaluate(FAULTS, r'<span class="math">\(\nonsense\)</span>') == [r"\(\nonsense\)"]
    for file in site.rglob("*.html"):
        assert page.evaluate(FAULTS, file.read_text(encoding="utf-8")) == [], file.name
    for path in NOTEBOOKS.glob("assessment/*.ipynb"):
        solved = notebook_html(read_notebook(path), path, solutions=True)
        assert page.evaluate(FAULTS, solved) == [], path.name


@pytest.mark.parametrize("exam", ["mock_exam", "mock_exam_2"])
def test_a_problem_is_stated_on_one_sheet_of_paper(visit, site, exam):
    page = visit(site, f"assessment/{exam}.html")
    count = page.evaluate("""() => [...document.querySelectorAll("section:has(> h2)")].map(
        (problem) => { problem.prepend("Opening"); problem.append("Closing"); }).length""")
    marks = [(lines.count("opening"), lines.count("closing")) for lines in printed(page)]
    assert all(opened == closed for opened, closed in marks)
    assert sum(opened for opened, _ in marks) == count > 3


def test_the_playground_replaces_the_still_except_on_paper(visit, site):
    page = visit(site, "04_kernels.html")
    place = page.locator(".explorer[data-settings]").first
    frame, still = place.locator("iframe"), place.locator("img")
    place.scroll_into_view_if_needed()
    frame.scroll_into_view_if_needed()
    page.wait_for_function("() => document.querySelector('iframe')?.style.height")
    inside = frame.element_handle().content_frame()
    assert "gamma=100" in inside.url and not still.is_visible()
    inside.wait_for_function("() => document.documentElement.scrollHeight <= innerHeight + 1")
    page.emulate_media(media="print")
    assert still.is_visible() and not frame.is_visible()
