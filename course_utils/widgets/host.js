// What an explorer needs from the notebook around it: its keys, and a running kernel. Needs dom.js.

const DEAD = tr("This explorer has lost its kernel. Run this cell again.");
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
}

/** Report what is typed over the number beside a slider, which ipywidgets would ignore. */
function watchReadouts(explorer, outbox, signal) {
  const readout = ({ target }) => explorer()?.contains(target) && target.matches(".svm-slider .widget-readout");
  let before = "";
  const listeners = {
    focusin({ target }) {
      before = target.textContent;
      getSelection().selectAllChildren(target);
    },
    keydown(event) {
      if (event.key === "Escape") event.target.textContent = before;
      if (event.key !== "Enter" && event.key !== "Escape") return;
      event.preventDefault();
      event.target.closest(".svm-slider").querySelector(".noUi-handle, .ui-slider-handle").focus();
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
function watchKernel(explorer, model, signal) {
  const manager = model.widget_manager;
  const kernel = manager?.kernel; // Only JupyterLab and Notebook 7 tell.
  const notice = set(html("div", "svm-dead", DEAD), { role: "alert" });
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
