// A file picker that checks the size first. Jupyter drops the kernel's connection on a message
// that is too large, and ipywidgets' FileUpload would send it without a word.

function render({ model, el }) {
  const picker = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const text = document.createElement("span");
  const button = (label, onclick) =>
    Object.assign(document.createElement("button"), {
      className: "jupyter-button",
      textContent: label,
      onclick,
    });
  const upload = button(tr("Upload a table"), () => picker.click());
  const forget = button(tr("Forget it"), () => model.send({ name: null }));
  text.style.color = "var(--jp-ui-font-color0)";
  upload.style.marginRight = forget.style.marginRight = "8px";
  text.setAttribute("role", "status");
  el.append(picker, upload, forget, text);

  const show = () => {
    text.textContent = model.get("status");
    forget.style.display = model.get("has_file") ? "" : "none";
  };
  picker.onchange = async () => {
    const [file] = picker.files;
    const limit = model.get("limit_mb");
    if (!file) return;
    text.textContent = tr("Sending {name}. If this lasts, run this cell again.", file);
    const content = file.size > limit * 1e6 ? [] : [await file.arrayBuffer()];
    model.send({ name: file.name, size: file.size }, undefined, content);
    picker.value = ""; // So that the same file, once corrected, can be picked again.
  };
  model.on("msg:custom", show);
  show();
}

export default { render };
