// A table that is too wide is cut into bands of columns, one under the other. Each repeats the names.
const ruler = document.createElement("canvas").getContext("2d");

/** In ems: the width that a column needs, with its words wrapped, and the width that it would like. */
function columnWidths(header, cells) {
  const PADDING = 1.1, WRAPPED = 10, WIDEST = 60;
  const ems = (texts, weight) => {
    ruler.font = `${weight} 14px ${getComputedStyle(document.body).fontFamily}`;
    return Math.max(0, ...texts.map(text => ruler.measureText(text.replace(/\d/g, "0")).width / 13.5));
  };
  const longest = cells.reduce((most, text) => Math.max(most, text.length), 0);
  const sample = [0, 0.7].flatMap(slack => cells.filter(text => text.length >= longest * (1 - slack)).slice(0, 100));
  const content = ems(sample, 400);
  const need = Math.min(Math.max(content, ems(header.split(/(?<=_)|\s+/), 700), 2), WRAPPED);
  const wish = Math.min(Math.max(content, ems([header], 700), need), WIDEST);
  return { need: need + PADDING, wish: wish + 2 * PADDING };
}

/** Lists of columns, each with its `width`, that fit in `room` ems. Those that are `repeated` start each. */
function bandsOf(columns, repeated, room) {
  const total = (some, size) => some.reduce((sum, column) => sum + column[size], 0);
  const bands = total(columns, "need") <= room ? [columns] : [[...repeated]];
  for (const column of columns.filter(column => !bands[0].includes(column))) {
    const band = bands.at(-1);
    if (band.length > repeated.length && total(band, "need") + column.need > room) bands.push([...repeated, column]);
    else band.push(column);
  }
  return bands.map(band => {
    const need = total(band, "need"), share = clamp((room - need) / (total(band, "wish") - need || 1), 0, 1);
    return band.map(column => ({ column, width: column.need + share * (column.wish - column.need) }));
  });
}
