// Draws the rows of images that image_search.py describes, and reports the student's marks.
// The tiles stay in place when their images change, so the keyboard's focus is never lost.
// Needs dom.js.

/** Paint a canvas in black, with one opacity from 0 to 1 per pixel. */
function paint(canvas, rows) {
  [canvas.width, canvas.height] = [rows[0].length, rows.length];
  const pen = canvas.getContext("2d");
  rows.forEach((row, y) => row.forEach((ink, x) => {
    pen.globalAlpha = ink;
    pen.fillRect(x, y, 1, 1);
  }));
}

function makeTile(model) {
  const canvas = html("canvas", "");
  const buttons = [["hit", "✓"], ["miss", "✗"]].map(([mark, sign]) => {
    const button = html("button", `svm-${mark}`, sign);
    button.value = mark;
    // By the second half of a double click, another image may stand here.
    button.onclick = ({ detail }) => detail > 1 || model.send({ image: Number(node.dataset.image), mark });
    return button;
  });
  const label = html("span", "");
  const node = html("div", "svm-tile", canvas, label, ...buttons);
  function show(tile) {
    node.style.visibility = tile ? "" : "hidden";
    node.dataset.image = tile?.image ?? "";
    node.dataset.mark = tile?.mark ?? "";
    if (!tile) return;
    paint(canvas, tile.pixels);
    label.textContent = tile.label;
    for (const button of buttons) {
      button.disabled = tile.locked;
      button.setAttribute("aria-pressed", button.value === tile.mark);
      const names = { hit: tr("Image {image} is a hit", tile), miss: tr("Image {image} is a miss", tile) };
      button.setAttribute("aria-label", names[button.value]);
    }
  }
  return { node, show };
}

function render({ model, el }) {
  const rows = model.get("page").rows.map(() => {
    const tiles = Array.from({ length: model.get("page").width }, () => makeTile(model));
    const title = html("div", "");
    return { title, tiles, node: html("div", "svm-tiles", ...tiles.map((tile) => tile.node)) };
  });
  const [stripTitle, strip] = [html("div", ""), html("canvas", "svm-strip")];
  const parts = rows.flatMap((row) => [row.title, row.node]);
  el.append(html("div", "svm-gallery", ...parts, stripTitle, strip));

  function update() {
    const page = model.get("page");
    page.rows.forEach(({ title, tiles }, k) => {
      rows[k].title.textContent = title;
      rows[k].tiles.forEach((tile, place) => tile.show(tiles[place]));
    });
    stripTitle.textContent = page.strip_title;
    paint(strip, [page.strip]);
  }
  model.on("change:page", update);
  update();
  return () => model.off("change:page", update);
}

export default { render };
