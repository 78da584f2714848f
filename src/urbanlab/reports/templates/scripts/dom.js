/** An element. Children that are strings become text, so no name is ever read as HTML. */
function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children.filter(Boolean));
  return element;
}

const button = (text, onclick, properties = {}) => make("button", { type: "button", onclick, ...properties }, text);
const breakable = text => text.split(/(?<=_)/).flatMap((word, position) => position ? [make("wbr"), word] : word);
const counted = (count, word) => `${count.toLocaleString("en")} ${word}${count === 1 ? "" : "s"}`;
const clamp = (value, least, most) => Math.min(Math.max(value, least), most);
const readJSON = element => JSON.parse(element.textContent);

/** Text as it is compared in a search: without case, accents or full-width forms. */
const folded = text => text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
