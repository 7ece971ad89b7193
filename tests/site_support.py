"""Follow a site's links, and take hold of its explorers. Judge a page's accessibility."""

import os
from pathlib import Path
from urllib.parse import unquote, urldefrag

import pytest
from bs4 import BeautifulSoup
from lab import LiveExplorer

AXE = """(within) => axe.run(
  { include: [[within]], exclude: [["mjx-container"]] },
  { runOnly: ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa"], iframes: false, preload: false,
    resultTypes: ["violations"] },
).then(({ violations }) => violations.map(({ id, nodes }) => [id, nodes.length, nodes[0].html]))"""


def violations(page, within="html"):
    """The faults that axe-core finds against WCAG 2.1 AA."""
    if not (axe := os.environ.get("SVM_COURSE_AXE")):
        pytest.skip("run `npm install axe-core`, and set SVM_COURSE_AXE to its axe.min.js")
    page.evaluate(Path(axe).read_text(encoding="utf-8"))
    return page.evaluate(AXE, within)


def dead_links(out):
    paths = (path for path in out.rglob("*.html") if path.stem != "playground")
    pages = {path: BeautifulSoup(path.read_bytes(), "html.parser") for path in paths}
    dead, count = [], 0
    for path, page in pages.items():
        for element in page.find_all(["a", "img", "script", "link"]):
            address, place = urldefrag(element.get("href") or element.get("src") or "")
            if ":" not in address:
                count += 1
                target = (path.parent / unquote(address)).resolve() if address else path
                if not target.is_file() or (place and not pages[target].find(id=unquote(place))):
                    dead.append((path.name, address, place))
    assert count > len(pages)
    return dead


class Replay(LiveExplorer):
    """The page's recorded explorer number `index`. It answers within the event."""

    def __init__(self, page, index=0):
        place = page.locator(".explorer[data-recording]").nth(index)
        place.scroll_into_view_if_needed()
        super().__init__(place.locator(".replay"))

    def act(self, action):
        action()

    def set(self, label, shown):
        """Move a slider by its keys, until it shows a value."""
        slider = self.root.get_by_role("slider", name=label, exact=True)
        slider.press("Home")
        while (before := slider.get_attribute("aria-valuetext")) != shown:
            slider.press("ArrowRight")
            assert slider.get_attribute("aria-valuetext") != before, f"{label} lacks {shown}"

    def choose(self, label, option):
        self.root.get_by_role("combobox", name=label).select_option(label=option)
