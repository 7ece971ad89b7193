"""Start JupyterLab with the course's settings, which apply to that one server only."""

import subprocess
import sys
from collections.abc import Sequence
from difflib import get_close_matches
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import quote

from course_utils.language import tr

WELCOME = "00_welcome.ipynb"
# docs/reference.md says what these do. The hub's configuration passes them too.
LAB_SETTINGS = [
    "--ServerApp.jpserver_extensions=course_utils.commands.server=True",
    f"--LabApp.extra_labextensions_path={Path(__file__).with_name('labextensions')}",
]


def launch(folder: Path, options: Sequence[str]) -> None:
    """Serve `folder` until JupyterLab stops. `options` are its own, and prevail."""
    _compile_ahead()
    from jupyterlab.labapp import LabApp

    settings = {"--ServerApp.root_dir": folder, "--LabApp.default_url": _first_page(folder)}
    given = {option.partition("=")[0] for option in options}
    ours = [f"{name}={value}" for name, value in settings.items() if name not in given]
    LabApp.launch_instance([*ours, *LAB_SETTINGS, *options])


def _compile_ahead() -> None:
    """The first import of a new installation is slow. Have it done while JupyterLab opens."""
    library = find_spec("sklearn")
    if not sys.dont_write_bytecode and library and not Path(library.cached or "").exists():
        imports = "import ipykernel.kernelapp, course_utils.explorers.kernel, matplotlib.pyplot"
        quiet = subprocess.DEVNULL
        subprocess.Popen([sys.executable, "-c", imports], stdout=quiet, stderr=quiet)


def _first_page(folder: Path) -> str:
    """The address of the welcome lesson, or of the first notebook in a course that has none."""
    names = sorted(path.name for path in folder.glob("[!.]*.ipynb"))
    if not names:
        return "/lab"
    return f"/lab/tree/{quote(WELCOME if WELCOME in names else names[0])}"


def split_options(words: Sequence[str], ours: Sequence[str]) -> tuple[list[str], list[str]]:
    """Our words, and JupyterLab's options with their values: the 80 of `--port 80` is no folder."""
    kept: list[str] = []
    options: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            kept += [word, *rest]
        elif word.partition("=")[0] in ours or not word.startswith("-"):
            kept.append(word)
        elif "=" in word or not _takes_value(word, ours):
            options.append(word)
        else:
            value = next(rest, "--")
            if value.startswith("--"):
                raise ValueError(tr("{word} needs a value: write {word}=VALUE", word=word))
            options.append(f"{word}={value}")
    return kept, options


def _takes_value(option: str, ours: Sequence[str]) -> bool:
    from jupyter_server import serverapp
    from jupyterlab.labapp import LabApp

    name = option.lstrip("-")
    flags = ["help-all", "version", *LabApp.flags, *serverapp.flags]
    aliases = [*LabApp.aliases, *serverapp.aliases]
    if name in flags:
        return False
    if name in aliases or "." in name:  # Such as --ServerApp.port.
        return True
    known = [*ours, *(f"--{other}" for other in flags + aliases)]
    sentences = [
        tr("unknown option {option}.", option=option),
        *(tr("Did you mean {name}?", name=name) for name in get_close_matches(option, known, 1)),
        tr("`jupyter lab --help` lists JupyterLab's."),
    ]
    raise ValueError(" ".join(sentences))
