// Drawing a chart, and reading its values by pointer, finger or keyboard.

// Draws a Vega-Lite spec in a container, as SVG and without Vega's own menu and tooltips.
function embed(container, spec) {
  const extras = { actions: false, tooltip: false, hover: false, defaultStyle: false };
  return vegaEmbed(container, spec, { renderer: "svg", ...extras });
}

// Returns where a row of a chart's values lies along x, which is the value in the row's first cell.
const placeOf = ([first]) => [first].flat().at(-1);

// One figure of the page: its drawing, the readout of its values, and its buttons.
class Chart {
  // `headings`, `rows` and `heights` are those of `Values` in charts/theme.py, and `picker` is a `Picker`.
  constructor(figure) {
    Object.assign(this, { rows: [], picked: null }, JSON.parse(figure.querySelector("script").textContent));
    const parts = [".chart", ".cursor", ".readout", ".values", "figcaption > :first-child", ".note"];
    [this.area, this.cursor, this.readout, this.table, this.heading, this.note] = parts.map((part) =>
      figure.querySelector(part),
    );
    this.drawn = Promise.resolve();
    this.table.append(element("table"));
    watchEdges(this.table, figure.querySelector(".more"));
    // A hidden chart has no width, so this also draws each one when it is first shown.
    new ResizeObserver(() => this.area.clientWidth !== this.width && this.draw()).observe(this.area);
    this.area.addEventListener("pointermove", (event) => this.point(event));
    this.area.addEventListener("pointerdown", (event) => this.point(event));
    this.area.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.read(null));
    this.area.addEventListener("focus", () => this.cursor.hidden && this.read(this.opening ?? this.places()[0]));
    this.area.addEventListener("blur", () => this.read(null));
    this.area.addEventListener("keydown", (event) => this.step(event));
    for (const button of figure.querySelectorAll("[data-save]")) {
      button.addEventListener("click", () => this.save(button.dataset.save));
    }
    figure.querySelector("[data-values]").addEventListener("click", ({ target }) => {
      this.table.hidden = !this.table.hidden;
      target.setAttribute("aria-expanded", !this.table.hidden);
      target.textContent = this.table.hidden ? "Show values" : "Hide values";
      this.listValues();
    });
    if (this.picker) this.setUpPicker(figure.querySelector("select"));
  }

  // Lets the reader pick out a series, from the list or by pressing it in the key. A second press shows all
  // the series again.
  setUpPicker(list) {
    list.addEventListener("change", () => this.pick(list.value === "" ? null : Number(list.value)));
    this.area.addEventListener("click", (event) => {
      const choice = this.choiceAt(event);
      if (choice === undefined) return;
      this.pick(choice === this.picked ? null : choice);
      list.value = this.picked ?? "";
    });
  }

  // Highlights one series, or all of them if `choice` is null. The choice lives in the spec, so that it holds
  // at another width, and in a saved picture.
  pick(choice) {
    this.picked = choice;
    this.spec.params.find(({ name }) => name === "picked").value = choice;
    this.draw();
  }

  // Returns the series whose entry in the key is under the pointer, or undefined if there is none.
  choiceAt({ clientX, clientY }) {
    const reach = 4; // pixels, as a finger is wider than an entry
    const label = [...this.area.querySelectorAll(".role-legend-label")].find((each) => {
      const { left, right, top, bottom } = each.parentNode.getBoundingClientRect();
      return left - reach <= clientX && clientX <= right + reach && top - reach <= clientY && clientY <= bottom + reach;
    });
    return this.picker?.choices.find((choice) => String(choice) === label?.textContent);
  }

  // Returns the indexes of the rows that can be read: all of them, or those of the series that is picked out.
  places() {
    const places = [...this.rows.keys()];
    if (this.picked === null) return places;
    const column = this.headings.indexOf(this.picker.heading);
    return places.filter((place) => this.rows[place][column] === this.picked);
  }

  // Gives the chart a new title, data and values, and draws it. This is for a chart whose data the page
  // supplies. An `owner` goes before the title of a saved picture, and `opening` is the first row that the
  // keyboard reads.
  show({ finding, datasets, ...values }) {
    this.heading.replaceChildren(...[finding].flat());
    Object.assign(this, values).spec.datasets = datasets;
    this.listValues();
    this.draw();
  }

  // Draws the chart at its present width. Drawings are queued, so that a slow one never lands on top of a
  // later one.
  draw() {
    this.width = this.area.clientWidth;
    this.drawn = this.drawn.then(async () => {
      if (!this.width || !this.rows.length) return;
      this.read(null);
      this.view?.finalize();
      const size = { width: this.width, height: this.width < 500 ? 320 : 380 };
      const fitted = { ...structuredClone(this.spec), ...size, autosize: { type: "fit", contains: "padding" } };
      this.view = (await embed(this.area, fitted)).view;
      this.area.firstChild.setAttribute("aria-hidden", true); // the readout speaks for it
      this.area.setAttribute("role", "img"); // in place of the role that Vega gives it
      this.area.setAttribute("aria-label", `${this.heading.textContent}. The arrow keys read the values.`);
    });
  }

  // Returns where a value lies in the chart's area, in pixels along the `channel` "x" or "y".
  pixel(channel, value) {
    const scale = this.view.scale(channel);
    const edge = this.view.origin()[channel === "x" ? 0 : 1] + this.spec.config.padding;
    return edge + scale(value) + (scale.bandwidth?.() ?? 0) / 2;
  }

  // Shows the values of the point that is nearest to the pointer.
  point({ clientX, clientY }) {
    if (!this.view) return;
    const isOnKey = this.choiceAt({ clientX, clientY }) !== undefined;
    this.area.style.cursor = isOnKey ? "pointer" : "";
    if (isOnKey) return this.read(null);
    const box = this.area.getBoundingClientRect();
    let nearest = { distance: Infinity };
    for (const place of this.places()) {
      const row = this.rows[place];
      for (const y of this.heights?.[place] ?? [undefined]) {
        const down = y === undefined ? 0 : box.top + this.pixel("y", y) - clientY;
        const distance = Math.hypot(box.left + this.pixel("x", placeOf(row)) - clientX, down);
        if (distance < nearest.distance) nearest = { distance, place, y };
      }
    }
    this.read(nearest.place, nearest.y);
  }

  // Moves the readout along the rows for an arrow, Page, Home or End key, and hides it for Escape.
  step(event) {
    const places = this.places();
    const far = places.length;
    const steps = { ArrowLeft: -1, ArrowRight: 1, PageDown: -10, PageUp: 10, Home: -far, End: far };
    if (event.key === "Escape") this.read(null);
    if (!(event.key in steps)) return;
    event.preventDefault();
    const from = Math.max(0, places.indexOf(this.place));
    this.read(places[Math.max(0, Math.min(far - 1, from + steps[event.key]))]);
  }

  // Shows the row of values at index `place` in the readout, and moves the cursor there. Null hides both. The
  // cursor is a point at height `y` if there is one, and otherwise an upright line.
  read(place, y = this.heights?.[place]?.[0]) {
    const row = this.view && this.rows[place];
    const isNew = place !== this.place;
    this.place = row ? place : null;
    this.cursor.hidden = !row;
    if (!row) return this.readout.replaceChildren();
    const line = (text, n) => (text ? element("div", [`${this.headings[n]}: `, element("b", text)]) : []);
    if (isNew) this.readout.replaceChildren(...row.map(shownText).flatMap(line));
    const x = this.pixel("x", placeOf(row));
    const [bottom, top] = this.view.scale("y").range();
    const plotTop = this.view.origin()[1] + this.spec.config.padding;
    this.cursor.classList.toggle("point", y !== undefined);
    Object.assign(this.cursor.style, {
      left: `${x}px`,
      top: `${y === undefined ? plotTop : this.pixel("y", y)}px`,
      height: `${y === undefined ? bottom - top : 12}px`,
    });
    // Beside the cursor where there is room, and otherwise at the far edge.
    const width = this.readout.offsetWidth;
    const left = x > this.width / 2 ? x - width - 12 : x + 12;
    this.readout.style.transform = `translateX(${Math.max(0, Math.min(this.width - width, left))}px)`;
  }

  // Fills the chart's table of values, if the reader has opened it.
  listValues() {
    if (this.table.hidden) return;
    const heading = (text, n) => element("th", text, { scope: "col", className: n ? "" : "naming" });
    const cell = (text, n) => (n ? element("td", text) : element("th", text, { scope: "row" }));
    const head = element("thead", element("tr", this.headings.map(heading)));
    const body = element("tbody", this.rows.map((row) => element("tr", row.map(shownText).map(cell))));
    this.table.style.setProperty("--columns", this.headings.length);
    this.table.firstChild.replaceChildren(head, body);
  }

  // Downloads the chart's values as "csv", or its picture as "svg" or "png".
  save(ending) {
    const title = (this.owner ? `${this.owner}: ` : "") + this.heading.textContent;
    if (ending === "csv") saveCsv(title, [this.headings, ...this.rows]);
    else savePicture(structuredClone(this.spec), title, this.note.textContent.split(/(?<=\.) /), ending);
  }
}
