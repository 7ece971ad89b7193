"""The Jupyter server extension that keeps explorers quick, and saves their pictures and homework.

`launch.LAB_SETTINGS` enables it.
"""

import os
import sysconfig
from pathlib import Path
from typing import Any

from jupyter_server.serverapp import ServerApp

from course_utils.checking.saved import put_back
from course_utils.language import languages, speaking
from course_utils.widgets.output import OURS, WIDGET
from course_utils.widgets.words import words_of

NOTES = Path(__file__).with_name("labextensions") / "svm-course" / "static" / "notes.js"


def keep_stills(model: dict[str, Any], **_: object) -> None:
    """Before a save, drop references to our widgets, which would reopen as "model not found".

    The student's own widgets, and notebooks that store their widgets' state, are left alone.
    """
    if model.get("type") != "notebook" or not model.get("content"):
        return
    if "widgets" in model["content"].get("metadata", {}):
        return
    for cell in model["content"].get("cells", []):
        for output in cell.get("outputs", []):
            if OURS in output.get("metadata", {}):
                output["data"].pop(WIDGET, None)


def keep_answers(model: dict[str, Any], path: str, contents_manager: Any, **_: object) -> None:
    """Before a save, give a homework its answers, even if every output has been cleared."""
    if model.get("type") == "notebook" and model.get("content"):
        put_back(model["content"], Path(contents_manager.root_dir, path.strip("/")).parent)


def notes_words() -> dict[str, dict[str, str]]:
    """What the window of speaker notes says, in every language: each notebook has its own."""
    words = {}
    for language in languages():
        with speaking(language):
            words[language] = words_of(NOTES.read_text(encoding="utf-8"))
    return words


def offer_the_command(server: ServerApp) -> None:
    """Let JupyterLab's terminals open among the lessons, and find `svm-course`."""
    if not (terminals := server.web_app.settings.get("terminal_manager")):
        return
    terminals.term_settings.setdefault("cwd", server.root_dir)
    programs = [sysconfig.get_path("scripts"), os.environ.get("PATH", os.defpath)]
    terminals.extra_env["PATH"] = os.pathsep.join(programs)
    if "shell_command" not in server.terminado_settings:
        # Without a terminal of its own, the server asks for a login shell, which resets the PATH.
        terminals.shell_command = [word for word in terminals.shell_command if word != "-l"]


async def _start_jupyter_server_extension(server: ServerApp) -> None:
    # Not while loading: a later extension, such as jupytext, may replace the contents manager.
    server.contents_manager.register_pre_save_hook(keep_stills)
    server.contents_manager.register_pre_save_hook(keep_answers)
    offer_the_command(server)


def _load_jupyter_server_extension(server: ServerApp) -> None:
    settings = server.web_app.settings
    settings.setdefault("page_config_data", {})["svmCourseWords"] = notes_words()
    usual: Any = settings["kernel_websocket_connection_class"]

    class PromptConnection(usual):
        """Sends each message at once.

        Otherwise TCP holds a picture back until the browser has acknowledged the "busy" message
        before it, which takes 40 ms (Nagle's algorithm meets delayed acknowledgements).
        """

        def connect(self) -> object:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    settings["kernel_websocket_connection_class"] = PromptConnection


def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]
