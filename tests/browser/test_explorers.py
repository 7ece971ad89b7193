"""What all explorers share, tried on the kernel explorer in real JupyterLab."""

import io

import numpy as np
import pytest
from lab import PANEL, LiveExplorer, open_lab
from PIL import Image
from playwright.sync_api import expect
from site_support import violations
from sklearn.svm import SVC

from course_utils.datasets.toys import make_toy

OPEN = "from course_utils import KernelExplorer\nexplorer = KernelExplorer({})\nexplorer"


def assert_picture_shows(live, model):
    np.testing.assert_allclose(model.decision_function(live.drawn("boundary")), 0, atol=0.05)
    np.testing.assert_allclose(abs(model.decision_function(live.drawn("margins"))), 1, atol=0.05)
    np.testing.assert_allclose(live.drawn("support-vectors"), model.support_vectors_, atol=1e-3)


def test_slider_and_pointer_in_the_browser(lab):
    live = lab.explore(OPEN.format(""))
    X, y = make_toy("moons")
    live.slide("γ", 0.65)
    assert lab.evaluate("explorer.gamma") == 4
    assert_picture_shows(live, SVC(gamma=4).fit(X, y))

    top = X[:, 1].argmax()
    live.drag(X[top], (1.8, -1.2))
    X[top] = lab.evaluate(f"explorer.X[{top}].tolist()")
    np.testing.assert_allclose(X[top], (1.8, -1.2), atol=0.02)
    assert_picture_shows(live, SVC(gamma=4).fit(X, y))

    live.choose("Click adds", "a red cross")
    live.click(-1.8, -1.2)
    assert lab.evaluate("explorer.y[200:].tolist()") == [1]
    live.double_click(-1.8, -1.2)
    assert len(live.drawn("points")) == 200
    live.push("Reset the points")
    assert_picture_shows(live, SVC(gamma=4).fit(*make_toy("moons")))


def test_the_keyboard_in_the_browser(lab):
    live = lab.explore(OPEN.format(""))
    keys = lab.page.keyboard
    live.control("C").locator(".noUi-handle").focus()
    live.act(lambda: keys.press("ArrowRight"))
    assert "C=1.3" in live.status

    live.root.get_by_label("Show the code").focus()
    keys.press("Tab")
    live.act(lambda: keys.press("Enter"))
    assert len(live.drawn("points")) == 201
    keys.press("p")
    before = lab.evaluate("explorer.X[-1].tolist()")
    live.act(lambda: keys.press("ArrowUp"))
    after = lab.evaluate("explorer.X[-1].tolist()")
    assert after[0] == pytest.approx(before[0], abs=1e-3) and after[1] > before[1] + 0.01
    live.act(lambda: keys.press("Delete"))
    assert lab.evaluate("explorer.X.tolist()") == make_toy("moons")[0].tolist()


def test_text_and_messages_in_the_browser(lab):
    live = lab.explore(
        "import pandas as pd\nfrom course_utils import KernelExplorer\n"
        "X = pd.DataFrame({'<i>a</i>': [0, 1], '$b$': [0, 1]})\n"
        "KernelExplorer(X, ['<b>x</b>', '$y$'])"
    )
    shown = live.root.text_content()
    assert all(text in shown for text in ["<i>a</i>", "$b$", "<b>x</b>", "$y$"])
    live.double_click(1, 1)
    assert "Only one class" in live.message
    live.push("Reset the points")
    assert live.message == "" and len(live.drawn("boundary"))


def cell_kinds(lab):
    return lab.page.evaluate(f"{PANEL}.content.widgets.map(cell => cell.model.type)")


def test_keys_stay_in_the_explorer(lab):
    lab.run(OPEN.format(""), "1", "2")
    live, keys = lab.explorer(), lab.page.keyboard
    menu = live.control("Data").locator("select")
    menu.focus()
    live.act(lambda: keys.type("xor"))
    live.act(lambda: keys.press("ArrowDown"))
    assert lab.evaluate("explorer.dataset") == "spirals"
    expect(menu).to_be_focused()
    for target in [".svm-plane", ".noUi-handle", "button", "input[type=checkbox]"]:
        live.root.locator(target).first.focus()
        keys.type("mddab")
        assert cell_kinds(lab) == ["code"] * 3
    keys.press("Shift+Enter")  # Still runs the cell.
    expect(lab.page.locator(".jp-InputPrompt").first).to_have_text("[4]:")


def test_a_slider_at_rest_gets_the_whole_fit(lab):
    live = lab.explore(OPEN.format("dataset='spirals', kernel='linear'"))
    live.slide("C", 50 / 60)
    accuracy = SVC(kernel="linear", C=1000).fit(*make_toy("spirals")).score(*make_toy("spirals"))
    expect(live.text).to_contain_text(f"training {accuracy:.1%}")
    assert "C=1000" in live.status and live.message == ""


def test_the_copied_code_runs_in_a_new_kernel(lab):
    live = lab.explore(OPEN.format(""))
    live.act(live.root.get_by_label("Show the code").check)
    live.click(1.9, 1.3)
    expected = lab.evaluate("explorer.model.dual_coef_.tolist()")
    live.root.get_by_role("button", name="Copy the code").click()
    lab.page.context.grant_permissions(["clipboard-read"])
    lab.run(lab.page.evaluate("navigator.clipboard.readText()"))
    assert lab.evaluate("[len(X_shown), svm_shown.dual_coef_.tolist()]") == [201, expected]
    expect(lab.page.locator(".jp-RenderedImage img")).to_be_visible()


def assert_dead(live):
    expect(live.root.locator(".svm-dead")).to_contain_text("Run All Above Selected Cell")
    handle = live.root.locator(".noUi-handle").first
    before, box = handle.get_attribute("aria-valuenow"), handle.bounding_box()
    live.page.mouse.click(box["x"] + 40, box["y"] + box["height"] / 2)
    assert handle.get_attribute("aria-valuenow") == before


@pytest.mark.parametrize("end", ["shutdown()", "restartKernel()"])
def test_an_explorer_without_its_kernel_is_disabled(lab, end):
    live = lab.explore(OPEN.format(""))
    lab.page.evaluate(f"{PANEL}.sessionContext.{end}")
    assert_dead(live)
    if "restart" in end:
        lab.run_all()
        expect(lab.page.locator(".svm-dead")).to_have_count(0)
        lab.explorer().slide("γ", 1)


def test_the_advice_of_a_dead_explorer_brings_it_back(lab):
    lab.run("from course_utils import KernelExplorer", "KernelExplorer()", "1")
    lab.explorer()
    lab.page.evaluate(f"{PANEL}.sessionContext.restartKernel()")
    lab.page.locator(".svm-dead").click()
    lab.command("notebook:run-all-above")
    lab.page.keyboard.press("Shift+Enter")
    expect(lab.page.locator(".svm-dead")).to_have_count(0)
    lab.explorer().slide("γ", 1)


def test_a_slider_tells_its_name_and_its_value_and_escape_leaves(lab):
    lab.run(OPEN.format("C=7"), "1")
    live, keys = lab.explorer(), lab.page.keyboard
    slider = live.root.get_by_role("slider", name="C", exact=True)
    expect(slider).to_have_attribute("aria-valuetext", "7")
    live.act(lambda: slider.press("ArrowRight"))
    expect(slider).to_have_attribute("aria-valuetext", "8")
    live.choose("Kernel", "polynomial")
    degree = live.root.get_by_role("slider", name="degree d")
    expect(degree).to_have_attribute("aria-valuetext", "3")
    for part in (slider, live.root.get_by_role("application"), live.root.locator("select").first):
        part.focus()
        keys.press("Escape")
        expect(lab.page.locator(".jp-Cell").first).to_be_focused()
    keys.press("b")  # The notebook has its shortcuts again.
    expect(lab.page.locator(".jp-Cell")).to_have_count(3)


def test_an_explorer_without_its_server_is_disabled(browser):
    with open_lab(browser) as lab:
        live = lab.explore(OPEN.format(""))
        lab.page.evaluate("""() => void fetch("/api/shutdown", {method: "POST", headers: {
            "X-XSRFToken": document.cookie.match(/_xsrf=([^;]*)/)[1]}})""")
        assert_dead(live)


def test_texts_hide_no_point_and_do_not_move_the_plane(lab):
    live = lab.explore(
        "from course_utils.explorers.support import SupportVectorExplorer\nSupportVectorExplorer()"
    )
    plane = live.root.locator(".svm-plane")
    before = plane.bounding_box()
    live.click(1.2, 0.7)  # A blue dot among the red crosses.
    lab.page.keyboard.press("n")
    assert "Not separable" in live.message and plane.bounding_box() == before
    for text in (".svm-message", ".svm-keys"):
        assert live.root.locator(text).bounding_box()["y"] >= before["y"] + before["height"]


def test_it_fits_a_small_projector_beside_the_file_browser(lab):
    lab.page.set_viewport_size({"width": 1024, "height": 768})
    lab.command("filebrowser:activate")
    try:
        live = lab.explore(OPEN.format("kernel='poly'"))
        for part in (live.control("Data"), live.control("coef0"), live.text):
            expect(part).to_be_in_viewport(ratio=0.99)
        assert live.root.bounding_box()["height"] < 520
        live.click(1.5, 1.0)
        assert lab.evaluate("explorer.X[-1].tolist()") == pytest.approx([1.5, 1.0], abs=0.03)
    finally:
        lab.page.set_viewport_size({"width": 1280, "height": 720})
        lab.page.evaluate("window.jupyterapp.shell.collapseLeft()")


def test_a_double_click_on_nothing_adds_one_point(lab):
    live = lab.explore(OPEN.format(""))
    live.double_click(1.9, 1.3)
    assert len(live.drawn("points")) == 201


def test_a_number_typed_beside_a_slider(lab):
    live = lab.explore(OPEN.format(""))
    readout = live.control("C").locator(".widget-readout")

    def enter(text):
        readout.click()
        lab.page.keyboard.type(text)
        live.act(lambda: lab.page.keyboard.press("Enter"))

    enter("7.5")
    assert "C=7.5" in live.status and readout.inner_text() == "7.5"
    live.act(lambda: lab.page.keyboard.press("ArrowRight"))
    for refused in ("1,000", "-3", "<b>"):
        enter(refused)
        assert "from 0.01 to 10000" in live.message and readout.inner_text() == "8"
    live.slide("C", 1)
    assert "C=10000" in live.status and "type a number" not in live.message


def test_edits_survive_a_visit_to_another_data_set(lab):
    live = lab.explore(OPEN.format(""))
    live.click(1.9, 1.3)
    live.choose("Data", "xor")
    live.choose("Data", "moons")
    assert len(live.drawn("points")) == 201


def test_explorers_and_quizzes_follow_the_dark_theme_and_meet_wcag_aa(browser):
    with open_lab(browser) as lab:
        lab.command("apputils:change-theme", theme="JupyterLab Dark")
        live = lab.explore(
            "from course_utils.explorers.multiclass import MulticlassExplorer\nMulticlassExplorer()"
        )
        menu, chart = (
            live.root.locator("select").first,
            live.root.locator(".svm-controls text").first,
        )
        expect(chart).to_have_css("fill", "rgb(255, 255, 255)")
        pixels = np.array(Image.open(io.BytesIO(menu.screenshot())).convert("L"))
        assert pixels[4:-4, -18:-3].max() > 180  # A light arrow.
        assert violations(lab.page, ".svm-explorer") == []

        lab.run("from course_utils import Quiz\nQuiz('00')")
        question = lab.page.locator(".svm-question").first
        for letter in "AB":
            question.get_by_role("button", name=letter, exact=True).click()
        expect(question.get_by_role("button", pressed=True)).to_have_text(["B"])
        assert violations(lab.page, ".svm-quiz") == []


def test_a_lesson_in_notebook_7(browser):
    with open_lab(browser) as lab:
        page = lab.page
        page.goto(f"{lab.page.url.split('/lab')[0]}/notebooks/00_welcome.ipynb")
        page.wait_for_function(
            f"{PANEL.replace('.', '?.')}?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("window.jupyterapp.commands.execute('notebook:run-all-cells').then(() => {})")
        live = LiveExplorer(page.locator(".svm-explorer").first)
        live.control("C").locator(".noUi-handle").click()
        for _ in range(2):
            live.act(lambda: page.keyboard.press("ArrowRight"))
        assert "C=160" in live.status
        live.click(1.9, -1.5)
        assert len(live.drawn("points")) == 201
