"""Drive the course in real JupyterLab with Playwright, for tests, benchmarks and screenshots."""

import json
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import nbformat
import numpy as np
from numpy.typing import ArrayLike, NDArray
from playwright.sync_api import Browser, Locator, Page, expect, sync_playwright

PATIENCE = 300_000  # Milliseconds: a limit for hangs, not a measure of speed.
BROWSERS = ("chromium", "chromium-browser", "google-chrome", "chrome", "msedge")
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
    "--disable-quic",
    "--disable-gpu",
]
LAB_OPTIONS = [
    "--LabApp.expose_app_in_browser=True",
    "--JupyterNotebookApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
LAB_SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}
PANEL = "window.jupyterapp.shell.currentWidget"


def find_browser() -> str | None:
    """The browser named by SVM_COURSE_BROWSER, or a Chromium on the PATH."""
    names = [os.environ["SVM_COURSE_BROWSER"]] if "SVM_COURSE_BROWSER" in os.environ else BROWSERS
    return next(filter(None, map(shutil.which, names)), None)


@contextmanager
def open_browser() -> Iterator[Browser]:
    """A headless browser that reaches loopback only."""
    if not (path := find_browser()):
        raise SystemExit("No Chromium found: install it, or set SVM_COURSE_BROWSER to its path.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=CHROMIUM_FLAGS)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def write_settings(folder: Path) -> None:
    """Fill a folder of JupyterLab user settings for unattended use."""
    for name, settings in LAB_SETTINGS.items():
        file = folder / "@jupyterlab" / f"{name}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(settings))


@contextmanager
def serve(command: list[str], url: str, folder: Path, env: dict[str, str]) -> Iterator[int]:
    """Run a server until the block ends. Yields its process id once `url` answers."""
    log = folder / "server.log"
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with log.open("w") as output:
        server = subprocess.Popen(
            command, cwd=folder, env=os.environ | env, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + PATIENCE / 1000
        while True:
            try:
                direct.open(url, timeout=5).close()
                break
            except OSError:
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{log.read_text()}") from None
                time.sleep(0.2)
        yield server.pid
    finally:
        server.terminate()
        try:
            server.wait(60)
        except subprocess.TimeoutExpired:  # Seen with conda's Python 3.14.
            server.kill()


@contextmanager
def serve_lab(
    *,
    python: str = sys.executable,
    start: str = "/lab",
    first_start: bool = False,
    language: str = "en",
) -> Iterator[tuple[str, Path]]:
    """Start `svm-course` on a scratch folder. Yields the whole address of `start`, and the folder.

    With `first_start`, JupyterLab has no user settings, as on a new computer.
    """
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        home, port, token = Path(scratch), free_port(), secrets.token_hex(16)
        if not first_start:
            write_settings(home / "settings")
        env = {
            "JUPYTER_TOKEN": token,
            "JUPYTER_CONFIG_DIR": str(home / "config"),
            "JUPYTER_DATA_DIR": str(home / "data"),
            "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
            "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
        }
        command = [python, "-m", "course_utils.cli", "work", "--no-browser", "--allow-root"]
        command += ["--lang", language, "--port", str(port), *LAB_OPTIONS]
        url = f"http://127.0.0.1:{port}"
        with serve(command, f"{url}/api", home, env):
            yield f"{url}{start}?token={token}", home / "work"


@contextmanager
def open_lab(browser: Browser | None = None, **options: Any) -> Iterator["Lab"]:
    """What `serve_lab` starts, open in a browser."""
    with (
        serve_lab(**options) as (address, folder),
        nullcontext(browser) if browser else open_browser() as chromium,
        new_page(chromium) as page,
    ):
        page.goto(address)
        yield Lab(page, folder)


def new_page(browser: Browser) -> Page:
    """A page the size of a projector, with cookies of its own."""
    page = browser.new_page(viewport={"width": 1280, "height": 720})
    page.set_default_timeout(90_000)
    expect.set_options(timeout=60_000)
    return page


class Lab:
    """A JupyterLab page, and the folder that it serves."""

    def __init__(self, page: Page, folder: Path) -> None:
        self.page, self.folder = page, folder
        self.errors: list[str] = []  # Uncaught JavaScript errors.
        page.on("pageerror", lambda error: self.errors.append(error.stack or error.message))
        page.wait_for_function("window.jupyterapp")
        page.evaluate("window.jupyterapp.restored.then(() => {})")
        page.locator("#jupyterlab-splash").wait_for(state="detached")
        page.evaluate("window.jupyterapp.shell.collapseLeft()")

    def command(self, name: str, **arguments: object) -> None:
        """Run one of JupyterLab's commands to its end."""
        script = "([name, args]) => window.jupyterapp.commands.execute(name, args).then(() => {})"
        self.page.evaluate(script, [name, arguments])

    def close(self) -> None:
        """Close every document without saving, and stop every kernel."""
        self.page.evaluate("""async () => {
            const app = window.jupyterapp;
            for (const widget of [...app.shell.widgets("main")]) {
                await widget.sessionContext?.ready;
                if (widget.context) widget.dispose();
            }
            await app.serviceManager.sessions.shutdownAll();
        }""")

    def open(self, name: str) -> None:
        """Open a notebook, alone, on a new kernel."""
        self.close()
        self.command("docmanager:open", path=name)
        self.page.wait_for_function(
            f"name => {PANEL}?.context?.path === name && {PANEL}.isRevealed"
            f" && {PANEL}.sessionContext.session?.kernel?.status === 'idle'",
            arg=name,
        )

    def run_all(self) -> None:
        """Run the open notebook, and fail if it shows an error or a warning."""
        self.command("notebook:run-all-cells")
        self.page.wait_for_function("!document.body.textContent.includes('Loading widget...')")
        faults = self.page.locator("[data-mime-type='application/vnd.jupyter.stderr']")
        if faults.count():
            raise RuntimeError("\n".join(faults.all_inner_texts()))

    def run(self, *cells: str) -> None:
        """Make a notebook of these code cells, and run it."""
        name = f"scratch-{secrets.token_hex(4)}.ipynb"
        notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c) for c in cells])
        notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3"}
        nbformat.write(notebook, self.folder / name)
        self.open(name)
        self.run_all()

    def explore(self, code: str) -> "LiveExplorer":
        """Run code that ends in an explorer, and take hold of that explorer."""
        self.run(code)
        return self.explorer()

    def explorer(self, index: int = 0) -> "LiveExplorer":
        """One of the visible explorers."""
        return LiveExplorer(self.page.locator(".svm-explorer:visible").nth(index))

    def evaluate(self, expression: str) -> object:
        """The value in the kernel of a Python expression that JSON can hold."""
        code = f"print(__import__('json').dumps({expression}))"
        script = f"""async code => {{
            let text = "";
            const kernel = {PANEL}.sessionContext.session.kernel;
            const future = kernel.requestExecute({{code, store_history: false}});
            future.onIOPub = ({{content}}) => text += content.text ?? content.evalue ?? "";
            await future.done;
            return text;
        }}"""
        return json.loads(self.page.evaluate(script, code))


class LiveExplorer:
    """An explorer on the page. Positions are data coordinates; actions await their picture."""

    def __init__(self, root: Locator) -> None:
        self.root, self.page = root, root.page
        self.text = root.locator(".svm-picture .svm-status").first
        self.area = root.locator(".svm-picture .svm-area").first
        self.text.wait_for(state="attached")
        root.scroll_into_view_if_needed()

    @property
    def status(self) -> str:
        return self.text.inner_text()

    @property
    def message(self) -> str:
        return self.root.locator(".svm-picture .svm-message").first.text_content() or ""

    def act(self, action: Callable[[], object]) -> None:
        """Do something that leads to a new picture, and wait until the pictures stop coming."""
        before = self.text.get_attribute("data-frames") or ""
        action()
        expect(self.text).not_to_have_attribute("data-frames", before)
        settled = f"""async () => {{
            const kernel = {PANEL}.sessionContext.session.kernel;
            const count = () => [...document.querySelectorAll(".svm-status")]
                .map(status => status.dataset.frames).join();
            for (let seen; seen !== count(); ) {{
                seen = count();
                await kernel.requestExecute({{code: "", silent: true}}).done;
                await new Promise(resolve => setTimeout(resolve, 100));
            }}
        }}"""
        self.page.evaluate(settled)

    def control(self, label: str) -> Locator:
        """The row of the control with this label."""
        name = self.page.locator("label", has_text=re.compile(f"^{re.escape(label)}$"))
        return self.root.locator(".widget-inline-hbox").filter(has=name)

    def slide(self, label: str, fraction: float) -> None:
        """Drag a slider to a fraction of its length."""
        row = self.control(label)
        track = row.locator(".noUi-base").bounding_box()
        assert track

        def drag() -> None:
            row.locator(".noUi-handle").hover()
            self.page.mouse.down()
            self.page.mouse.move(track["x"] + fraction * track["width"], track["y"], steps=3)
            self.page.mouse.up()

        self.act(drag)

    def choose(self, label: str, option: str) -> None:
        """Pick an option from a menu."""
        self.act(lambda: self.control(label).locator("select").select_option(label=option))

    def push(self, label: str) -> None:
        """Push a button."""
        self.act(self.root.get_by_role("button", name=label, exact=True).click)

    def click(self, x: float, y: float) -> None:
        self.act(lambda: self.page.mouse.click(*self.on_screen((x, y))))

    def double_click(self, x: float, y: float) -> None:
        self.act(lambda: self.page.mouse.dblclick(*self.on_screen((x, y))))

    def drag(self, start: ArrayLike, end: ArrayLike) -> None:
        def drag() -> None:
            self.page.mouse.move(*self.on_screen(start))
            self.page.mouse.down()
            self.page.mouse.move(*self.on_screen(end), steps=5)
            self.page.mouse.up()

        self.act(drag)

    def _limits(self) -> NDArray[np.float64]:
        """The lower-left and upper-right corners."""
        text = self.area.get_attribute("data-limits")
        return np.transpose(json.loads(text or ""))

    def on_screen(self, point: ArrayLike) -> tuple[float, float]:
        low, high = self._limits()
        u, v = (np.asarray(point) - low) / (high - low)
        script = """(area, [u, v]) => {
            const box = area.parentNode.querySelector("rect").getBoundingClientRect();
            return [box.left + u * box.width, box.bottom - v * box.height];
        }"""
        x, y = self.area.evaluate(script, [u, v])
        return x, y

    def drawn(self, gid: str) -> NDArray[np.float64]:
        """The vertices, or the markers' centres, of the layers with this gid, as (n, 2)."""
        area = self.area
        size = [float(area.get_attribute(side) or "") for side in ("width", "height")]
        paths = area.locator(f"path[data-gid='{gid}']")
        text = paths.evaluate_all("paths => paths.map(p => p.getAttribute('d')).join('')")
        pixels = np.array(re.findall(r"[ML]([-\d.e]+),([-\d.e]+)", text), float).reshape(-1, 2)
        low, high = self._limits()
        u, v = (pixels / size).T
        return low + np.c_[u, 1 - v] * (high - low)
