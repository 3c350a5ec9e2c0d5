// Drawing a chart, and reading its values by pointer, finger or keyboard.

function embed(container, spec) {
  const extras = { actions: false, tooltip: false, hover: false, defaultStyle: false };
  return vegaEmbed(container, spec, { renderer: "svg", ...extras });
}

const placeOf = ([first]) => [first].flat().at(-1);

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

  // A series is picked out from the list, or by pressing it in the key. A second press shows all again.
  setUpPicker(list) {
    list.addEventListener("change", () => this.pick(list.value === "" ? null : Number(list.value)));
    this.area.addEventListener("click", (event) => {
      const choice = this.choiceAt(event);
      if (choice === undefined) return;
      this.pick(choice === this.picked ? null : choice);
      list.value = this.picked ?? "";
    });
  }

  // The choice lives in the spec, so that it holds at another width, and in a saved picture.
  pick(choice) {
    this.picked = choice;
    this.spec.params.find(({ name }) => name === "picked").value = choice;
    this.draw();
  }

  // The series whose entry in the key is under the pointer, if there is one.
  choiceAt({ clientX, clientY }) {
    const reach = 4; // pixels, as a finger is wider than an entry
    const label = [...this.area.querySelectorAll(".role-legend-label")].find((each) => {
      const { left, right, top, bottom } = each.parentNode.getBoundingClientRect();
      return left - reach <= clientX && clientX <= right + reach && top - reach <= clientY && clientY <= bottom + reach;
    });
    return this.picker?.choices.find((choice) => String(choice) === label?.textContent);
  }

  // The places of the rows that can be read: all of them, or those of the series that is picked out.
  places() {
    const places = [...this.rows.keys()];
    if (this.picked === null) return places;
    const column = this.headings.indexOf(this.picker.heading);
    return places.filter((place) => this.rows[place][column] === this.picked);
  }

  // For a chart whose data the page supplies. `owner` goes before the title of a saved picture.
  show({ finding, datasets, ...values }) {
    this.heading.replaceChildren(...[finding].flat());
    Object.assign(this, values).spec.datasets = datasets;
    this.listValues();
    this.draw();
  }

  // Drawings are queued, so that a slow one never lands on top of a later one.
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

  // Where a value lies in the chart's area, in pixels.
  pixel(channel, value) {
    const scale = this.view.scale(channel);
    const edge = this.view.origin()[channel === "x" ? 0 : 1] + this.spec.config.padding;
    return edge + scale(value) + (scale.bandwidth?.() ?? 0) / 2;
  }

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

  // Shows one row of the values, or with null none.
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

  listValues() {
    if (this.table.hidden) return;
    const heading = (text, n) => element("th", text, { scope: "col", className: n ? "" : "naming" });
    const cell = (text, n) => (n ? element("td", text) : element("th", text, { scope: "row" }));
    const head = element("thead", element("tr", this.headings.map(heading)));
    const body = element("tbody", this.rows.map((row) => element("tr", row.map(shownText).map(cell))));
    this.table.style.setProperty("--columns", this.headings.length);
    this.table.firstChild.replaceChildren(head, body);
  }

  save(ending) {
    const title = (this.owner ? `${this.owner}: ` : "") + this.heading.textContent;
    if (ending === "csv") saveCsv(title, [this.headings, ...this.rows]);
    else savePicture(structuredClone(this.spec), title, this.note.textContent.split(/(?<=\.) /), ending);
  }
}
