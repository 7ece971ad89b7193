"""Run notebooks, since a translation stores no figure and no result."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat import NotebookNode

from course_utils.commands.arguments import CommandError
from course_utils.commands.contents import course_files, read_file
from course_utils.commands.notebooks import read_notebook
from course_utils.language import ENGLISH, current_language, tr
from course_utils.progress import progress


def run_notebook(notebook: NotebookNode, folder: Path, *kernel_options: str) -> None:
    """Run every cell in `folder`. Of a widget, only what a reader without a kernel sees is kept."""
    from nbclient import NotebookClient

    from course_utils.widgets.output import WIDGET

    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=900,
        record_timing=False,
        store_widget_state=False,
        coalesce_streams=True,
        extra_arguments=["--log-level=ERROR", *kernel_options],
    )
    client.execute(cwd=str(folder))
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.get("data", {}).pop(WIDGET, None)


@contextmanager
def with_results(course: Path, *patterns: str) -> Iterator[Path]:
    """The course in the current language: if need be, a copy whose translations have been run."""
    if current_language() == ENGLISH:
        yield course
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        copy, built = Path(scratch).resolve(), []
        for name in course_files(course, *patterns):
            content = read_file(course, name)
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            (copy / name).write_bytes(content)
            if name.endswith(".ipynb") and content != (course / name).read_bytes():
                built.append(name)
        for name in progress(built, tr("Running the notebooks")) if built else ():
            _store_results(copy / name, course / name)
        yield copy


def _store_results(path: Path, original: Path) -> None:
    from nbclient.exceptions import CellExecutionError

    notebook = read_notebook(path)
    try:
        run_notebook(notebook, path.parent)
    except CellExecutionError as error:
        fault = f"{error.ename}: {error.evalue}"
        raise CommandError(
            tr(
                "{file} fails once translated. Mend it or remove it. {fault}",
                file=original,
                fault=fault,
            )
        ) from error
    nbformat.write(notebook, path)
