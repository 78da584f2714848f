// Tables come first, because they know the places' names.
for (const element of document.querySelectorAll(".table")) new Table(element);

const layers = Array.from(document.querySelectorAll("script.layer"), readJSON).map(({ extent, metres, ids, shapes }) => (
  { extent, metres, ids: unpackedList(ids), shapes: new Shapes(shapes) }));
for (const element of document.querySelectorAll(".map")) {
  const data = readJSON(element.querySelector("script"));
  new (data.backdrop ? BuildingMap : PlaceMap)(element, data, layers[element.dataset.layer]).start();
}

const bar = document.querySelector("nav");
addContents(bar);
if (places.names.size) addFinder(bar);
