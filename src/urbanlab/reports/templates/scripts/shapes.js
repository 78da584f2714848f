// Reads what geo/outlines.py packs. In its units, x runs east and y south.
function inflated(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
  return fflate.unzlibSync(bytes);
}

const unpackedList = text => JSON.parse(new TextDecoder().decode(inflated(text)));

function unpackedNumbers(text) {
  const bytes = inflated(text), n = bytes.length / 4, values = new Int32Array(n);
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

/** Points, lines or polygons, by their position in the layer. */
class Shapes {
  constructor(packed) {
    this.kind = packed.kind;
    for (const name of ["paths", "corners", "x", "y"]) this[name] = summed(unpackedNumbers(packed[name]));
    const { paths, corners, x, y } = this, count = this.count = paths.length - 1;
    const [west, east, north, south] = [1, -1, 1, -1].map(sign => new Float64Array(count).fill(sign * Infinity));
    for (let shape = 0; shape < count; shape++) {
      for (let i = corners[paths[shape]]; i < corners[paths[shape + 1]]; i++) {
        west[shape] = Math.min(west[shape], x[i]); east[shape] = Math.max(east[shape], x[i]);
        north[shape] = Math.min(north[shape], y[i]); south[shape] = Math.max(south[shape], y[i]);
      }
    }
    Object.assign(this, { west, east, north, south });
  }

  size(shape) {
    return Math.max(this.east[shape] - this.west[shape], this.south[shape] - this.north[shape]);
  }

  meets(shape, { left, top, right, bottom }) {
    return this.east[shape] >= left && this.west[shape] <= right && this.south[shape] >= top && this.north[shape] <= bottom;
  }

  /** Add a shape to a canvas's path. */
  trace(pen, shape, { left, top, scale }) {
    const { paths, corners, x, y } = this;
    for (let path = paths[shape]; path < paths[shape + 1]; path++) {
      pen.moveTo((x[corners[path]] - left) * scale, (y[corners[path]] - top) * scale);
      for (let i = corners[path] + 1; i < corners[path + 1]; i++) pen.lineTo((x[i] - left) * scale, (y[i] - top) * scale);
      if (this.kind === "polygons") pen.closePath();
    }
  }

  /** From west to east, where a polygon's edges cross a level line. It is inside between each pair. */
  crossings(shape, level) {
    const { paths, corners, x, y } = this, found = [];
    for (let path = paths[shape]; path < paths[shape + 1]; path++) {
      for (let i = corners[path], j = corners[path + 1] - 1; i < corners[path + 1]; j = i++) {
        if (y[i] > level !== y[j] > level) found.push(x[i] + (x[j] - x[i]) * (level - y[i]) / (y[j] - y[i]));
      }
    }
    return found.sort((a, b) => a - b);
  }

  /** A point well inside a shape. The middle of its box may lie in a courtyard, or in the sea. */
  anchor(shape) {
    const height = this.south[shape] - this.north[shape];
    let best = [(this.west[shape] + this.east[shape]) / 2, this.north[shape] + height / 2], most = 0;
    for (let step = 1; step < 12 && height; step++) {
      const level = this.north[shape] + height * step / 12, ends = this.crossings(shape, level);
      for (let i = 0; i < ends.length; i += 2) {
        const middle = (ends[i] + ends[i + 1]) / 2, room = this.clearance(shape, middle, level);
        if (room > most) [best, most] = [[middle, level], room];
      }
    }
    return best;
  }

  /** The distance from a point to a polygon's nearest edge. */
  clearance(shape, px, py) {
    const { paths, corners, x, y } = this;
    let least = Infinity;
    for (let path = paths[shape]; path < paths[shape + 1]; path++) {
      for (let i = corners[path], j = corners[path + 1] - 1; i < corners[path + 1]; j = i++) {
        const dx = x[j] - x[i], dy = y[j] - y[i];
        const along = clamp(((px - x[i]) * dx + (py - y[i]) * dy) / (dx * dx + dy * dy || 1), 0, 1);
        least = Math.min(least, Math.hypot(x[i] + along * dx - px, y[i] + along * dy - py));
      }
    }
    return least;
  }

  /** The smallest polygon around a point, or else the nearest speck within `reach`. Otherwise -1. */
  at(x, y, reach) {
    const near = { left: x - reach, right: x + reach, top: y - reach, bottom: y + reach };
    let best = -1, least = Infinity;
    for (let shape = 0; shape < this.count; shape++) {
      if (!this.meets(shape, near)) continue;
      const size = this.size(shape), inside = this.crossings(shape, y).filter(end => end < x).length % 2;
      const away = Math.hypot(this.west[shape] + size / 2 - x, this.north[shape] + size / 2 - y);
      const score = inside ? -1 / size : size < reach ? away : Infinity;
      if (score <= least && score < Infinity) [best, least] = [shape, score];
    }
    return best;
  }
}
