"""The JupyterLab that `svm-course` starts."""

import urllib.error
import urllib.request

import nbformat
import pytest
from jupyter_server.extension.config import ExtensionConfigManager
from jupyterlab.labapp import LabApp
from lab import open_lab
from playwright.sync_api import expect

from course_utils.commands.launch import launch
from course_utils.widgets.output import WIDGET


def test_the_server_wants_its_token(lab):
    address = lab.page.url.split("/lab")[0]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with pytest.raises(urllib.error.HTTPError, match="403"):
        direct.open(f"{address}/api/contents")


def test_a_terminal_finds_the_command_and_acts_on_this_folder(lab):
    """This server has no terminal of its own, and the command need not be on its PATH."""
    lab.command("terminal:create-new")
    lab.page.locator(".xterm").click()
    lab.page.keyboard.type("svm-course progress > said.part; mv said.part said\n")
    for _ in range(300):
        if not (lab.folder / "said").exists():
            lab.page.wait_for_timeout(200)
    said = (lab.folder / "said").read_text()
    (lab.folder / "said").unlink()
    lab.page.keyboard.type("exit\n")
    expect(lab.page.locator(".xterm")).to_have_count(0)
    assert str(lab.folder) in said and "Next: " in said


def test_it_opens_on_the_welcome_lesson_and_its_picture(browser):
    with open_lab(browser, start="/") as lab:
        expect(lab.page.locator("h1", has_text="Welcome").last).to_be_visible()
        expect(lab.page.locator(".jp-RenderedImage img").first).to_be_attached()


@pytest.mark.parametrize(
    ("names", "address"),
    [
        (["00_about.ipynb", "00_welcome.ipynb"], "/lab/tree/00_welcome.ipynb"),
        (
            ["lecture.ipynb", "02 #é.ipynb", "01.R", ".draft.ipynb"],
            "/lab/tree/02%20%23%C3%A9.ipynb",
        ),
        ([], "/lab"),
    ],
)
def test_without_the_welcome_lesson_it_opens_the_first(tmp_path, monkeypatch, names, address):
    given = []
    monkeypatch.setattr(LabApp, "launch_instance", given.extend)
    for name in names:
        (tmp_path / name).touch()
    launch(tmp_path, [])
    assert f"--LabApp.default_url={address}" in given


def test_a_saved_lesson_reopens_on_its_picture(lab):
    lab.run("from course_utils import KernelExplorer\nKernelExplorer()")
    lab.explorer()
    lab.command("docmanager:save")
    saved = max(lab.folder.glob("scratch-*.ipynb"), key=lambda path: path.stat().st_mtime)
    lab.open(saved.name)
    expect(lab.page.locator(".jp-RenderedImage img")).to_be_visible()
    assert "model not found" not in lab.page.content()


def test_saving_leaves_the_students_own_widget(lab):
    lab.run("import course_utils as c, ipywidgets\nc.KernelExplorer()", "ipywidgets.IntSlider()")
    lab.command("docmanager:save")
    saved = max(lab.folder.glob("scratch-*.ipynb"), key=lambda path: path.stat().st_mtime)
    ours, theirs = (cell.outputs[0].data for cell in nbformat.read(saved, as_version=4).cells)
    assert set(ours) == {"image/png", "text/plain"} and set(theirs) == {WIDGET, "text/plain"}


def test_the_settings_reach_this_server_and_no_other(lab):
    def has(plugin):
        return lab.page.evaluate("id => window.jupyterapp.isPluginActivated(id)", plugin)

    assert has("svm-course:slides") and not has("@jupyterlab/application-extension:faviconbusy")
    assert not has("@jupyterlab/apputils-extension:announcements")
    assert not [
        name for name in ExtensionConfigManager().get_jpserver_extensions() if "course" in name
    ]
