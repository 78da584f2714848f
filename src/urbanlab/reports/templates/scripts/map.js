/** A map of places that names them, and marks those that are found or chosen anywhere on the page. */
class PlaceMap {
  kind = "Map";
  edge = "#666";

  constructor(element, data, layer) {
    Object.assign(this, { element, data, ...layer, marked: [] });
    this.views = data.views.map(view => (
      { ...view, codes: unpackedNumbers(view.codes), values: view.values && unpackedList(view.values) }));
    this.view = this.views[data.panels ? this.views.length - 1 : 0];
    for (const id of this.ids) if (id !== null) places.add(id, id);
  }

  start() {
    const pane = make("div", { className: "pane", ariaLabel: "Map. Zoom with + and -, and move with the arrows." });
    const hint = matchMedia("(pointer: coarse)").matches ? "Move and zoom with two fingers." : "Drag to move. Ctrl + scroll to zoom.";
    this.choice = make("select", { ariaLabel: "Colour by", hidden: this.views.length < 2 }, ...this.views.map(view => new Option(view.title)));
    this.choice.onchange = () => this.colourBy(this.views[this.choice.selectedIndex]);
    this.bar = make("div");
    this.legend = make("div", { className: "legend" });
    this.stills = make("div", { className: this.data.panels ? "stills panels" : "stills" });
    this.element.prepend(
      make("div", { className: "tools" }, this.choice, button("Whole map", () => this.viewport.showAll()), make("small", {}, hint)),
      make("div", { className: "live" }, pane, this.bar), this.legend, this.stills);
    this.viewport = new Viewport(pane, this.extent, (pen, frame) => this.repaint(pen, frame));
    this.viewport.on("mousemove", point => this.hover(point));
    this.viewport.on("click", point => places.choose(this.ids[this.shapeAt(point)] ?? null, this));
    this.viewport.map.on("mouseout movestart", () => this.viewport.unlabel("hovered"));
    this.colourBy(this.view);
    if (this.data.panels) this.paintStills();
    addEventListener("beforeprint", () => this.paintStills());
    places.link(this);
  }

  colourBy(view) {
    this.view = view;
    this.choice.selectedIndex = this.views.indexOf(view);
    const used = new Set((this.data.panels ? this.views : [view]).flatMap(own => [...new Set(own.codes)]));
    const keys = view.labels.map((label, code) => (used.has(code) || code < view.labels.length - 1)
      && make("span", {}, make("i", { style: `background: ${view.colours[code]}` }), label));
    this.legend.replaceChildren(make("strong", {}, view.legend), ...keys.filter(Boolean));
    this.viewport.repaint();
  }

  paint(pen, frame, { colours, codes }) {
    const colourOf = shape => colours[codes[shape]], across = this.extent[0] * frame.scale;
    if (this.shapes.kind === "polygons") return paintPolygons(pen, this.shapes, frame, colourOf, this.edge);
    paintPoints(pen, this.shapes, frame, colourOf, clamp(Math.sqrt(across * 70 / this.shapes.count), 1, 5), "#0004");
  }

  repaint(pen, frame) {
    const seen = this.viewport.frame(), chosen = this.chosenShape();
    this.paint(pen, frame, this.view);
    paintMarks(pen, this.shapes, frame, this.marked);
    this.bar.replaceChildren(scaleBar((seen.right - seen.left) * this.metres));
    if (chosen < 0 || !this.shapes.meets(chosen, seen)) return this.viewport.unlabel("pinned");
    const gap = Math.min(this.shapes.size(chosen) * seen.scale / 2, 40) + 8;
    this.viewport.label("pinned", this.shapes.anchor(chosen), this.card(chosen), gap);
  }

  /** The whole map for print, or the small multiples. */
  paintStills() {
    const views = this.data.panels ? this.views : [this.view], [right, bottom] = this.extent;
    const frame = { left: 0, top: 0, right, bottom, scale: (this.data.panels ? 330 : 680) / Math.max(right, 1.25 * bottom) };
    this.stills.replaceChildren(...views.map((view, position) => {
      const canvas = make("canvas", { onclick: () => this.colourBy(view) });
      this.paint(penFor(canvas, frame, 3), frame, view);
      if (this.shapes.count > 5000) flatten(canvas);
      const style = `width: ${right * frame.scale}px`;
      return make("div", { style }, this.data.panels && view.title, canvas, !position && scaleBar(right * this.metres));
    }));
  }

  shapeAt([x, y]) {
    return this.shapes.at(x, y, 8 / this.viewport.frame().scale);
  }

  facts(shape) {
    const { title, legend, labels, codes, values } = this.view;
    return [`${legend}${this.data.panels ? `, ${title}` : ""}: ${values?.[shape] || labels[codes[shape]]}`];
  }

  card(shape) {
    const name = places.names.get(this.ids[shape]) ?? "Not in the table";
    return make("div", {}, make("strong", {}, name), ...this.facts(shape).map(fact => make("div", {}, fact)));
  }

  hover(point) {
    const shape = this.shapeAt(point);
    if (shape < 0 || shape === this.chosenShape()) this.viewport.unlabel("hovered");
    else this.viewport.label("hovered", point, this.card(shape));
  }

  /** The largest of the chosen place's shapes, or -1. */
  chosenShape() {
    const own = places.chosen === null ? [] : this.marked.filter(shape => this.ids[shape] === places.chosen);
    return own.sort((a, b) => this.shapes.size(b) - this.shapes.size(a))[0] ?? -1;
  }

  has(id) {
    return id !== null && this.ids.includes(id);
  }

  follow(source) {
    const before = this.marked.length;
    this.marked = [];
    this.ids.forEach((id, shape) => {
      if (id !== null && (id === places.chosen || places.found.has(id)) && this.shapes.size(shape) >= 0) this.marked.push(shape);
    });
    this.viewport.unlabel("hovered");
    const chosen = this.chosenShape(), size = this.shapes.size(chosen);
    if (chosen >= 0 && source !== this) {
      const speck = size && size * this.viewport.frame().scale < 2 * SPECK;
      this.viewport.show(this.shapes.anchor(chosen), speck ? 60 / size : 0);
    }
    if (before || this.marked.length) this.viewport.repaint();
  }
}
