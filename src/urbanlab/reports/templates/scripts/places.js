/** The page's places, which of them a search has found, and the one that is chosen. Tables and maps listen. */
const places = {
  names: new Map(Object.entries(readJSON(document.getElementById("names")))),
  found: new Set(),
  chosen: null,
  views: [],

  add(id, name) {
    if (!this.names.has(id)) this.names.set(id, name);
  },

  /** A view has an `element`, a `kind`, `has(id)`, and `follow(source)`, which is called at every change. */
  link(view) {
    this.views.push(view);
  },

  choose(id, source) {
    this.mark([], source, id);
  },

  mark(ids, source, chosen = null) {
    const top = () => source?.element?.getBoundingClientRect().top ?? 0, before = top();
    Object.assign(this, { found: new Set(ids), chosen });
    for (const view of this.views) view.follow(source);
    // Tables above may have turned to a shorter page.
    scrollBy(0, top() - before);
  },

  /** The ids whose name or id holds the words. Whole matches come first, then those that start so. */
  search(words) {
    this.index ??= Array.from(this.names, ([id, name]) => [id, folded(name), folded(id)]);
    const wanted = folded(words).trim(), whole = [], starting = [], holding = [];
    for (const [id, name, code] of wanted ? this.index : []) {
      if (name === wanted || code === wanted) whole.push(id);
      else if (name.startsWith(wanted)) starting.push(id);
      else if (name.includes(wanted) || code.includes(wanted)) holding.push(id);
    }
    return { whole, all: [...whole, ...starting, ...holding] };
  },
};
