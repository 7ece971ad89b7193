"""Time the explorers and the playground from slider to pixels, beside the `interact` recipe.

docs/performance.md describes the method. Run it on an otherwise idle machine.
"""

import argparse
import io
import json
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import benchmark_playground
import nbformat
import numpy as np
from lab import PANEL, Lab, LiveExplorer, open_lab
from playwright.sync_api import Locator
from refresh import NOTEBOOKS, label

Figures = Iterator[tuple[str, float]]
SIZES = (200, 2000)
WARM_UP = 4
SETUP = f"import sys; sys.path.append({str(Path(__file__).parent)!r}); import benchmark_cells as b"
USUAL_PARTS = ("kernel", "drag", "playground", "plot")
PARTS = (*USUAL_PARTS, "kernels", "explorers", "lessons", "start", "tables", "retrieval")

# Works a control, and returns the milliseconds until the new picture has been painted.
TIME_ONE_MOVE = f"""async (control, forward) => {{
    const output = control.closest(".jp-OutputArea-child");
    output.scrollIntoView({{block: "center"}});
    await {PANEL}.sessionContext.session.kernel.requestExecute({{code: "", silent: true}}).done;
    await new Promise(resolve => setTimeout(resolve, 80 + 20 * Math.random()));
    const picture = () => output.querySelector(".svm-picture [data-frames], .floor")?.dataset.frames
        ?? output.querySelector("img")?.src;
    const before = picture();
    const changed = new Promise((resolve, reject) => {{
        setTimeout(() => reject(new Error("no new picture")), 60000);
        const observer = new MutationObserver(() => {{
            if (picture() && picture() !== before) resolve(observer.disconnect());
        }});
        observer.observe(output, {{subtree: true, childList: true, attributes: true}});
    }});
    const start = performance.now();
    if (control.matches("select")) {{
        control.selectedIndex = (control.selectedIndex + 1) % control.length;
        control.dispatchEvent(new Event("change", {{bubbles: true}}));
    }} else if (control.matches("button")) {{
        control.click();
    }} else {{
        const [now, low, high] = ["now", "min", "max"].map(
            end => +control.getAttribute("aria-value" + end));
        const key = (forward && now < high) || now === low ? "ArrowRight" : "ArrowLeft";
        control.dispatchEvent(new KeyboardEvent("keydown", {{key}}));
    }}
    await changed;
    await Promise.all([...output.querySelectorAll("img[src]")].map(image => image.decode()));
    await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    return performance.now() - start;
}}"""

# Circles the held pointer at the screen's rate. Returns the painted frames that were new, a second.
TIME_A_DRAG = """async (root, [x, y]) => {
    const [plane, status] = [".svm-plane", ".svm-status"].map(name => root.querySelector(name));
    const start = performance.now();
    let [painted, last] = [0, status.dataset.frames];
    for (let t = 0; t < 4000; t = performance.now() - start) {
        const at = {clientX: x + 60 * Math.sin(t / 300), clientY: y + 60 - 60 * Math.cos(t / 300)};
        plane.dispatchEvent(new PointerEvent("pointermove", at));
        await new Promise(requestAnimationFrame);
        painted += status.dataset.frames !== last;
        last = status.dataset.frames;
    }
    return painted / (performance.now() - start) * 1000;
}"""


def time_moves(controls: dict[str, Locator], moves: int) -> dict[str, list[float]]:
    """Work the controls in turn: five stops up, five down, and so on."""
    times: dict[str, list[float]] = {name: [] for name in controls}
    for move in range(WARM_UP + moves):
        for name, control in controls.items():
            script = benchmark_playground.TIME_ONE_MOVE if name == "playground" else TIME_ONE_MOVE
            times[name].append(control.evaluate(script, move % 10 < 5))
    return {name: values[WARM_UP:] for name, values in times.items()}


def race(lab: Lab, designs: list[str], n: int, kernel: str, moves: int) -> dict[str, list[float]]:
    """Time the same moves of γ (of C, for the linear kernel) in each design, interleaved."""
    lab.run(SETUP, *(f"b.{design}({n}, {kernel!r})" for design in designs))
    outputs = lab.page.locator(".jp-Cell-outputArea:has(.noUi-handle)")
    return time_moves(
        {
            design: outputs.nth(k).locator(".noUi-handle").nth(0 if kernel == "linear" else 1)
            for k, design in enumerate(designs)
        },
        moves,
    )


def kernel_explorer(lab: Lab, moves: int) -> Figures:
    for n in SIZES:
        times = race(lab, ["explorer", "recipe", "floor"], n, "rbf", moves)
        for design, values in times.items():
            yield f"{design}_{n}_ms", np.median(values)
            yield f"{design}_{n}_p95_ms", np.percentile(values, 95)
        yield f"speedup_{n}", np.median(times["recipe"]) / np.median(times["explorer"])
        yield f"floor_speedup_{n}", np.median(times["recipe"]) / np.median(times["floor"])


def time_a_drag(live: LiveExplorer) -> float:
    """New pictures a second, while the highest point is dragged in circles."""
    points = live.drawn("points")
    position = live.on_screen(points[points[:, 1].argmax()])
    live.page.mouse.move(*position)
    live.page.mouse.down()
    rate = live.root.evaluate(TIME_A_DRAG, position)
    live.page.mouse.up()
    return rate


def dragging(lab: Lab, moves: int) -> Figures:
    for n in SIZES:
        yield f"drag_{n}_fps", time_a_drag(lab.explore(f"{SETUP}\nb.explorer({n})"))


def playground(lab: Lab, moves: int) -> Figures:
    """The playground, in a page of its own, takes turns with the recipe in JupyterLab."""
    browser = lab.page.context.browser
    assert browser
    for n in SIZES:
        lab.run(SETUP, f"b.recipe({n})")
        recipe = lab.page.locator(".jp-Cell-outputArea .noUi-handle").nth(1)
        with benchmark_playground.open_playground(browser, f"n={n}") as live:
            times = time_moves({"playground": live.page.locator("#gamma"), "recipe": recipe}, moves)
            ours, theirs = np.median(times["playground"]), np.median(times["recipe"])
            yield f"playground_{n}_ms", ours
            yield f"playground_{n}_p95_ms", np.percentile(times["playground"], 95)
            yield f"playground_recipe_{n}_ms", theirs
            yield f"playground_speedup_{n}", theirs / ours
        with benchmark_playground.open_playground(browser, f"n={n}") as live:
            yield f"playground_drag_{n}_fps", time_a_drag(live)


def other_kernels(lab: Lab, moves: int) -> Figures:
    for kernel in ("linear", "poly", "sigmoid"):
        for n in SIZES:
            for design, values in race(lab, ["explorer", "recipe"], n, kernel, moves // 4).items():
                yield f"{kernel}_{design}_{n}_ms", np.median(values)


def lesson_explorers(lab: Lab, moves: int) -> Figures:
    """Every explorer in its own lesson: each visible slider and menu, or else its first button."""
    reference = 0.0  # The time of the first, which is the kernel explorer.
    for path in sorted(NOTEBOOKS.glob("[0-9]*.ipynb")):
        lab.open(path.name)
        cells = nbformat.read(path, as_version=4).cells
        last = max(k for k, c in enumerate(cells) if "outputs" in c and "Explorer(" in c.source)
        lab.page.evaluate(f"{PANEL}.content.activeCellIndex = {last + 1}")
        lab.command("notebook:run-all-above")
        lab.page.locator(".jp-Cell").nth(last).locator(".svm-explorer").wait_for(state="attached")
        for k, root in enumerate(lab.page.locator(".svm-explorer").all(), 1):
            LiveExplorer(root)
            found = root.locator(".noUi-handle:visible").all()
            found = found or [root.locator("select:visible, button:visible").first]
            medians = [np.median(time_moves({"": c}, moves // 4)[""]) for c in found]
            name, reference = f"lesson_{label(path)}_explorer_{k}", reference or max(medians)
            yield f"{name}_ms", max(medians)
            yield f"{name}_ratio", max(medians) / reference


def static_plots(moves: int) -> Figures:
    """`plot_decision_boundary` and scikit-learn's display, each rendered to a PNG."""
    import matplotlib.pyplot as plt
    from benchmark_cells import display_recipe
    from sklearn.svm import SVC

    from course_utils import plot_decision_boundary
    from course_utils.datasets.toys import make_toy

    plt.switch_backend("Agg")
    ways: dict[str, Callable[..., object]] = {
        "ours": plot_decision_boundary,
        "sklearn": display_recipe,
    }
    for n in SIZES:
        X, y = make_toy("moons", n)
        model = SVC(gamma=1).fit(X, y)
        times: dict[str, list[float]] = {name: [] for name in ways}
        for _ in range(moves // 4):
            for name, draw in ways.items():
                start = time.perf_counter()
                draw(model, X, y)
                plt.savefig(io.BytesIO(), format="png")
                times[name].append(1000 * (time.perf_counter() - start))
                plt.close("all")
        for name, values in times.items():
            yield f"plot_{name}_{n}_ms", np.median(values)
        yield f"static_speedup_{n}", np.median(times["sklearn"]) / np.median(times["ours"])


def measure(parts: list[str], moves: int, before: str | None) -> Figures:
    in_browser = {
        "kernel": kernel_explorer,
        "drag": dragging,
        "playground": playground,
        "kernels": other_kernels,
        "explorers": lesson_explorers,
    }
    if chosen := [part for name, part in in_browser.items() if name in parts]:
        with open_lab() as lab:
            for part in chosen:
                yield from part(lab, moves)
    if "plot" in parts:
        yield from static_plots(moves)
    if "lessons" in parts:
        import benchmark_lessons

        yield from benchmark_lessons.measure(before)
    if "start" in parts:
        import benchmark_start

        yield from benchmark_start.measure(before)
    if "tables" in parts:
        import benchmark_tables

        yield from benchmark_tables.measure()
    if "retrieval" in parts:
        import benchmark_retrieval

        yield from benchmark_retrieval.measure().items()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="end with all figures on one line")
    parser.add_argument("--moves", type=int, default=40, help="per design and size (at least 4)")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(USUAL_PARTS))
    parser.add_argument("--all", action="store_true", help="measure every part")
    parser.add_argument("--before", metavar="COMMIT", help="also time its lessons and its start")
    options = parser.parse_args()
    figures = {}
    parts = list(PARTS) if options.all else options.parts
    for name, value in measure(parts, options.moves, options.before):
        figures[name] = round(float(value), 2)
        print(f"{name:<40}{value:10.2f}", flush=True)
    if options.json:
        print(json.dumps(figures))


if __name__ == "__main__":
    main()
