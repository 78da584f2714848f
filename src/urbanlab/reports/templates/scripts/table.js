/** A table that sorts, filters and turns pages. It takes its rows from the plain table that the page came with. */
class Table {
  kind = "Table";
  static SHORT = 25;
  static PRINTED_EMS = 66; // A4 or Letter, upright, in the size of type that page.css prints

  constructor(element) {
    const plain = element.querySelector("table"), [head, ...lines] = plain.rows;
    this.element = element;
    this.links = new Map(Array.from(plain.querySelectorAll("a"), link => [link.textContent, link.getAttribute("href")]));
    this.rows = lines.map((line, position) => {
      const cells = [];
      for (let cell = line.firstElementChild; cell; cell = cell.nextElementSibling) cells.push(cell.textContent);
      return { id: line.getAttribute("data-place"), cells: [...cells, String(position + 1)] };
    });
    const headers = [...head.cells, make("th", { className: "number" }, "#")];
    this.columns = headers.map(({ textContent: header, className }, index) => ({
      header, index, className, ...columnWidths(header, this.rows.map(row => row.cells[index])),
      filter: make("input", { placeholder: className ? "> 0" : "", ariaLabel: `Filter ${header}`, oninput: () => this.select() }),
    }));
    this.numbering = this.columns.pop();
    const named = +element.dataset.names;
    this.names = this.columns.slice(named > 1 ? named : 0, named + 1);
    this.alike = new Set(this.rows.map(row => this.names.map(({ index }) => row.cells[index]).join())).size < lines.length;
    this.ids = new Set(this.rows.map(row => row.id).filter(id => id !== null));
    for (const row of this.ids.size ? this.rows : []) places.add(row.id, row.cells[named]);
    this.sorted = this.shown = this.rows;
    this.first = 0;
    this.body = make("div", { className: "bands" });
    plain.replaceWith(this.tools(), this.body, this.pager());
    places.link(this);
    this.fit();
    addEventListener("resize", () => this.fit());
    addEventListener("beforeprint", () => this.body.after(this.printed = this.forPrint()));
    addEventListener("afterprint", () => this.printed?.remove());
  }

  tools() {
    this.search = make("input", { type: "search", placeholder: "Search this table", ariaLabel: "Search this table" });
    this.search.oninput = () => this.select();
    const filter = button("Filter", () => {
      filter.ariaPressed = this.element.classList.toggle("filtering");
      for (const column of this.columns) column.filter.value = "";
      this.select();
    }, { title: "Under each header: a word, = East, > 5 or 2..4" });
    return make("div", { className: "tools", hidden: this.rows.length <= 10 && !this.ids.size }, this.search, filter);
  }

  pager() {
    const turn = pages => () => this.draw(this.first + pages * this.size);
    this.sizes = make("select", { ariaLabel: "Rows on a page", onchange: () => this.draw(this.first) },
      ...[10, Table.SHORT, 100, 1000].map(size => new Option(`${size} rows`, size)));
    this.status = make("span", { role: "status" });
    this.back = button("‹", turn(-1), { ariaLabel: "Previous page" });
    this.next = button("›", turn(1), { ariaLabel: "Next page" });
    return this.foot = make("div", { className: "pager" }, this.back, this.next, this.sizes, this.status);
  }

  get size() {
    return +this.sizes.value;
  }

  bands(room) {
    const bands = bandsOf(this.columns, this.names, room);
    // Where names repeat, numbers tell which rows of two bands belong together.
    return bands.length > 1 && this.alike ? bandsOf(this.columns, [this.numbering, ...this.names], room) : bands;
  }

  fit() {
    const room = this.body.clientWidth / parseFloat(getComputedStyle(this.body).fontSize);
    if (room === this.room) return;
    this.room = room;
    this.layout = this.bands(room);
    const cramped = this.layout.length > 1 || room < 40;
    this.sizes.value = cramped && this.rows.length > Table.SHORT ? 10 : Table.SHORT;
    this.body.replaceChildren(...this.layout.map(band => this.frame(band, true)));
    this.draw(this.first);
  }

  /** A band's table with no rows yet. */
  frame(band, live) {
    const width = band.reduce((sum, { width }) => sum + width, 0), line = make("tr");
    for (const { column, width: own } of band) {
      const title = make(live ? "button" : "span", { onclick: () => this.sort(column) }, ...breakable(column.header));
      const filter = live && (band === this.layout[0] || !this.names.includes(column));
      line.append(make("th", { className: column.className, scope: "col", style: `width: ${100 * own / width}%`, column },
        title, filter && column !== this.numbering && column.filter));
    }
    return make("table", { style: `width: min(${width}em, 100%)` }, make("thead", {}, line), make("tbody"));
  }

  line(row, band) {
    const line = make("tr");
    for (const { column: { index, className } } of band) {
      const text = row.cells[index], href = this.links.get(text);
      line.append(make("td", className ? { className } : {}, ...href ? [make("a", { href }, text)] : breakable(text)));
    }
    return line;
  }

  draw(first) {
    this.first = first - first % this.size;
    const rows = this.shown.slice(this.first, this.first + this.size), count = this.shown.length;
    this.layout.forEach((band, position) => this.body.children[position].tBodies[0].replaceChildren(
      ...rows.map(row => this.linked(this.line(row, band), row.id))));
    this.highlight();
    for (const header of this.body.querySelectorAll("th")) {
      header.ariaSort = header.column === this.by ? (this.direction > 0 ? "ascending" : "descending") : null;
    }
    const span = rows.length < count ? `${this.first + 1} to ${this.first + rows.length} of ` : "";
    const whole = count < this.rows.length ? `, out of ${this.rows.length.toLocaleString("en")}` : "";
    this.status.textContent = span + counted(count, "row") + whole;
    this.back.disabled = !this.first;
    this.next.disabled = this.first + this.size >= count;
    this.foot.hidden = !span && !whole && count <= Table.SHORT;
  }

  linked(line, id) {
    if (id === null) return line;
    Object.assign(line, { className: "place", tabIndex: 0, place: id });
    line.onclick = () => places.choose(id === places.chosen ? null : id, this);
    line.onkeydown = ({ key }) => key === "Enter" && line.click();
    return line;
  }

  highlight() {
    for (const line of this.body.querySelectorAll(".place")) {
      line.classList.toggle("chosen", line.place === places.chosen);
      line.classList.toggle("found", !this.narrowed && places.found.has(line.place));
    }
  }

  sort(column) {
    this.direction = column === this.by ? -this.direction : 1;
    this.by = column === this.by && this.direction > 0 ? null : column;
    this.sorted = this.by ? sortedRows(this.rows, column.index, this.direction) : this.rows;
    this.narrow();
    this.draw(0);
  }

  narrow() {
    const filtered = this.columns.filter(column => column.filter.value);
    const tests = filtered.map(({ filter, className, index }) => [index, cellTest(filter.value, !!className)]);
    this.shown = this.sorted.filter(rowTest(this.search.value))
      .filter(row => tests.every(([index, test]) => test(row.cells[index])));
    this.narrowed = this.shown.length < this.rows.length;
  }

  /** After a search or a filter. What is left is marked on the maps. */
  select() {
    this.narrow();
    this.draw(0);
    if (!this.ids.size) return;
    const ids = new Set(this.narrowed ? this.shown.map(row => row.id) : []);
    if (ids.size === 1) places.choose([...ids][0], this);
    else places.mark(ids, this);
  }

  has(id) {
    return this.ids.has(id);
  }

  follow(source) {
    const position = () => this.shown.findIndex(row => row.id === places.chosen);
    if (source === this || !this.has(places.chosen)) return this.highlight();
    if (position() < 0) {
      for (const input of [this.search, ...this.columns.map(column => column.filter)]) input.value = "";
      this.narrow();
    }
    this.draw(position());
  }

  /** Every row and column, in the order on the screen, whatever is searched for. */
  forPrint() {
    this.printed?.remove();
    return make("div", { className: "printed" }, ...this.bands(Table.PRINTED_EMS).map(band => {
      const table = this.frame(band, false), body = table.tBodies[0];
      for (const row of this.sorted) body.append(this.line(row, band));
      return table;
    }));
  }
}
