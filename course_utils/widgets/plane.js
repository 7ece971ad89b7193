// Draws the scenes that view.py encodes, as SVG. No mathematics here. Needs dom.js.

const PLOT = { width: 520, height: 330 }; // The largest plotting area, in pixels.
const EDGE = { left: 58, right: 12, top: 6, bottom: 40 };
const NO_EDGE = { left: 0, right: 0, top: 0, bottom: 0 };
const REACH = { mouse: 9, touch: 14 }; // How near a handle the pointer must be.
const THEMED = { "#000000": "currentColor", "#ffffff": "var(--jp-layout-color0, #fff)" };
const POLYGONS = {
  "^": [[0, -1.15], [1.1, 0.85], [-1.1, 0.85]],
  v: [[0, 1.15], [1.1, -0.85], [-1.1, -0.85]],
  "<": [[-1.15, 0], [0.85, 1.1], [0.85, -1.1]],
  ">": [[1.15, 0], [-0.85, 1.1], [-0.85, -1.1]],
  s: [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  D: [[0, -1.2], [1.2, 0], [0, 1.2], [-1.2, 0]],
  "*": Array.from({ length: 10 }, (_, k) =>
    [Math.sin, (a) => -Math.cos(a)].map((f) => (k % 2 ? 0.55 : 1.3) * f((k * Math.PI) / 5))),
};

/** A hash of a Float32Array, far cheaper to compare than its numbers written out. */
function fingerprint({ buffer, byteOffset, length }) {
  const words = new Int32Array(buffer, byteOffset, length);
  return words.reduce((hash, word) => Math.imul(hash ^ word, 16777619) ^ (hash >>> 15), 1);
}

/** The outline of a marker, relative to its centre. */
function markerPath(marker, r) {
  const d = 2 * r;
  if (marker === "o") return `m${-r} 0a${r} ${r} 0 1 0 ${d} 0a${r} ${r} 0 1 0 ${-d} 0`;
  if (marker === "x") return `m${-r} ${-r}l${d} ${d}m0 ${-d}l${-d} ${d}`;
  if (marker === "+") return `m${-r} 0h${d}m${-r} ${-r}v${d}`;
  const steps = POLYGONS[marker].map(([x, y], k, all) => {
    const [x0, y0] = all[k - 1] ?? [0, 0];
    return `${((x - x0) * r).toFixed(2)} ${((y - y0) * r).toFixed(2)}`;
  });
  return `m${steps.join(" ")}z`;
}

function arrowHead(line) {
  const [[x0, y0], [x, y]] = line.slice(-2);
  const angle = Math.atan2(y - y0, x - x0);
  const barb = (turn) => [x - 9 * Math.cos(angle + turn), y - 9 * Math.sin(angle + turn)];
  return `M${barb(0.4)}L${x},${y}L${barb(-0.4)}`;
}

/** One layer as one SVG element. `lines` are lists of [x, y] in pixels, on a plot of this `width`. */
function drawLayer(layer, lines, width) {
  const color = THEMED[layer.color] ?? layer.color;
  const common = { "data-gid": layer.gid };
  if (layer.kind === "Labels") {
    const style = `fill:${color};font-size:${layer.size}px;opacity:${layer.alpha}`;
    const texts = lines.flat().map(([centre, y], k) => {
      const half = 0.28 * layer.size * layer.texts[k].length; // About: a narrow plot must not cut it.
      const x = centre > 0 && centre < width ? Math.min(Math.max(centre, half), width - half) : centre;
      return svg("text", { x, y, style, dy: "0.35em", "text-anchor": "middle" }, layer.texts[k]);
    });
    return svg("g", common, ...texts);
  }
  const fill = { fill: color, "fill-opacity": layer.alpha };
  const stroke = { fill: "none", stroke: color, "stroke-opacity": layer.alpha };
  if (layer.kind === "Points") {
    const shape = markerPath(layer.marker, layer.size / 2);
    const d = lines.flat().map(([x, y]) => `M${x},${y}${shape}`).join("");
    // A line of width 1 is several times cheaper to paint, and there may be a thousand rings.
    const outlined = { ...stroke, "stroke-width": layer.hollow ? 1 : 1.8 };
    const paint = layer.hollow || "x+".includes(layer.marker) ? outlined : fill;
    return svg("path", { ...common, d, ...paint });
  }
  const through = (line) => line.map((point) => `${point[0]},${point[1]}`).join("L");
  const d = lines.map((line) => `M${through(line)}${layer.arrow ? arrowHead(line) : ""}`).join("");
  if (layer.kind === "Area") return svg("path", { ...common, d, ...fill });
  const pen = { "stroke-width": layer.width, "stroke-dasharray": layer.dashed ? "5 4" : "none" };
  return svg("path", { ...common, d, ...stroke, ...pen, "stroke-linejoin": "round" });
}

function legendEntry(layer) {
  const samples = { Area: [[2, 3], [20, 3], [20, 15], [2, 15]], Lines: [[1, 9], [21, 9]] };
  const sample = drawLayer({ ...layer, texts: [""] }, [samples[layer.kind] ?? [[11, 9]]]);
  sample.removeAttribute("data-gid");
  return html("span", "", svg("svg", { width: 22, height: 18 }, sample), layer.label);
}

function drawAxes({ x, y }, width, height) {
  const middle = { "text-anchor": "middle" };
  const pen = { fill: "none", stroke: "currentColor", "stroke-opacity": 0.5 };
  const marks = [
    ...x.ticks.map(([u]) => `M${u * width},${height}v4`),
    ...y.ticks.map(([v]) => `M0,${(1 - v) * height}h-4`),
  ];
  return [
    svg("path", { d: `M0,0H${width}V${height}H0z${marks.join("")}`, ...pen }),
    ...x.ticks.map(([u, text]) => svg("text", { x: u * width, y: height + 17, ...middle }, text)),
    ...y.ticks.map(([v, text]) =>
      svg("text", { x: -7, y: (1 - v) * height + 4, "text-anchor": "end" }, text)),
    svg("text", { x: width / 2, y: height + 35, ...middle }, x.label),
    svg("text", { transform: `translate(-45 ${height / 2}) rotate(-90)`, ...middle }, y.label),
  ];
}

/** The axes, layers and legend of a scene. */
class Plane {
  constructor() {
    this.axes = svg("g");
    this.layers = svg("g");
    this.cursor = svg("path", { fill: "none", stroke: "#e69f00", "stroke-width": 2.5 });
    this.area = svg("svg", { class: "svm-area" }, this.layers, this.cursor);
    this.frame = svg("rect", { fill: "none" });
    this.inner = svg("g", {}, this.frame, this.axes, this.area);
    this.node = svg("svg", { class: "svm-plane" }, this.inner);
    this.legend = html("div", "svm-legend");
    this.drawn = {};
    this.handles = [];
    this.room = Infinity; // The width that the page offers. Less of it shrinks the plot, not its text.
    this.headroom = PLOT.height; // The height that it offers to the plot.
  }

  /** Run `redraw` only if `content` differs from last time. */
  whenChanged(name, content, redraw) {
    const key = JSON.stringify(content);
    if (this.drawn[name] !== key) redraw();
    this.drawn[name] = key;
  }

  draw(frame) {
    this.whenChanged("axes", [frame.axes, this.room, this.headroom], () => this.layOut(frame.axes));
    const { buffer, byteOffset, byteLength } = frame.coordinates;
    const numbers = new Float32Array(buffer.slice(byteOffset, byteOffset + byteLength));
    let at = 0;
    const take = (length) => numbers.subarray(at, (at += 2 * length));
    this.handles = this.toPixels(take(frame.handles));
    frame.layers.forEach((layer, k) => {
      const lines = layer.lengths.map(take);
      this.whenChanged(k, [layer, lines.map(fingerprint), this.width, this.height], () => {
        const node = drawLayer(layer, lines.map((line) => this.toPixels(line)), this.width);
        // The sample seldom changes and is slow to paint: have the browser keep its pixels.
        if (layer.gid === "points") node.style.willChange = "transform";
        this.layers.children[k]?.replaceWith(node);
        if (!node.parentNode) this.layers.append(node);
      });
    });
    for (let k = this.layers.children.length - 1; k >= frame.layers.length; k--) {
      this.layers.children[k].remove();
      delete this.drawn[k];
    }
    const named = frame.layers.filter((layer) => layer.label && layer.lengths.length);
    const entries = [...new Map(named.map((l) => [l.label, { ...l, lengths: [] }])).values()];
    this.whenChanged("legend", entries, () => this.legend.replaceChildren(...entries.map(legendEntry)));
  }

  toPixels(fractions) {
    const round = (value) => Math.round(value * 100) / 100;
    const points = [];
    for (let k = 0; k < fractions.length; k += 2) {
      points.push([round(fractions[k] * this.width), round((1 - fractions[k + 1]) * this.height)]);
    }
    return points;
  }

  layOut(axes) {
    const aspect = axes.aspect ?? PLOT.width / PLOT.height;
    const edge = axes.shown ? EDGE : NO_EDGE;
    const room = Math.max(this.room - edge.left - edge.right, 120);
    this.width = Math.min(PLOT.width, this.headroom * aspect, room);
    this.height = this.width / aspect;
    const width = edge.left + this.width + edge.right;
    const height = edge.top + this.height + edge.bottom;
    set(this.inner, { transform: `translate(${edge.left} ${edge.top})` });
    set(this.node, { width, height, viewBox: `0 0 ${width} ${height}` });
    const limits = JSON.stringify([axes.x.limits, axes.y.limits]);
    set(this.area, { width: this.width, height: this.height, "data-limits": limits });
    set(this.frame, { width: this.width, height: this.height });
    this.axes.replaceChildren(...(axes.shown ? drawAxes(axes, this.width, this.height) : []));
  }

  clamp([x, y]) {
    return [Math.min(Math.max(x, 0), this.width), Math.min(Math.max(y, 0), this.height)];
  }

  /** Where the pointer is. Finding the plane itself forces a layout, so a drag skips that. */
  locate(event, dragging = false) {
    if (!dragging) this.box = this.frame.getBoundingClientRect(); // WebKit's CTM omits a CSS scale.
    const { left, top, width, height } = this.box;
    return [((event.clientX - left) * this.width) / width, ((event.clientY - top) * this.height) / height];
  }

  /** The number of the handle under a position, or -1. */
  handleAt([x, y], pointer) {
    let [found, least] = [-1, REACH[pointer] ?? REACH.mouse];
    this.handles.forEach(([hx, hy], k) => {
      const distance = Math.hypot(hx - x, hy - y);
      if (distance < least) [found, least] = [k, distance];
    });
    return found;
  }

  mark(position, shape) {
    set(this.cursor, { d: position ? `M${position}${markerPath(shape, 10)}` : "" });
  }
}
