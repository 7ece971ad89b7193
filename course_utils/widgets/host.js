// What an explorer needs from the notebook around it: its keys, names for screen readers, and a
// running kernel. Needs dom.js.

const HANDLE = ".noUi-handle, .ui-slider-handle"; // Of ipywidgets 8, and 7.
const KERNEL_LOST = ["starting", "restarting", "autorestarting", "terminating", "dead"];

/** Keep the notebook's shortcuts out of the explorer, apart from those that run, save and leave. */
function claimKeys(explorer, signal) {
  window.addEventListener("keydown", (event) => {
    if (!explorer()?.contains(event.target)) return;
    const command = event.ctrlKey || event.metaKey;
    const theirs = event.key === "Escape" || (event.key === "s" && command)
      || (event.key === "Enter" && (command || event.shiftKey || event.altKey));
    // On the target itself: Jupyter's shortcuts match `:focus` before they look at its ancestors.
    event.target.toggleAttribute("data-lm-suppress-shortcuts", !theirs);
  }, { capture: true, signal });
  // Esc gives the keys back to the cell, unless it has let go of a point or cancelled some typing.
  window.addEventListener("keydown", ({ key, target, defaultPrevented }) => {
    if (key !== "Escape" || defaultPrevented || !explorer()?.contains(target)) return;
    target.blur();
    target.closest(".jp-Cell")?.focus({ preventScroll: true });
  }, { signal });
}

/** Call `describe(explorer)` once `el` is shown, and whenever ipywidgets has changed a control. */
function keepDescribed(explorer, el, describe, signal) {
  const changed = new MutationObserver(update);
  const shown = new ResizeObserver(update);
  function update() {
    if (!explorer()) return;
    describe(explorer());
    changed.observe(explorer(), { subtree: true, childList: true, attributeFilter: ["class", "aria-valuetext"] });
    changed.takeRecords(); // Our own changes.
  }
  shown.observe(el);
  signal.addEventListener("abort", () => [changed, shown].forEach((observer) => observer.disconnect()));
}

/** A slider of ipywidgets has no name, and announces the number of its stop in place of its value. */
function describeSliders(explorer) {
  for (const slider of explorer.querySelectorAll(".svm-slider")) {
    const [label, handle, readout] = ["label", HANDLE, ".widget-readout"].map((part) => slider.querySelector(part));
    if (!handle || !readout) continue;
    set(handle, { "aria-label": label.textContent, "aria-valuetext": readout.textContent });
    set(readout, { role: "textbox", "aria-label": label.textContent });
  }
}

/** Report what is typed over the number beside a slider, which ipywidgets would ignore. */
function watchReadouts(explorer, outbox, signal) {
  const readout = ({ target }) => explorer()?.contains(target) && target.matches(".svm-slider .widget-readout");
  let before = "";
  const listeners = {
    mousedown(event) {
      if (event.target === document.activeElement) return;
      event.preventDefault(); // WebKit would put a caret in place of the selection.
      event.target.focus();
    },
    focusin({ target }) {
      before = target.textContent;
      getSelection().selectAllChildren(target);
    },
    keydown(event) {
      if (event.key === "Escape") event.target.textContent = before;
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      event.target.closest(".svm-slider").querySelector(HANDLE).focus();
    },
    focusout({ target }) {
      const text = target.textContent;
      if (text === before) return;
      target.textContent = before; // Until Python accepts the number and moves the slider.
      const control = target.closest(".svm-slider").className.match(/svm-control-(\S+)/)[1];
      outbox.post({ action: "type", control, text });
    },
  };
  for (const [name, listener] of Object.entries(listeners)) {
    window.addEventListener(name, (event) => readout(event) && listener(event), { capture: true, signal });
  }
}

/** Disable the explorer while the kernel that made it is gone or out of reach. */
function watchKernel(explorer, model, advice, signal) {
  const manager = model.widget_manager;
  const kernel = manager?.kernel; // Only JupyterLab and Notebook 7 tell.
  const notice = set(html("div", "svm-dead", advice), { role: "alert" });
  let lost = false;
  const onStatus = (_, status) => (lost ||= KERNEL_LOST.includes(status));
  kernel?.statusChanged?.connect(onStatus);
  const timer = setInterval(() => {
    const root = explorer();
    if (!root) return;
    const away = kernel?.connectionStatus
      && (manager.kernel?.id !== kernel.id || manager.kernel.connectionStatus !== "connected");
    const dead = Boolean(lost || away || root.matches(".jupyter-widgets-disconnected"));
    if (dead === root.contains(notice)) return;
    notice.remove();
    for (const panel of root.children) panel.inert = dead;
    root.ariaDisabled = dead;
    if (dead) root.append(notice);
  }, 500);
  signal.addEventListener("abort", () => {
    clearInterval(timer);
    kernel?.statusChanged?.disconnect(onStatus);
  });
}
