"""A short visit in Firefox and in WebKit, the engine of Safari. Playwright drives neither here."""

import os
import shutil
import subprocess
from contextlib import ExitStack

import nbformat
import numpy as np
import pytest
from lab import PANEL, serve_lab
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from refresh import METADATA
from selenium import webdriver
from selenium.common.exceptions import JavascriptException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import WebDriverWait
from sklearn.svm import SVC
from support import NOTEBOOKS

from course_utils.checking.bank import find_bank, read_bank
from course_utils.checking.record import passed
from course_utils.cli import main
from course_utils.datasets.toys import make_toy
from course_utils.explorers.slack import SlackExplorer

pytestmark = pytest.mark.slow
QUESTIONS = [question for question in read_bank(find_bank(None)) if question.lesson == "03"]
NUMBER, QUESTION = next((k, q) for k, q in enumerate(QUESTIONS) if q.lettered)
RIGHT = QUESTION.options.index(QUESTION.keys[0])
CELLS = [
    (new_markdown_cell, "slide", "## Explorer"),
    (new_code_cell, None, "from course_utils import KernelExplorer, Quiz\nKernelExplorer()"),
    (new_markdown_cell, "slide", "## The end"),
    (new_code_cell, "skip", "Quiz('03')"),
]


def program(name):
    return shutil.which(name) or pytest.skip(f"no {name} on the PATH: see .ci/run")


def firefox(stack):
    options = webdriver.FirefoxOptions()
    options.add_argument("-headless")
    options.binary_location = program("firefox-esr")
    options.set_preference("network.dns.disabled", True)  # So that it reaches loopback only.
    return webdriver.Firefox(options, webdriver.FirefoxService(program("geckodriver")))


def webkit(stack):
    command = [program("Xvfb"), "-displayfd", "1", "-screen", "0", "1600x1000x24"]
    screen = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    stack.callback(screen.terminate)
    display = f":{screen.stdout.readline().strip()}"
    env = os.environ | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
    service = webdriver.WebKitGTKService(program("WebKitWebDriver"), env=env)
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service)


class Visitor:
    """A real mouse and keyboard. Positions in an explorer are data coordinates."""

    def __init__(self, driver):
        self.driver, self.run = driver, driver.execute_script

    def wait(self, condition):
        patient = WebDriverWait(self.driver, 120, 0.1, [JavascriptException])
        return patient.until(lambda _: condition())

    def find(self, selector, index=0):
        """An element, once it is in view and has stopped moving."""
        script = """const [selector, index, done] = arguments;
            const node = document.querySelectorAll(selector)[index];
            const place = () => JSON.stringify(node.getBoundingClientRect());
            node.scrollIntoView({block: "center", behavior: "instant"});
            const before = place();
            const isShown = () => node.getClientRects().length;
            setTimeout(() => done(place() === before && isShown() && node), 400);"""
        return self.wait(lambda: self.driver.execute_async_script(script, selector, index))

    def reads(self, selector, text):
        script = "return document.querySelector(arguments[0]).textContent"
        self.wait(lambda: text in self.run(script, selector))

    def command(self, name):
        self.run("window.jupyterapp.commands.execute(arguments[0])", name)

    def click(self, selector, index=0):
        self.act().move_to_element(self.find(selector, index)).click().perform()

    def act(self):
        return ActionChains(self.driver, duration=0)

    def drag(self, start, end, within):
        """By the plane's lines as they are on the screen."""
        script = """const [area] = arguments;
            const box = area.parentNode.firstChild.getBoundingClientRect();
            const pixels = [[box.left, box.right], [box.bottom, box.top]];
            return [JSON.parse(area.dataset.limits), pixels]"""
        limits, pixels = map(np.array, self.run(script, self.find(f"{within} .svm-area")))
        shares = ([start, end] - limits[:, 0]) / np.diff(limits).ravel()
        start, end = (pixels[:, 0] + shares * np.diff(pixels).ravel()).round().astype(int).tolist()
        actions = self.act()
        mouse = actions.w3c_actions.pointer_action
        mouse.move_to_location(*start).pointer_down().move_to_location(*end).pointer_up()
        actions.perform()


@pytest.fixture(scope="module", params=[firefox, webkit])
def visitor(request):
    with ExitStack() as stack:
        stack.enter_context(pytest.MonkeyPatch.context()).setenv("SE_OFFLINE", "true")
        driver = stack.enter_context(request.param(stack))
        driver.set_window_size(1500, 950)  # Larger than a slide, so that the deck is scaled.
        yield Visitor(driver)


@pytest.fixture(scope="module")
def small_site(tmp_path_factory):
    course, out = tmp_path_factory.mktemp("course"), tmp_path_factory.mktemp("site")
    shutil.copy(NOTEBOOKS / "03_hinge_loss.ipynb", course)
    assert main(["site", str(out), "--course", str(course)]) == 0
    return out


def test_an_explorer_a_quiz_and_the_deck(visitor):
    notebook = new_notebook(metadata=METADATA)
    for make, kind, source in CELLS:
        hidden = {"jupyter": {"source_hidden": True}}
        metadata = {"slideshow": {"slide_type": kind}} if kind else hidden
        notebook.cells.append(make(source, metadata=metadata))
    notebook.cells[0].metadata.tags = ["large-type"]
    X, y = make_toy("moons")

    with serve_lab(start="/lab/tree/visit.ipynb") as (address, folder):
        nbformat.write(notebook, folder / "visit.ipynb")
        visitor.driver.get(address)
        idle = f"{PANEL}.sessionContext.session.kernel.status === 'idle'"
        visitor.wait(lambda: visitor.run(f"return {idle} && !window['jupyterlab-splash']"))
        visitor.command("notebook:run-all-cells")

        visitor.click(".svm-option button", RIGHT)
        visitor.click(".svm-question > .widget-hbox:not(.svm-option) button", NUMBER)
        visitor.reads(".svm-quiz", "✓ Right.")
        visitor.wait(lambda: passed(folder) == [QUESTION.entry])

        visitor.click(".svm-control-C .widget-readout")
        visitor.act().send_keys("7", Keys.ENTER).perform()
        visitor.reads(".svm-status", "C=7,")
        visitor.reads(".svm-status", f"{len(SVC(C=7, gamma=1).fit(X, y).support_)} support")

        visitor.run(f"{PANEL}.content.activeCellIndex = 0")
        visitor.command("deck:start")
        plot = "document.querySelector('.jp-Deck .svm-area').getAttribute('height')"
        visitor.wait(lambda: float(visitor.run(f"return {plot}")) < 300)
        top = X[:, 1].argmax()
        visitor.drag((2.0, 1.2), (2.0, 1.2), ".jp-Deck")
        visitor.reads(".svm-status", "of 201 points")
        visitor.drag(X[top], (1.8, -1.2), ".jp-Deck")
        visitor.click(".svm-control-code input")
        code = visitor.wait(lambda: visitor.find(".svm-code textarea").get_property("value"))
        exec(code, shown := {})
        np.testing.assert_allclose(shown["X_shown"][[top, -1]], [(1.8, -1.2), (2, 1.2)], atol=0.03)

        visitor.click(".svm-control-gamma .noUi-handle")
        visitor.act().send_keys(Keys.ARROW_RIGHT).perform()
        visitor.reads(".jp-deck-mod-visible h2", "The end")
        visitor.driver.get("about:blank")


def test_the_site_and_the_playground(visitor, small_site):
    visitor.driver.get((small_site / "03_hinge_loss.html").as_uri())
    visitor.find(".explorer[data-recording]")
    visitor.find(".replay input[type=range]").send_keys(Keys.END)
    slack = SlackExplorer()
    slack.C = float(visitor.find(".replay output").text)
    assert slack.C > 1
    visitor.reads(".replay .svm-status", slack.status)
    visitor.wait(lambda: visitor.find("mjx-container").size["width"])
    visitor.click(".quiz [name=option]", RIGHT)
    visitor.click(".quiz button", NUMBER)
    visitor.reads(".quiz", "✓ Right.")

    visitor.driver.get((small_site / "playground.html").as_uri())
    count = len(SVC(gamma=1).fit(*make_toy("moons")).support_)
    visitor.reads("[role=status]", f"{count} support vectors of 200")
    visitor.drag((2.0, 1.2), (2.0, 1.2), "body")
    visitor.reads("[role=status]", "of 201")
