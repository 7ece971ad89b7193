"""Run a lesson in real JupyterLab, and photograph it as pages and as slides.

Slides that do not fit are listed, and make the exit status 1.
"""

import argparse
import io
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from lab import PANEL, Lab, open_lab
from PIL import Image, ImageOps
from playwright.sync_api import ViewportSize
from refresh import find_lesson, label

from course_utils.language import languages

SHOWN_CELLS = f"""() => {PANEL}.content.widgets
    .map((cell, index) => ({{index, cell, box: cell.node.getBoundingClientRect()}}))
    .filter(({{cell, box}}) => box.height > 0 && cell.hasClass("jp-deck-mod-visible"))"""


def pages(lab: Lab) -> Iterator[bytes]:
    """The notebook from top to bottom, in tall pages."""
    lab.page.set_viewport_size({"width": 1100, "height": 1900})
    scroller = lab.page.locator(".jp-Notebook .jp-WindowedPanel-outer").last
    top = 0
    while top < scroller.evaluate("node => node.firstElementChild.offsetHeight"):
        scroller.evaluate("(node, top) => node.scrollTop = top", top)
        lab.page.wait_for_timeout(300)
        yield scroller.screenshot()
        top += 1700


def start_deck(lab: Lab) -> None:
    """Present the open notebook from its first slide."""
    lab.page.evaluate(f"{PANEL}.content.activeCellIndex = 0")
    lab.command("deck:start")
    lab.page.locator(".jp-deck-mod-visible").first.wait_for()


def slides(lab: Lab) -> Iterator[tuple[str, int]]:
    """Step through the deck. Yields each slide's first line, and its overflow in pixels."""
    start_deck(lab)
    kinds = lab.page.evaluate(
        f"{PANEL}.content.widgets.map(cell => cell.model.getMetadata('slideshow')?.slide_type)"
    )
    steps = [k for k, kind in enumerate(kinds) if kind in ("slide", "subslide", "fragment")]
    for index, following in zip(steps, [*steps[1:], 0], strict=True):
        if kinds[following] == "fragment":
            continue  # Go straight to the whole slide.
        lab.page.evaluate(f"{PANEL}.content.activeCellIndex = {index}")
        lab.page.wait_for_function(f"({SHOWN_CELLS})().some(cell => cell.index === {index})")
        lab.page.wait_for_timeout(200)
        yield lab.page.evaluate(f"""() => {{
            const cells = ({SHOWN_CELLS})();
            const [top, bottom] = [cells[0].box.top, cells.at(-1).box.bottom];
            const wide = cells.flatMap(({{cell}}) => [...cell.node.querySelectorAll(
                ".cm-scroller, .jp-OutputArea-output, .jp-RenderedMarkdown, mjx-container")])
                .map(node => node.scrollWidth - node.clientWidth - 4);
            const title = cells[0].cell.model.sharedModel.getSource().split("\\n")[0];
            const tall = Math.max(-top, Math.max(bottom, bottom - top) - window.innerHeight);
            return [title, Math.round(Math.max(0, tall, ...wide))];
        }}""")
    lab.command("deck:stop")


def save_sheets(shots: list[bytes], prefix: Path) -> None:
    """Nine slides to a sheet, each within 640 × 360."""
    for first in range(0, len(shots), 9):
        sheet = Image.new("RGB", (3 * 644, 3 * 364), "grey")
        for k, shot in enumerate(shots[first : first + 9]):
            small = ImageOps.contain(Image.open(io.BytesIO(shot)), (640, 360))
            sheet.paste(small, (k % 3 * 644, k // 3 * 364))
        sheet.save(f"{prefix}_sheet{first // 9 + 1}.png")


def screen_size(text: str) -> ViewportSize:
    if not (match := re.fullmatch(r"([1-9]\d{2,3})[x×]([1-9]\d{2,3})", text)):
        raise argparse.ArgumentTypeError(f"{text!r} is no size in pixels, such as 1920x1080")
    return {"width": int(match[1]), "height": int(match[2])}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lessons", nargs="+", help="lesson numbers")
    parser.add_argument("--out", type=Path, default=Path("screenshots"))
    parser.add_argument("--only", choices=["pages", "slides"])
    parser.add_argument(
        "--size", type=screen_size, default="1280x720", help="of the slides (default: 1280x720)"
    )
    parser.add_argument("--dark", action="store_true", help="use JupyterLab's dark theme")
    parser.add_argument("--lang", choices=languages(), default="en")
    options = parser.parse_args()
    options.out.mkdir(parents=True, exist_ok=True)
    overflows = 0
    with open_lab(language=options.lang) as lab:
        if options.dark:
            lab.command("apputils:change-theme", theme="JupyterLab Dark")
        for path in map(find_lesson, options.lessons):
            prefix = options.out / label(path)
            for old in options.out.glob(f"{prefix.name}_*.png"):
                old.unlink()
            lab.open(path.name)
            lab.run_all()
            if options.only != "slides":
                for k, shot in enumerate(pages(lab), 1):
                    Path(f"{prefix}_page{k:02}.png").write_bytes(shot)
            if options.only != "pages":
                lab.page.set_viewport_size(options.size)
                shots = []
                for k, (title, excess) in enumerate(slides(lab), 1):
                    shots.append(lab.page.screenshot(path=f"{prefix}_slide{k:02}.png"))
                    if excess:
                        print(f"{path.name}: slide {k} overflows by {excess} px: {title}")
                        overflows += 1
                save_sheets(shots, prefix)
            print(f"{path.name}: see {prefix}_*.png", flush=True)
    return 1 if overflows else 0


if __name__ == "__main__":
    sys.exit(main())
