// The menus and sliders. Needs dom.js and link.js.

function menu(name, { label, options }, enter) {
  const select = set(html("select", "", ...options.map((pair) => new Option(...pair))), { id: name });
  select.onchange = () => enter(name, select.value);
  const node = html("div", "row", set(html("label", "", label), { for: name }), select);
  return { node, show: (value) => (select.value = value) };
}

/** A slider over listed stops, and a box in which to type any number between its ends. */
function slider(name, { label, stops }, enter) {
  const range = set(html("input", ""), { id: name, type: "range", max: stops.length - 1 });
  const box = set(html("input", ""), { type: "text", "aria-label": tr("{label}, as a number", { label }) });
  range.oninput = () => enter(name, String(stops[range.value]));
  box.onchange = () => enter(name, box.value.replace("−", "-").replace(COURSE.decimalMark, "."));
  const node = html("div", "row", set(html("label", "", label), { for: name }), range, box);
  function show(value) {
    range.value = stops.findIndex((stop) => stop >= value);
    range.setAttribute("aria-valuetext", value);
    box.value = value;
  }
  return { node, show };
}

/** Fill `parent` with controls that call `enter(name, text)`. Returns a function to update them. */
function addControls(parent, enter) {
  const controls = Object.entries(COURSE.controls).map(([name, control]) =>
    ({ name, ...(control.stops ? slider : menu)(name, control, enter) }));
  parent.prepend(...controls.map(({ node }) => node));
  return (settings) => {
    for (const { name, node, show } of controls) {
      const unused = !COURSE.parameters[settings.kernel].includes(name);
      node.hidden = unused && Boolean(COURSE.controls[name].stops);
      show(settings[name]);
    }
  };
}

/** Make a button copy the text of a box. Unlike navigator.clipboard, this works in frames. */
function copyFrom(box, button) {
  const label = button.textContent;
  button.onclick = () => {
    box.select();
    button.textContent = document.execCommand("copy") ? tr("Copied") : tr("Selected: now copy it");
    setTimeout(() => (button.textContent = label), 2000);
  };
}
