// A `frame` is the part of a map to paint: left, top, right and bottom in the map's units, and pixels per unit.
const MARK = "#e6007e", SPECK = 5;

function penFor(canvas, { left, top, right, bottom, scale }, density = devicePixelRatio) {
  canvas.width = (right - left) * scale * density;
  canvas.height = (bottom - top) * scale * density;
  const pen = canvas.getContext("2d");
  pen.scale(density, density);
  pen.lineJoin = "round";
  return pen;
}

/** Chromium prints a canvas stroke by stroke, and a PDF viewer would thicken a city's hairlines. */
function flatten(canvas) {
  const pen = canvas.getContext("2d"), pixels = pen.getImageData(0, 0, canvas.width, canvas.height);
  pen.reset();
  pen.putImageData(pixels, 0, 0);
}

function circle(pen, [x, y], radius, { left, top, scale }) {
  pen.beginPath();
  pen.arc((x - left) * scale, (y - top) * scale, radius, 0, 2 * Math.PI);
}

function paintPoints(pen, shapes, frame, colourOf, radius, edge) {
  Object.assign(pen, { strokeStyle: edge, lineWidth: 0.6 });
  for (let shape = 0; shape < shapes.count; shape++) {
    if (!shapes.meets(shape, frame)) continue;
    pen.fillStyle = colourOf(shape);
    circle(pen, [shapes.west[shape], shapes.north[shape]], radius, frame);
    pen.fill();
    if (radius > 2) pen.stroke();
  }
}

function paintLines(pen, shapes, frame, colour, lineWidth) {
  Object.assign(pen, { strokeStyle: colour, lineWidth });
  for (let shape = 0; shape < shapes.count; shape++) {
    if (!shapes.meets(shape, frame)) continue;
    pen.beginPath();
    shapes.trace(pen, shape, frame);
    pen.stroke();
  }
}

function paintPolygons(pen, shapes, frame, colourOf, edge) {
  const { west, east, north, south } = shapes, { left, top, scale } = frame;
  pen.strokeStyle = edge;
  for (let shape = 0, last; shape < shapes.count; shape++) {
    if (!shapes.meets(shape, frame)) continue;
    if (last !== colourOf(shape)) pen.fillStyle = last = colourOf(shape);
    const wide = (east[shape] - west[shape]) * scale, tall = (south[shape] - north[shape]) * scale;
    if (wide + tall < SPECK) {
      pen.fillRect((west[shape] - left) * scale, (north[shape] - top) * scale, Math.max(0.8 * wide, 0.6), Math.max(0.8 * tall, 0.6));
      continue;
    }
    pen.beginPath();
    shapes.trace(pen, shape, frame);
    pen.fill("evenodd");
    pen.lineWidth = Math.min((wide + tall) / 80, 0.6);
    if (wide + tall > 2 * SPECK) pen.stroke();
  }
}

/** An outline around each shape, or a ring where it is too small for one. */
function paintMarks(pen, shapes, frame, marked) {
  const few = marked.length < 100;
  for (const shape of marked.filter(shape => shapes.meets(shape, frame))) {
    if (shapes.size(shape) * frame.scale < SPECK) circle(pen, [shapes.west[shape], shapes.north[shape]], few ? 8 : 2, frame);
    else {
      pen.beginPath();
      shapes.trace(pen, shape, frame);
    }
    if (few) Object.assign(pen, { strokeStyle: "#fff", lineWidth: 5 }).stroke();
    Object.assign(pen, { strokeStyle: MARK, lineWidth: few ? 2.5 : 1 }).stroke();
  }
}

/** A bar of a round length, for a picture that spans `metres`. */
function scaleBar(metres) {
  if (!(metres > 0)) return "";
  const decade = 10 ** Math.floor(Math.log10(metres / 4));
  const length = [5, 2, 1].map(digit => digit * decade).find(length => length <= metres / 4);
  const text = length < 1000 ? `${length} m` : `${(length / 1000).toLocaleString("en")} km`;
  return make("div", { className: "scale", style: `width: ${100 * length / metres}%` }, text);
}
