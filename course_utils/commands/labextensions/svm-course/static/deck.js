// Moving through the slides that jupyterlab-deck presents, and fitting them to the screen.

import { listenToKeys } from "./keys.js";
import { NotesWindow } from "./notes.js";

const LARGE_TYPE = "large-type"; // A tag of the notebook's first cell.
const SLIDE = { usual: [1280, 720], large: [1024, 576] }; // Laid out for this screen, then scaled.
const SIDEBARS = 66; // The pixels that JupyterLab keeps beside a slide, whatever the screen.
const HIDDEN_BY_A_CLASS = 0; // Lumino's HiddenMode.Display.

const typeOf = (cell) => cell?.model.getMetadata("slideshow")?.slide_type;
const startsSlide = (cell) => ["slide", "subslide"].includes(typeOf(cell));

class Deck {
  constructor(app) {
    this.app = app;
    this.notes = new NotesWindow(this);
    this.turning = Promise.resolve();
  }

  get presenting() {
    return document.body.dataset.jpDeckMode === "presenting";
  }

  /** The notebook being presented. A Markdown file can be presented too, and has none. */
  get notebook() {
    const content = this.app.shell.currentWidget?.content;
    return this.presenting && content?.activeCellChanged ? content : null;
  }

  /** Go "forward" or "back", after any turn that is under way. */
  turn(direction) {
    this.turning = this.turning.then(() => this.step(direction)).catch(console.error);
  }

  async step(direction) {
    const notebook = this.notebook;
    const go = async () => {
      const before = notebook?.activeCellIndex;
      await this.app.commands.execute(`deck:${direction}`);
      return notebook?.activeCellIndex !== before;
    };
    // A cell with no slide type appears with the one before it, so it must cost no key press.
    const untyped = () => notebook && !typeOf(notebook.activeCell);
    let moved = true;
    if (direction === "back") while (moved && untyped()) moved = await go();
    moved = await go();
    if (direction === "forward") while (moved && untyped()) moved = await go();
    this.focus();
  }

  /** Go to the first slide. Run All ends on the last. */
  rewind() {
    this.notebook.activeCellIndex = 0;
    this.focus();
  }

  /** Take the keyboard back from whatever control or editor has it. */
  focus() {
    if (!this.notebook) return;
    this.notebook.mode = "command";
    this.notebook.activeCell?.node.focus({ preventScroll: true });
  }

  leave() {
    this.app.commands.execute("deck:stop");
  }

  /** The slide on the screen: its number, its cells of notes, and the first cell of the next. */
  place() {
    const { widgets: cells, activeCellIndex } = this.notebook;
    const starts = [...cells.keys()].filter((index) => !index || startsSlide(cells[index]));
    const number = starts.filter((index) => index <= activeCellIndex).length;
    const own = cells.slice(starts[number - 1], starts[number]);
    const notes = own.filter((cell) => typeOf(cell) === "notes");
    return { number, count: starts.length, notes, next: cells[starts[number]] };
  }

  update() {
    const notebook = this.notebook;
    if (!notebook) return;
    notebook.activeCellChanged.connect(this.update, this); // Connecting twice connects once.
    // On leaving a notebook, jupyterlab-deck puts back its inline style, by which it is hidden.
    this.app.shell.currentWidget.hiddenMode = HIDDEN_BY_A_CLASS;
    // On a cell of notes, where Run All may end, the deck would be blank and could not move.
    if (typeOf(notebook.activeCell) === "notes") {
      const earlier = notebook.widgets.slice(0, notebook.activeCellIndex);
      const shown = earlier.findLastIndex((cell) => !["notes", "skip"].includes(typeOf(cell)));
      if (shown >= 0) notebook.activeCellIndex = shown;
    }
    const large = Boolean(notebook.widgets[0]?.model.getMetadata("tags")?.includes(LARGE_TYPE));
    const [width, height] = large ? SLIDE.large : SLIDE.usual;
    document.body.classList.toggle("svm-large-type", large);
    const scale = Math.min((innerWidth - SIDEBARS) / (width - SIDEBARS), innerHeight / height);
    document.body.style.setProperty("--svm-scale", scale);
    this.notes.update();
  }
}

/** To touch an output would make its cell the active one, and so hide the cells that follow it. */
function keepTheActiveCell(deck) {
  const outputOf = (node) => node?.closest?.(".jp-Deck .jp-OutputArea");
  const stop = (event) => deck.presenting && event.stopPropagation();
  const afterTheControls = ({ type, target }) => outputOf(target)?.addEventListener(type, stop);
  const listeners = {
    mousedown: afterTheControls,
    keydown: afterTheControls, // At any key, the notebook would hand the focus to its active cell.
    focusin: (event) => outputOf(event.target) && stop(event),
    focusout: (event) => outputOf(event.relatedTarget) && stop(event),
  };
  for (const [name, listener] of Object.entries(listeners)) window.addEventListener(name, listener, { capture: true });
}

export function watchDecks(app) {
  const deck = new Deck(app);
  const update = () => deck.update();
  new MutationObserver(update).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
  app.shell.currentChanged?.connect(update);
  window.addEventListener("resize", update);
  listenToKeys(deck);
  keepTheActiveCell(deck);
  window.addEventListener("click", (event) => {
    const direction = ["forward", "back"].find((name) =>
      event.target.closest?.(`.jp-Deck-Remote .jp-deck-mod-direction-${name}`));
    if (!direction) return;
    event.stopPropagation(); // The arrows in the corner turn the slide as the keys do.
    deck.turn(direction);
  }, { capture: true });
}
