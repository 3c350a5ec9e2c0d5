// Sorting, searching and saving a table, and saying when it has more columns than fit.

const alphabet = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const cellValue = (cell) => cell.dataset.value ?? cell.textContent.trim();

// The address has the column's heading, after a minus if the order is falling.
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

function makeSearchable(block, input) {
  const key = `${block.id}.search`;
  const rows = [...block.querySelectorAll("tbody tr")];
  const words = rows.map((row) => [...row.querySelectorAll("th, .text")].map((cell) => plain(cell.textContent)));
  input.addEventListener("input", () => address.change({ [key]: input.value }));
  address.follow(key, (wanted) => {
    input.value = wanted;
    const matches = words.map((cells) => cells.some((text) => text.includes(plain(wanted))));
    rows.forEach((row, place) => row.classList.toggle("unmatched", !matches[place]));
    const found = wanted ? `${matches.filter(Boolean).length} of ` : "";
    block.querySelector(".found").textContent = `${found}${rows.length.toLocaleString("en")} rows`;
  });
}

function setUpTable(block) {
  const table = block.querySelector("table");
  const search = block.querySelector("input");
  if (table.matches(".sortable")) makeSortable(table, `${block.id}.sort`);
  if (search) makeSearchable(block, search);
  block.querySelector("[data-save]").addEventListener("click", () => {
    const rows = [...table.rows].map((row) => [...row.cells].map(cellValue));
    saveCsv(block.firstElementChild.textContent, rows);
  });
  const frame = table.parentElement;
  const watcher = new ResizeObserver(() => {
    const overflows = frame.scrollWidth > frame.clientWidth + 1;
    requestAnimationFrame(() => {
      frame.classList.toggle("overflows", overflows);
      block.querySelector(".more").hidden = !overflows;
    });
  });
  watcher.observe(frame);
  watcher.observe(table);
}
