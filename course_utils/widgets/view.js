// The widget: shows each frame that Python sends. Needs dom.js, plane.js, input.js and host.js.

const REST = 300; // Milliseconds without a new frame, after which a hurried fit is finished.
const DEAD = tr("This explorer has lost its kernel. Click here, choose Run ▸ Run All Above Selected Cell, then run this cell.");

function codePanel() {
  const box = set(html("textarea", ""), { readonly: "", rows: 8, wrap: "off", "aria-label": tr("Code") });
  const copy = html("button", "jupyter-button", tr("Copy the code"));
  copy.onclick = () => {
    box.select();
    document.execCommand("copy"); // Unlike navigator.clipboard, this works in frames and over HTTP.
  };
  return { box, node: html("div", "svm-code", box, copy) };
}

function render({ model, el }) {
  const plane = new Plane();
  const outbox = new Outbox(model);
  const code = codePanel();
  const chart = html("img", "svm-chart");
  const message = set(html("div", "svm-message"), { role: "alert" });
  const keys = html("div", "svm-keys");
  const status = set(html("div", "svm-status"), { role: "status" });
  const stage = html("div", "svm-stage", plane.node);
  // Texts stand below the plane, where they neither hide a point nor move it under the pointer.
  const view = html("div", "svm-view", stage, chart, plane.legend, message, status, keys, code.node);
  el.append(view);
  keys.hidden = true;
  listen(plane, outbox, keys, () => model.get("frame").actions ?? []);

  let frames = 0;
  let rest;
  function update() {
    const frame = model.get("frame");
    outbox.answered(frame.answered); // First, so that Python works while the browser draws.
    clearTimeout(rest);
    if (frame.provisional) rest = setTimeout(() => outbox.post({ action: "finish" }), REST);
    stage.hidden = plane.legend.hidden = !frame.layers;
    chart.hidden = !frame.image;
    if (frame.layers) {
      plane.draw(frame);
      const role = frame.actions?.length ? { role: "application", tabindex: 0 } : { role: "img" };
      set(plane.node, { ...role, "aria-label": tr("The explorer's picture, described below it") });
    }
    if (frame.image) {
      URL.revokeObjectURL(chart.src);
      chart.src = URL.createObjectURL(new Blob([frame.image], { type: "image/png" }));
      chart.alt = tr("The explorer's chart, described below it");
    }
    code.node.hidden = !frame.code;
    if (frame.code) code.box.value = frame.code;
    write(message, frame.message ?? "");
    write(status, frame.text ?? "");
    status.dataset.frames = ++frames;
  }
  model.on("change:frame", update);
  update();

  const resized = new ResizeObserver(() => requestAnimationFrame(() => {
    if (!view.clientWidth) return;
    plane.room = view.clientWidth;
    plane.headroom = Number(getComputedStyle(view).getPropertyValue("--svm-plot-height")) || PLOT.height;
    if (model.get("frame").layers) plane.draw(model.get("frame"));
  }));
  resized.observe(view);

  const ended = new AbortController();
  if (model.get("main")) {
    const explorer = () => el.closest(".svm-explorer");
    claimKeys(explorer, ended.signal);
    watchReadouts(explorer, outbox, ended.signal);
    keepDescribed(explorer, el, describeSliders, ended.signal);
    watchKernel(explorer, model, DEAD, ended.signal);
  }
  return () => {
    ended.abort();
    resized.disconnect();
    clearTimeout(rest);
    model.off("change:frame", update);
    URL.revokeObjectURL(chart.src);
  };
}

export default { render };
