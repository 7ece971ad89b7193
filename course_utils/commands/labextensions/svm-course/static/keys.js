// The presenter's keys. They are caught on the window, before any control or shortcut sees them.

const PAGE_KEYS = { PageDown: "forward", PageUp: "back" };
const ARROWS = { ArrowRight: "forward", ArrowDown: "forward", ArrowLeft: "back", ArrowUp: "back" };
const OVER_THE_SLIDE = ".jp-Dialog, .lm-Menu, .lm-CommandPalette";
const TEXT = "textarea, input:not([type=checkbox], [type=radio], [type=range], [type=button])";
const NO_ARROWS = "button, summary, [type=checkbox]";
const CONTROL = "select, input, button, summary, [role=slider], [role=application]";

/** The way that a key turns the slide, if it does. */
export function directionOf({ key, shiftKey }) {
  if (key === " ") return shiftKey ? "back" : "forward";
  return PAGE_KEYS[key] ?? ARROWS[key];
}

export function listenToKeys(deck) {
  let tabbed = false; // Whether the focus was last moved by the keyboard, and not by a click.
  window.addEventListener("pointerdown", () => (tabbed = false), { capture: true });

  function actionOf(event) {
    const { key, target } = event;
    const typing = target.isContentEditable || target.matches(TEXT);
    const operating = typing || (tabbed && target.matches(CONTROL));
    if (key === "Escape" && !operating) return () => deck.leave();
    if (key === "Escape") setTimeout(() => event.defaultPrevented || deck.focus());
    if (key.toLowerCase() === "s" && !operating && deck.notebook) return () => deck.notes.open();
    if (key === " " && operating) return null;
    // Many clickers send arrows, so a control keeps them only if it was reached by Tab.
    const keepsArrows = target.closest(".jp-Editor") || (tabbed && operating && !target.matches(NO_ARROWS));
    if ((key in ARROWS || key === "Home") && keepsArrows) return null;
    if (key === "Home" && deck.notebook) return () => deck.rewind();
    const direction = directionOf(event);
    if (direction) return () => deck.turn(direction);
    // JupyterLab's letters would edit the deck: X cuts a cell, and B, a clicker's "blank", adds one.
    return key.length === 1 && !typing && !target.matches(CONTROL) ? () => {} : null;
  }

  window.addEventListener("keydown", (event) => {
    if (event.key === "Tab") tabbed = true;
    if (!deck.presenting || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest(OVER_THE_SLIDE)) return;
    const action = actionOf(event);
    if (!action) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
  }, { capture: true });
}
