/** The map of buildings: with streets, venues, coordinates, and the likeliest buildings of the part in view. */
class BuildingMap extends PlaceMap {
  edge = "#fff";
  static LISTED = 10;
  static COLOURS = { lines: "#7d8791", points: "#006d5b" };

  start() {
    this.backdrop = Object.entries(this.data.backdrop).map(([name, packed]) => ({
      name, shapes: new Shapes(packed), colour: BuildingMap.COLOURS[packed.kind],
      box: make("input", { type: "checkbox", checked: true, onchange: () => this.viewport.repaint() }),
    }));
    for (const view of this.views) view.ranked = view.ranked ? unpackedNumbers(view.ranked) : null;
    this.list = make("div", { className: "likeliest" });
    this.likeliest = [];
    super.start();
    this.element.append(this.list);
  }

  colourBy(view) {
    super.colourBy(view);
    this.legend.append(...this.backdrop.map(({ name, shapes, colour, box }) =>
      make("label", {}, box, make("i", { className: shapes.kind, style: `background: ${colour}` }), name)));
    if (this.ranking.ranked?.length) this.legend.append(make("span", {}, make("i", { className: "ranks" }), "likeliest with no venue, by rank"));
  }

  get ranking() {
    return this.view.ranked ? this.view : this.views[0];
  }

  likeliestIn(frame) {
    const found = [];
    for (const [rank, shape] of this.ranking.ranked?.entries() ?? []) {
      if (!this.shapes.meets(shape, frame)) continue;
      const [x, y] = this.shapes.anchor(shape);
      if (x < frame.left || x > frame.right || y < frame.top || y > frame.bottom) continue;
      if (found.push({ rank: rank + 1, shape, x, y }) === BuildingMap.LISTED) break;
    }
    return found;
  }

  paint(pen, frame, view) {
    const metre = frame.scale / this.metres;
    const shown = kind => this.backdrop.filter(layer => layer.shapes.kind === kind && layer.box.checked);
    for (const { shapes, colour } of shown("lines")) paintLines(pen, shapes, frame, colour, clamp(1.5 * metre, 0.15, 2));
    super.paint(pen, frame, view);
    for (const { shapes, colour } of shown("points")) paintPoints(pen, shapes, frame, () => colour, clamp(3.5 * metre, 0.4, 4), "#fff");
    Object.assign(pen, { font: "bold 10px sans-serif", textAlign: "center", textBaseline: "middle", strokeStyle: "#fff", lineWidth: 1 });
    for (const { rank, x, y } of (frame.live ? this.likeliest : this.likeliestIn(frame)).toReversed()) {
      circle(pen, [x, y], Math.max(8, pen.measureText(rank).width / 2 + 2), frame);
      Object.assign(pen, { fillStyle: "#0072b2" }).fill();
      pen.stroke();
      Object.assign(pen, { fillStyle: "#fff" }).fillText(rank, (x - frame.left) * frame.scale, (y - frame.top) * frame.scale + 0.5);
    }
  }

  repaint(pen, frame) {
    this.likeliest = this.likeliestIn(this.viewport.frame());
    super.repaint(pen, { ...frame, live: true });
    if (!this.ranking.ranked?.length) return;
    const title = this.likeliest.length ? "The likeliest with no venue in this view" : "No ranked building is in this view";
    this.list.replaceChildren(make("strong", {}, title), ...this.likeliest.map(({ rank, shape }) =>
      button(`${rank}. ${this.ids[shape]} (${this.ranking.values[shape]})`, () => places.choose(this.ids[shape]))));
  }

  shapeAt([x, y]) {
    const reach = 8 / this.viewport.frame().scale;
    return this.likeliest.find(marker => Math.hypot(marker.x - x, marker.y - y) < reach)?.shape ?? super.shapeAt([x, y]);
  }

  facts(shape) {
    const [x, y] = this.shapes.anchor(shape).map((value, axis) => value / this.extent[axis]);
    const [longitude, latitude] = this.data.degrees.map(rows =>
      rows.reduce((sum, row, i) => sum + row.reduce((part, factor, j) => part + factor * x ** i * y ** j, 0), 0));
    return [
      ...this.views.map(({ title, labels, codes, values }) => `${title}: ${values?.[shape] || labels[codes[shape]]}`),
      `Latitude, longitude: ${latitude.toFixed(5)}, ${((longitude + 540) % 360 - 180).toFixed(5)}`,
    ];
  }
}
