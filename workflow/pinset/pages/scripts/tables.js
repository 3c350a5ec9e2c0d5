// Sorting, searching and saving a table, and saying when it has more columns than fit.

const alphabet = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
// Returns the value by which a table's cell is sorted and saved.
const cellValue = (cell) => cell.dataset.value ?? cell.textContent.trim();
// Returns text in the form in which a search compares it.
const searchable = (text) => plain(text).replaceAll("'", "");

// Lets the reader sort a table by pressing a heading. Under `key`, the address has the column's heading,
// after a minus if the order is falling.
function makeSortable(table, key) {
  const headings = [...table.tHead.rows[0].cells];
  const asGiven = [...table.tBodies[0].rows];
  for (const heading of headings) {
    heading.firstChild.addEventListener("click", () => {
      const order = heading.getAttribute("aria-sort");
      const isPlace = ["Place", "Rank", "Line"].includes(heading.textContent);
      const falls = order ? order === "ascending" : heading.matches(".number") && !isPlace;
      address.change({ [key]: (falls ? "-" : "") + heading.textContent });
    });
  }
  address.follow(key, (order) => {
    const sign = order.startsWith("-") ? -1 : 1;
    const column = headings.findIndex((heading) => heading.textContent === order.replace(/^-/, ""));
    headings.forEach((heading) => heading.removeAttribute("aria-sort"));
    headings[column]?.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const compare = headings[column]?.matches(".number") ? (a, b) => a - b : alphabet.compare;
    const byColumn = (...rows) => {
      const [a, b] = rows.map((row) => cellValue(row.cells[column]));
      return a === "" || b === "" ? (a === "") - (b === "") : sign * compare(a, b); // blanks last
    };
    table.tBodies[0].append(...(column < 0 ? asGiven : [...asGiven].sort(byColumn)));
  });
}

// Returns true or false for each row, by whether it has the `wanted` text. The text's numbers are taken whole
// if any row has them so: Team 1 finds Team 01, and not Team 10.
function rowsWith(wanted, rows) {
  const literal = wanted.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const whole = literal.replace(/\d+/g, "(?<!\\d)0*$&(?!\\d)");
  const [strictly, loosely] = [whole, literal]
    .map((pattern) => new RegExp(pattern))
    .map((pattern) => rows.map((cells) => cells.some((text) => pattern.test(text))));
  return strictly.includes(true) ? strictly : loosely;
}

// Lets the reader filter a block's table by typing in `input`. The address keeps the search.
function makeSearchable(block, input) {
  const key = `${block.id}.search`;
  const rows = [...block.querySelectorAll("tbody tr")];
  const words = rows.map((row) => [...row.querySelectorAll("th, .text")].map((cell) => searchable(cell.textContent)));
  input.addEventListener("input", () => address.change({ [key]: input.value }));
  address.follow(key, (wanted) => {
    input.value = wanted;
    const matches = rowsWith(searchable(wanted), words);
    rows.forEach((row, place) => row.classList.toggle("unmatched", !matches[place]));
    const found = wanted ? `${matches.filter(Boolean).length} of ` : "";
    block.querySelector(".found").textContent = `${found}${rows.length.toLocaleString("en")} rows`;
  });
}

// Marks the cells of any column that an edge of the scrolling frame cuts, so that they show only an ellipsis.
// Part of a figure would read as another figure. `stuckWidth` is the width of the column that stays in view.
function markCutColumns(frame, table, stuckWidth) {
  const box = frame.getBoundingClientRect();
  const [from, to] = [box.left + stuckWidth, box.left + frame.clientWidth];
  const padding = parseFloat(getComputedStyle(table.rows[0].cells[0]).paddingLeft);
  const cuts = [...table.rows[0].cells].map((heading) => {
    const { left, right, width } = heading.getBoundingClientRect();
    const crosses = (edge) => left + padding < edge && edge < right - padding;
    if (width > to - from) return undefined; // no scrolling would show it whole
    return crosses(to) ? "right" : frame.scrollLeft > 0 && crosses(from) ? "left" : undefined;
  });
  for (const cell of table.querySelectorAll("td")) {
    const cut = cuts[cell.cellIndex];
    if (!cut) delete cell.dataset.cut;
    else if (cut !== cell.dataset.cut) cell.dataset.cut = cut;
  }
}

// Shows `sign` while the frame's table is too wide for it, and keeps the keyboard's focus clear of
// the heading and the column that stay in view.
function watchEdges(frame, sign) {
  const table = frame.querySelector("table");
  function update() {
    const overflows = frame.scrollWidth > frame.clientWidth + 1;
    frame.classList.toggle("overflows", overflows);
    sign.hidden = !overflows;
    if (!table.tHead?.rows.length) return;
    // Names that would leave no room for the figures scroll away with them.
    const namesWidth = table.querySelector(".naming")?.offsetWidth ?? 0;
    const stuckWidth = frame.classList.toggle("crowded", namesWidth > 0.6 * frame.clientWidth) ? 0 : namesWidth;
    frame.style.setProperty("--stuck-height", `${table.tHead.offsetHeight}px`);
    frame.style.setProperty("--stuck-width", `${stuckWidth}px`);
    markCutColumns(frame, table, stuckWidth);
  }
  const watcher = new ResizeObserver(() => requestAnimationFrame(update));
  watcher.observe(frame);
  watcher.observe(table);
  new MutationObserver(update).observe(table, { childList: true, subtree: true });
  frame.addEventListener("scroll", update);
  // A browser leaves alone what is partly in view.
  table.addEventListener("focusin", ({ target }) => {
    if (target.matches(":focus-visible")) target.scrollIntoView({ block: "nearest", inline: "nearest" });
  });
}

// Makes a block's table sortable and searchable where it asks for that, and wires its button to save a CSV
// file.
function setUpTable(block) {
  const table = block.querySelector("table");
  const search = block.querySelector("input");
  if (table.matches(".sortable")) makeSortable(table, `${block.id}.sort`);
  if (search) makeSearchable(block, search);
  block.querySelector("[data-save]").addEventListener("click", () => {
    const saved = block.querySelector(".saved")?.textContent;
    const rows = saved ? JSON.parse(saved) : [...table.rows].map((row) => [...row.cells].map(cellValue));
    saveCsv(block.firstElementChild.textContent, rows);
  });
  watchEdges(table.parentElement, block.querySelector(".more"));
}
