"""The shipped JupyterHub configuration, on a real hub."""

import shutil
import sys

import pytest
import yaml
from hub_trial import CONFIG, Kernel, open_hub
from lab import Lab, new_page
from traitlets.config.loader import PyFileConfigLoader

from course_utils.cli import main


def test_the_shipped_login_is_real_and_on_loopback():
    config = PyFileConfigLoader(str(CONFIG)).load_config()
    assert config.JupyterHub.authenticator_class == "pam"
    assert "allow_all" not in config.Authenticator and config.PAMAuthenticator.allowed_groups
    assert config.JupyterHub.bind_url.startswith("http://127.0.0.1")


def test_kubernetes_starts_students_as_the_tested_hub_does():
    config = PyFileConfigLoader(str(CONFIG)).load_config()
    values = yaml.safe_load(CONFIG.with_name("kubernetes.yaml").read_text())
    assert values["singleuser"]["cmd"][1:] == config.Spawner.cmd[1:]
    assert values["singleuser"]["defaultUrl"] == config.Spawner.default_url
    assert values["hub"]["config"]["Spawner"]["http_timeout"] == config.Spawner.http_timeout


@pytest.mark.skipif(
    sys.platform == "win32" or not shutil.which("configurable-http-proxy"),
    reason="JupyterHub needs a Unix system and configurable-http-proxy",
)
def test_each_student_has_a_copy_that_no_restart_overwrites(browser, tmp_path):
    main(["new", str(tmp_path)])
    (tmp_path / "10_regression.ipynb").unlink()
    with open_hub(SVM_COURSE=str(tmp_path)) as hub, new_page(browser) as page:
        hub.enrol("first")
        folder = hub.homes / "first" / "my-svm-course"
        (folder / "00_welcome.ipynb").write_text("my work")
        (tmp_path / "week 2.csv").write_text("x,y")
        hub.switch("first", on=False)
        hub.switch("first", on=True)
        assert (folder / "00_welcome.ipynb").read_text() == "my work"
        assert (folder / "week 2.csv").exists() and not (folder / "10_regression.ipynb").exists()
        kernel = Kernel(hub, "first")
        kernel.open_explorer()
        kernel.slide(2)
        assert kernel.run("print(explorer.model.gamma)") == "2.0"
        kernel.close()
        hub.switch("first", on=False)
        (tmp_path / "week 3.ipynb").write_text("A damaged notebook must lock nobody out.")
        hub.switch("first", on=True)
        (tmp_path / "week 3.ipynb").unlink()

        page.goto(hub.url)
        page.fill("input[name=username]", "second")
        page.fill("input[name=password]", hub.secret)
        page.keyboard.press("Enter")
        page.wait_for_url("**/user/second/lab/**")
        lab = Lab(page, hub.homes / "second")
        lab.open("my-svm-course/00_welcome.ipynb")
        lab.run_all()
        assert page.evaluate("window.jupyterapp.isPluginActivated('svm-course:slides')")
        live = lab.explorer()
        live.slide("C", 1)
        assert "C=10000" in live.status
