"""What the subcommands share: their parser, their usual arguments and their error."""

from argparse import ArgumentParser, ArgumentTypeError, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from inspect import getdoc
from pathlib import Path

from course_utils.language import languages, later, tr
from course_utils.stored import FileError, LaterFormat

DEFAULT_FOLDER = "my-svm-course"


class CommandError(Exception):
    """The command cannot go on. The message says why, and what to do."""


@contextmanager
def explaining() -> Iterator[None]:
    """Turn each fault of a file, or of the disk, into a `CommandError`."""
    try:
        yield
    except (FileError, LaterFormat) as error:
        raise CommandError(str(error)) from error
    except OSError as error:
        if not error.filename:
            raise
        message = later(
            "cannot use {file}: {reason}. Name another place, or check that you may read and write "
            "there and that the disk is not full. Then run the command again."
        )
        raise CommandError(tr(message, file=error.filename, reason=error.strerror)) from error


def parser_for(name: str, command: Callable[..., None]) -> ArgumentParser:
    """The parser of `svm-course NAME`, described by the docstring of its function."""
    parser = ArgumentParser(
        prog=f"svm-course {name}".strip(),
        description=tr(str(getdoc(command))),
        formatter_class=RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument(
        "--lang",
        choices=languages(),
        help=tr("default: that of the folder or the course, or else en"),
    )
    return parser


def path(name: str) -> Path:
    return Path(name).expanduser().resolve()


def add_folder(parser: ArgumentParser) -> None:
    """Add `folder`: where a student works."""
    parser.add_argument(
        "folder",
        nargs="?",
        type=path,
        default=DEFAULT_FOLDER,
        metavar="FOLDER",
        help=tr("default: %(default)s"),
    )


def add_current_folder(parser: ArgumentParser, current: Path | None) -> None:
    """Add `folder`, which by default is the `current` one, that the terminal is in, if any."""
    add_folder(parser)
    parser.set_defaults(folder=current or DEFAULT_FOLDER)


def add_course(parser: ArgumentParser) -> None:
    """Add `course`: an instructor's edition of the course, or None."""
    parser.add_argument(
        "--course",
        type=_course,
        metavar="COURSE",
        help=tr("an instructor's folder of lessons, to use in place of the installed ones"),
    )


def _course(name: str) -> Path:
    if not any(path(name).glob("*.ipynb")):
        raise ArgumentTypeError(
            tr("no notebook in {folder}: name the folder that holds them.", folder=path(name))
        )
    return path(name)
