// While the map moves, its last picture is moved and scaled. It is drawn afresh once the map rests.
(async () => {
  const element = name => document.getElementById(`map-${name}`);
  const canvas = document.querySelector("#map canvas"), screen = canvas.getContext("2d");

  async function inflate(text) {
    const letters = atob(text), bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  }
  async function numbers(text) {
    const bytes = await inflate(text), n = bytes.length / 4, values = new Int32Array(n);
    for (let i = 0; i < n; i++) {
      const folded = bytes[i] | bytes[n + i] << 8 | bytes[2 * n + i] << 16 | bytes[3 * n + i] << 24;
      values[i] = folded >>> 1 ^ -(folded & 1);
    }
    return values;
  }
  function summed(values) {
    for (let i = 1; i < values.length; i++) values[i] += values[i - 1];
    return values;
  }
  const [rings, corners, xs, ys] = (await Promise.all(["rings", "corners", "x", "y"].map(name => numbers(CITY.columns[name])))).map(summed);
  const VIEWS = await Promise.all(CITY.views.map(async own => (
    { ...own, codes: await numbers(own.codes), values: own.values && await numbers(own.values) })));
  const ids = new TextDecoder().decode(await inflate(CITY.ids)).split("\0"), count = ids.length;
  const start = (ends, i) => i ? ends[i - 1] : 0;

  const [west, east, north, south] = [2 ** 30, -(2 ** 30), 2 ** 30, -(2 ** 30)].map(far => new Int32Array(count).fill(far));
  for (let b = 0, i = 0; b < count; b++) {
    for (; i < corners[rings[b] - 1]; i++) {
      west[b] = Math.min(west[b], xs[i]); east[b] = Math.max(east[b], xs[i]);
      north[b] = Math.min(north[b], ys[i]); south[b] = Math.max(south[b], ys[i]);
    }
  }

  let colours, members, view, whole, drawn, overview, resting;

  const across = x => (x - view.x) * view.zoom + canvas.clientWidth / 2;
  const down = y => (y - view.y) * view.zoom + canvas.clientHeight / 2;
  const placeAt = (x, y) => [(x - canvas.clientWidth / 2) / view.zoom + view.x, (y - canvas.clientHeight / 2) / view.zoom + view.y];

  function trace(pen, b, left, top, zoom) {
    pen.beginPath();
    for (let ring = start(rings, b); ring < rings[b]; ring++) {
      const first = start(corners, ring);
      pen.moveTo((xs[first] - left) * zoom, (ys[first] - top) * zoom);
      for (let i = first + 1; i < corners[ring]; i++) pen.lineTo((xs[i] - left) * zoom, (ys[i] - top) * zoom);
      pen.closePath();
    }
  }

  function picture({ x, y, zoom }) {
    const width = canvas.clientWidth / zoom, height = canvas.clientHeight / zoom, left = x - width / 2, top = y - height / 2;
    const image = new OffscreenCanvas(canvas.width, canvas.height), pen = image.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.fillStyle = pen.strokeStyle = "#fff";
    pen.fillRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    pen.lineWidth = 0.6;
    members.forEach((buildings, kind) => {
      pen.fillStyle = colours[kind];
      for (const b of buildings) {
        if (east[b] < left || west[b] > left + width || south[b] < top || north[b] > top + height) continue;
        const wide = (east[b] - west[b]) * zoom, tall = (south[b] - north[b]) * zoom;
        if (wide + tall < 6) {
          pen.fillRect((west[b] - left) * zoom, (north[b] - top) * zoom, Math.max(wide * 0.75, 0.5), Math.max(tall * 0.75, 0.5));
          continue;
        }
        trace(pen, b, left, top, zoom);
        pen.fill("evenodd");
        if (zoom > 0.25) pen.stroke();
      }
    });
    return { image, left, top, width, height };
  }

  function show() {
    screen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    screen.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    for (const { image, left, top, width, height } of [overview, drawn]) {
      screen.drawImage(image, across(left), down(top), width * view.zoom, height * view.zoom);
    }
    Object.assign(screen, { font: "10px sans-serif", textAlign: "center", textBaseline: "middle" });
    [...CITY.marked.entries()].reverse().forEach(([rank, b]) => {
      const x = across((west[b] + east[b]) / 2), y = down((north[b] + south[b]) / 2);
      screen.beginPath();
      screen.arc(x, y, 8, 0, 2 * Math.PI);
      screen.fillStyle = "#0072b2"; screen.fill();
      screen.fillStyle = "#fff"; screen.fillText(rank + 1, x, y);
    });
    const pixelsPerMetre = view.zoom / CITY.unit, decade = 10 ** Math.floor(Math.log10(150 / pixelsPerMetre));
    const metres = [5, 2, 1].map(digit => digit * decade).find(length => length * pixelsPerMetre <= 150);
    element("scale").style.width = `${metres * pixelsPerMetre}px`;
    element("scale").textContent = metres < 1000 ? `${metres} m` : `${metres / 1000} km`;
  }

  function move(to) {
    view = to;
    element("tip").hidden = true;
    show();
    clearTimeout(resting);
    resting = setTimeout(() => { drawn = view === whole ? overview : picture(view); show(); }, 150);
  }

  function zoomBy(factor, x = canvas.clientWidth / 2, y = canvas.clientHeight / 2) {
    const [placeX, placeY] = placeAt(x, y), zoom = Math.min(Math.max(view.zoom * factor, whole.zoom / 2), 8);
    move({ x: placeX + (view.x - placeX) * view.zoom / zoom, y: placeY + (view.y - placeY) * view.zoom / zoom, zoom });
  }

  function reset() {
    const { labels, codes } = VIEWS[element("view").value];
    colours = VIEWS[element("view").value].colours;
    members = colours.map(() => []);
    for (let b = 0; b < count; b++) members[codes[b]].push(b);
    element("legend").replaceChildren(...labels.flatMap((label, kind) => members[kind].length
      ? [Object.assign(document.createElement("i"), { style: `background: ${colours[kind]}` }), label] : []));
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const [left, top] = [west, north].map(ends => ends.reduce((a, b) => Math.min(a, b)));
    const [right, bottom] = [east, south].map(ends => ends.reduce((a, b) => Math.max(a, b)));
    const zoom = 0.9 * Math.min(canvas.clientWidth / (right - left), canvas.clientHeight / (bottom - top));
    const wasWhole = view === whole;
    whole = { x: (left + right) / 2, y: (top + bottom) / 2, zoom };
    drawn = overview = picture(whole);
    move(wasWhole ? whole : view);
  }

  const probe = new OffscreenCanvas(1, 1).getContext("2d");
  function describe(screenX, screenY) {
    const [x, y] = placeAt(screenX, screenY), tip = element("tip");
    const b = ids.findIndex((_, b) => {
      if (x < west[b] || x > east[b] || y < north[b] || y > south[b]) return false;
      trace(probe, b, x, y, 1);
      return probe.isPointInPath(0, 0, "evenodd");
    });
    tip.hidden = b < 0;
    if (b < 0) return;
    const lines = VIEWS.map(({ title, labels, codes, values, step }) =>
      `${title}: ${values && codes[b] ? +(values[b] * step).toPrecision(9) : labels[codes[b]]}`);
    tip.textContent = [ids[b], ...lines].join("\n");
    tip.style.left = `${Math.min(screenX + 12, canvas.clientWidth - tip.offsetWidth)}px`;
    tip.style.top = `${Math.min(screenY + 12, canvas.clientHeight - tip.offsetHeight)}px`;
  }

  const fingers = new Map();
  canvas.onpointerdown = event => {
    fingers.set(event.pointerId, [event.offsetX, event.offsetY]);
    canvas.setPointerCapture(event.pointerId);
    describe(event.offsetX, event.offsetY);
  };
  canvas.onpointerup = canvas.onpointercancel = event => fingers.delete(event.pointerId);
  canvas.onpointerleave = event => { if (event.pointerType === "mouse") element("tip").hidden = true; };
  canvas.onpointermove = ({ pointerId, offsetX: x, offsetY: y }) => {
    if (!fingers.has(pointerId)) return describe(x, y);
    const [oldX, oldY] = fingers.get(pointerId), other = [...fingers].find(([id]) => id !== pointerId)?.[1];
    fingers.set(pointerId, [x, y]);
    if (other) zoomBy(Math.hypot(x - other[0], y - other[1]) / (Math.hypot(oldX - other[0], oldY - other[1]) || 1), ...other);
    else move({ ...view, x: view.x - (x - oldX) / view.zoom, y: view.y - (y - oldY) / view.zoom });
  };
  canvas.addEventListener("wheel", event => {
    event.preventDefault();
    zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.offsetX, event.offsetY);
  }, { passive: false });
  element("in").onclick = () => zoomBy(2);
  element("out").onclick = () => zoomBy(0.5);
  element("all").onclick = () => move(whole);
  VIEWS.forEach(({ title }, position) => element("view").add(new Option(title, position)));
  element("go").hidden = !CITY.marked.length;
  element("view").onchange = reset;
  CITY.marked.forEach((b, rank) => element("go").add(new Option(`${rank + 1}. ${ids[b]}`, b)));
  element("go").onchange = ({ target: { value: b } }) => {
    if (b) move({ x: (west[b] + east[b]) / 2, y: (north[b] + south[b]) / 2, zoom: 0.7 });
  };
  new ResizeObserver(() => canvas.clientWidth && reset()).observe(canvas);
})();
