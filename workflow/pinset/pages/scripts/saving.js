// Saving a table or a chart as a file.

// Has the browser save `blob` as a file that is named after `title`.
function download(title, ending, blob) {
  const name = title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "").slice(0, 80) || "pinset";
  const link = element("a", [], { href: URL.createObjectURL(blob), download: `${name}.${ending}` });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// A spreadsheet runs a cell that opens with one of these, and may start a cell after ; or a tab.
const FORMULA = /(^|[;\t\r\n])(?=[\s\p{Cc}\p{Cf}"]*[-=+@－＝＋＠﹣﹦﹢﹫])/gu;

// A cell is a plain value, or a pair: the text that is shown, and the number that is saved.
const shownText = (cell) => String([cell].flat()[0] ?? "");
const savedText = (cell) => String([cell].flat().at(-1) ?? "");

// Writes one cell for a CSV file. Text is quoted, and gains an apostrophe wherever a formula could start.
function csvCell(cell) {
  const text = savedText(cell);
  if (/^-?[0-9]+(\.[0-9]+)?(e-[0-9]+)?$/.test(text)) return text;
  return `"${text.replace(FORMULA, "$1'").replaceAll('"', '""')}"`;
}

// Downloads rows of cells as a CSV file.
function saveCsv(title, rows) {
  const lines = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`);
  // Excel reads UTF-8 only after a byte-order mark.
  download(title, "csv", new Blob(["\ufeff", ...lines], { type: "text/csv" }));
}

// Downloads a chart as an SVG or PNG picture, at one size and with its title, whatever the screen.
async function savePicture(spec, title, subtitle, ending) {
  const { view } = await embed(element("div"), { ...spec, width: 720, title: { text: title, subtitle } });
  const blob =
    ending === "svg"
      ? new Blob([await view.toSVG()], { type: "image/svg+xml" })
      : await view.toCanvas(2).then((canvas) => new Promise((done) => canvas.toBlob(done)));
  view.finalize();
  download(title, ending, blob);
}
