/** The bar at the top: a search of every place, and the way to the chosen one's map and row. */
function addFinder(bar) {
  const MOST_OFFERED = 8;
  const input = make("input", { type: "search", placeholder: "Find a place", ariaLabel: "Find a place" });
  const offers = make("div", { className: "offers" }), ways = make("span", { className: "ways" });
  const finder = { follow };

  function nearest(kind) {
    const distance = ({ element }) => {
      const { top, bottom } = element.getBoundingClientRect();
      return Math.max(top - innerHeight / 2, innerHeight / 2 - bottom, 0);
    };
    const views = places.views.filter(view => view.kind === kind && view.has(places.chosen));
    return views.sort((first, second) => distance(first) - distance(second))[0];
  }

  function goTo(view) {
    view?.element.querySelector(".chosen, .live")?.scrollIntoView({ block: "center" });
  }

  function follow(source) {
    if (source !== finder) input.value = places.names.get(places.chosen) ?? "";
    offers.replaceChildren();
    const kinds = ["Map", "Table"].filter(nearest);
    ways.replaceChildren(...kinds.map(kind => button(kind, () => goTo(nearest(kind)))));
  }

  input.oninput = () => {
    const { whole, all } = places.search(input.value);
    if (all.length === 1) return places.choose(all[0], finder);
    places.mark(all, finder, whole.length === 1 ? whole[0] : null);
    if (!input.value.trim()) return;
    const offered = all.slice(0, MOST_OFFERED), names = offered.map(id => places.names.get(id));
    const told = (name, id) => names.indexOf(name) < names.lastIndexOf(name) ? `${name} [${id}]` : name;
    offers.append(
      ...offered.map((id, position) => button(told(names[position], id), () => places.choose(id))),
      make("small", {}, `${counted(all.length, "place")} found`),
    );
  };
  input.onkeydown = ({ key, isComposing }) => {
    if (key !== "Enter" || isComposing) return;
    const id = places.chosen ?? places.search(input.value).all[0];
    if (id === undefined) return;
    places.choose(id);
    goTo(nearest("Map") ?? nearest("Table"));
  };
  addEventListener("click", ({ target }) => bar.contains(target) || offers.replaceChildren());
  places.link(finder);
  bar.prepend(make("div", { className: "finder" }, input, offers), ways);
}

function addContents(bar) {
  const headings = [...document.querySelectorAll("h2")];
  const options = ["Contents", ...headings.map(heading => heading.textContent)].map(text => new Option(text));
  const list = make("select", { ariaLabel: "Contents" }, ...options);
  list.onchange = () => {
    headings[list.selectedIndex - 1]?.scrollIntoView();
    list.selectedIndex = 0;
  };
  bar.append(list);
}
