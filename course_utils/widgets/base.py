"""What all explorers share: controls beside a picture, a status text, and a still for storage."""

import base64
import io
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any, Literal

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure, SubFigure
from threadpoolctl import ThreadpoolController
from traitlets import Bunch

from course_utils.language import later, tr
from course_utils.scenes.render import draw_scene
from course_utils.scenes.scene import Scene, as_points
from course_utils.widgets.controls import Slider, checkbox, stops
from course_utils.widgets.guard import Hurry
from course_utils.widgets.output import Stored
from course_utils.widgets.view import Event, Frame, View, encode

STILL_NOTICE = later("A still picture. In Jupyter, running its cell makes the explorer live.")
KEYBOARD_HINT = later("For the keyboard, tab to the picture.")
Take = dict[str, Any]  # Values by control, of which the site records every combination.


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


class Explorer(Stored, widgets.Box):
    """Controls beside a matplotlib chart, redrawn whenever a control changes.

    A subclass implements `draw`, and calls `super().__init__` last, since that draws. It passes
    `hurry=self.hurried` to `fit_guarded`: during a drag a long fit is then cut short, and the
    browser asks for the rest when the hand stops. `code` returns Python that redraws the picture.
    """

    size = (6.4, 3.7)  # Of the chart, in inches.

    def __init__(
        self,
        controls: dict[str, widgets.Widget],
        *,
        hint: str = "",
        above: Sequence[widgets.Widget] = (),
        below: Sequence[widgets.Widget] = (),
        code: Callable[[], str] | None = None,
    ) -> None:
        self.controls = controls | ({"code": checkbox(tr("Show the code"), False)} if code else {})
        self.status = ""
        self.view = View(main=True)
        self.hurried = Hurry()
        self._code = code
        self._batches = 0
        self._answered = self._refusal = ""
        panel = widgets.VBox([*self.controls.values()]).add_class("svm-controls")
        if hint:
            panel.children += (widgets.Label(hint).add_class("svm-hint"),)
        picture = widgets.VBox([*above, self.view, *below]).add_class("svm-picture")
        super().__init__([panel, picture])
        self.add_class("svm-explorer")
        for name, control in self.controls.items():
            control.add_class(f"svm-control-{name}")
            if control.has_trait("value"):
                control.observe(self._changed, "value")
        self.view.on_msg(lambda _view, event, _buffers: self._answer(event))
        self.refresh()

    def draw(self, figure: Figure | SubFigure) -> str:
        """Draw the current state on an empty figure, and return the status text."""
        raise NotImplementedError

    def picture(self) -> tuple[Frame, str]:
        """What the browser draws (an empty dict for no picture), and the text beneath it."""
        figure = Figure(self.size, layout="constrained")
        text = self.draw(figure)
        return {"image": _png(figure)}, text

    def refresh(self, *, hurry: bool = False) -> None:
        """Recompute the picture and send it to the browser."""
        if self._batches:
            return
        self.hurried = Hurry(hurry)
        # Spare BLAS threads would spin after each small product, on the core the browser needs.
        with _thread_pools().limit(limits=1, user_api="blas"):
            frame, text = self.picture()
        frame["provisional"] = self.hurried.provisional
        if self._refusal:
            frame["message"] = f"{self._refusal} {frame.get('message', '')}".strip()
            self._refusal = ""
        if self._code and self.controls["code"].value:
            frame["code"] = self._code()
        self.status = "\n".join(filter(None, [frame.get("message"), text]))
        number = self.view.frame.get("number", 0) + 1  # So that an unchanged frame is sent too.
        self.view.frame = {"number": number, "answered": self._answered, "text": text, **frame}

    @contextmanager
    def batch(self, *, hurry: bool = False) -> Iterator[None]:
        """Make several changes, and refresh once at the end."""
        try:
            with self.held():
                yield
        finally:
            self.refresh(hurry=hurry)

    @contextmanager
    def held(self) -> Iterator[None]:
        """Make changes without a refresh."""
        self._batches += 1
        try:
            yield
        finally:
            self._batches -= 1

    def recorded(self) -> list[Take]:
        """The states that the site can show: see docs/authoring.md. By default, a coarse grid."""
        named = {name: c for name, c in self.controls.items() if name not in ("code", "reset")}
        settings = [name for name, control in named.items() if stops(control)]
        most = 600 if "layers" in self.view.frame else 60  # An image is slow and heavy.
        count = int(most ** (1 / max(len(settings), 1)))
        grid = [dict.fromkeys(settings, count)] if count > 1 else []
        alone = [{name: 30} for name in settings if count < 3]
        pressed = [{name: 4} for name, c in named.items() if isinstance(c, widgets.Button)]
        return [*grid, *alone, *pressed]

    def _changed(self, change: Bunch) -> None:
        self.refresh(hurry=isinstance(change.owner, Slider) and change.owner.in_hand)

    def _answer(self, event: Event) -> None:
        """Apply an event from the browser, which waits for the answer before sending the next."""
        with self.batch(hurry=event["action"] != "finish"):
            self._answered = event["id"]
            self._apply(event)

    def _apply(self, event: Event) -> None:
        if event["action"] == "type":
            try:
                self.controls[event["control"]].enter(event["text"])
            except ValueError as error:
                self._refusal = str(error)

    def still(self) -> bytes:
        """The picture and its text as a PNG, for readers without a kernel."""
        width, height = self.size[0] + 1, self.size[1]
        wrapped = [
            textwrap.fill(line, int(12 * width)) for line in self.view.frame["text"].split("\n")
        ]
        text = "\n".join(wrapped)
        footer = 0.2 * text.count("\n") + 0.55
        figure = Figure((width, height + footer), layout="constrained")
        top, bottom = figure.subfigures(2, height_ratios=[height, footer], squeeze=False).flat
        self.draw(top)
        bottom.text(0.02, 1, text, va="top", size=10.5, linespacing=1.3, parse_math=False)
        bottom.text(
            0.02, 0.04, tr(STILL_NOTICE), va="bottom", size=9, color="#666666", style="italic"
        )
        return _png(figure)

    def __repr__(self) -> str:
        return f"{type(self).__name__}\n{self.status}"

    def stand_in(self) -> dict[str, str]:
        return {"image/png": base64.b64encode(self.still()).decode("ascii")}


class PlaneExplorer(Explorer):
    """An explorer whose picture is a `Scene`, drawn by the browser and open to clicks and drags.

    A subclass implements `scene`, and any of `press`, `move` and `remove`, which only change
    its state: a refresh follows each.
    """

    shown: Scene  # The scene that the browser has.

    def scene(self) -> Scene:
        """The current state as a scene, whose caption is the status text."""
        raise NotImplementedError

    def press(self, x: float, y: float) -> None:
        """The student clicked at (x, y), away from every handle."""

    def move(self, index: int, x: float, y: float) -> None:
        """The student dragged handle number `index` to (x, y)."""

    def remove(self, index: int) -> None:
        """The student asked to delete handle number `index`."""

    def picture(self) -> tuple[Frame, str]:
        self.shown = self.scene()
        actions = [
            name
            for name in ("press", "move", "remove")
            if getattr(type(self), name) is not getattr(PlaneExplorer, name)
        ]
        return {**encode(self.shown), "actions": actions}, self.shown.caption

    def recorded(self) -> list[Take]:
        actions, handles = self.view.frame["actions"], self.view.frame["handles"]
        dragged = range(handles if "move" in actions and handles <= 50 else 0)
        moves = [{f"move {k}": min(600 // handles, 200)} for k in dragged]
        return [*super().recorded(), *moves, *[{"press": 100}] * ("press" in actions)]

    def draw(self, figure: Figure | SubFigure) -> str:
        self.draw_plane(figure.subplots())
        return self.shown.caption

    def draw_plane(self, ax: Axes, *, legend: bool | Literal["beside"] = "beside") -> None:
        """Draw the scene on a still, which prints the caption itself."""
        draw_scene(replace(self.shown, caption=""), ax, legend=legend)

    def _apply(self, event: Event) -> None:
        if "at" not in event:
            return super()._apply(event)
        u, v = np.clip(event["at"], 0, 1).tolist()
        (x0, x1), (y0, y1) = self.shown.xlim, self.shown.ylim
        x, y = x0 + u * (x1 - x0), y0 + v * (y1 - y0)
        if event["action"] == "press":
            self.press(x, y)
        elif event["index"] < len(as_points(self.shown.handles)):
            if event["action"] == "move":
                self.move(event["index"], x, y)
            else:
                self.remove(event["index"])


def _png(figure: Figure) -> bytes:
    """In one drawing: `savefig` would make a first one for the layout alone."""
    buffer = io.BytesIO()
    figure.set_dpi(100)
    FigureCanvasAgg(figure).print_png(buffer, pil_kwargs={"compress_level": 1})
    return buffer.getvalue()
