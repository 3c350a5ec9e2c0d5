// One bowler's view, filled from their row of the table and from pages/views.py.

// Any score is possible, so no chance is ever rounded to 0% or 100%.
function percent(chance, places = 1) {
  const least = 10 ** -places;
  const text = (100 * chance).toFixed(places);
  if (Number(text) === 0) return `under ${least.toFixed(places)}%`;
  return Number(text) >= 100 ? `over ${(100 - least).toFixed(places)}%` : `${text}%`;
}

function chanceOfAtLeast(target, { first, parts }) {
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  return sum(parts.slice(Math.max(0, Math.ceil(target) - first))) / sum(parts);
}

function chanceInWords(target, chances, top) {
  if (target <= 0 || target > top) return target <= 0 ? "certain" : "out of reach";
  return percent(chanceOfAtLeast(target, chances));
}

// The latest games, each with its number in the bowler's career and its date or week.
function gamesOf(view, average) {
  const nights = view.nights.flatMap(([when, games]) => Array(games).fill(when));
  const earlier = view.games - view.scores.length;
  return view.scores.map((score, n) => ({ game: earlier + n + 1, score, average, when: nights[n] ?? "" }));
}

function scoresChart(view, figures, games, { isOrderAssumed }) {
  const { trend } = view;
  const doubt = isOrderAssumed ? " if the assumed order is right" : "";
  const change = trend ? `, lately ${trend > 0 ? "up" : "down"} ${Math.abs(trend)} pins a game${doubt}` : "";
  const latest = games.length < view.games ? `; these are the latest ${games.length} games` : "";
  return {
    finding: `The average is ${figures.get("Average")}${change}, and the high game ${figures.get("High game")}${latest}`,
    datasets: { games },
    headings: ["Game", "Score", "When"],
    rows: games.map(({ game, score, when }) => [game, score, when]),
    opening: games.length - 1,
  };
}

function forecastChart(view, figures, games, { top, whole }) {
  const { first, parts } = view.game;
  const forecast = parts.map((part, n) => ({ score: first + n, probability: part / whole }));
  // Only a score of 0 or better is certain, however the parts were rounded.
  const orBetter = (score) => Math.min(Math.round(whole * chanceOfAtLeast(score, view.game)), score ? whole - 1 : whole);
  const row = ({ score, probability }) => [
    score,
    [chanceInWords(score, view.game, top), orBetter(score) / whole],
    [percent(probability, 2), probability],
  ];
  return {
    finding: `Eight games in ten should score from ${figures.get("Bad game")} to ${figures.get("Good game")}`,
    datasets: { games, forecast },
    headings: ["Score", "This or better", "Exactly this"],
    rows: forecast.map(row),
    opening: figures.get("Usual game") - first,
  };
}

function showScoresheets(part, view, games) {
  const row = (cells) => element("tr", cells.map((cell) => element("td", String(cell))));
  const sheet = ({ game, marks, totals }) => {
    const when = games.find((each) => each.game === game)?.when;
    const caption = element("caption", `Game ${game}${when ? ` (${when})` : ""}: ${totals.at(-1)}`);
    return element("table", [caption, element("tbody", [row(marks), row(totals)])]);
  };
  const count = view.scoresheets.length;
  part.hidden = !count;
  part.querySelector(".note").textContent =
    count > 1 ? `The latest ${count} games that have their balls, newest first.` : "";
  part.lastChild.replaceChildren(...view.scoresheets.map(sheet).reverse());
}

function setUpBowlers(section, charts) {
  const { views, ...file } = JSON.parse(section.querySelector(".views").textContent);
  const part = (selector) => section.querySelector(`.view ${selector}`);
  const { prefix } = section.dataset;
  const table = section.querySelector("table");
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  const rows = [...table.tBodies[0].rows];
  const [scores, forecast] = [...section.querySelectorAll("figure")].map((figure) => charts.get(figure));
  const targets = [...section.querySelectorAll(".targets input")];
  const targetKey = (input) => `${prefix}${input.dataset.kind}`;
  let view, figures;

  function showTarget(input) {
    if (!view?.games) return;
    const games = Number(input.dataset.games);
    const usual = games * Math.min(file.top, 10 * Math.ceil(figures.get("Usual game") / 10 + 1));
    if (input !== document.activeElement) input.value = address.read().get(targetKey(input)) ?? usual;
    const chances = input.value && view[input.dataset.kind];
    const output = input.closest("p").querySelector("output");
    output.value = chances ? chanceInWords(Number(input.value), chances, games * file.top) : "";
  }

  // A figure keeps any link that its cell has.
  function showFigures(row) {
    const cells = [...row.cells].map((cell, n) => [headings[n], cell]).filter(([, cell]) => cell.textContent);
    figures = new Map(cells.map(([heading, cell]) => [heading, cell.textContent]));
    const box = ([heading, cell]) => {
      const rank = () => `${asOrdinal(Number(cellValue(cell)))} of ${file.ranked.toLocaleString("en")}`;
      const [term, value] = heading === "Rank" ? ["By average", rank()] : [heading, [...cell.cloneNode(true).childNodes]];
      return element("div", [element("dt", term), element("dd", value)]);
    };
    part("dl").replaceChildren(...cells.filter(([heading]) => !["Bowler", "Direction"].includes(heading)).map(box));
  }

  function showBowler(name) {
    const place = name ? findName(views.map((each) => each.name), name) : 0;
    view = views[place];
    part(".name").textContent = view?.name ?? "No such bowler";
    part("select").value = view?.name ?? "";
    part(".unknown").textContent = view ? "" : `This page has no bowler named “${name}”. Choose one from the list.`;
    part(".unknown").hidden = Boolean(view);
    part(".known").hidden = !view;
    if (!view) return;
    showFigures(rows[place]);
    part(".lately").textContent = view.lately;
    part(".rough").hidden = !view.is_rough;
    part(".rough").textContent = view.games
      ? `With only ${view.games} game${view.games > 1 ? "s" : ""}, this forecast is rough.`
      : "There is no finished game, and so no forecast.";
    part(".forecast").hidden = !view.games;
    const games = gamesOf(view, Number(figures.get("Average")));
    showScoresheets(part(".scoresheets"), view, games);
    if (!view.games) return;
    scores.show({ owner: view.name, ...scoresChart(view, figures, games, file) });
    forecast.show({ owner: view.name, ...forecastChart(view, figures, games, file) });
    targets.forEach(showTarget);
  }

  const choose = ({ target }) => address.change(viewOf(prefix, "bowler", target.value), { step: true });
  part("select").addEventListener("change", choose);
  address.follow(`${prefix}bowler`, showBowler);
  for (const input of targets) {
    input.addEventListener("input", () => address.change({ [targetKey(input)]: input.value }));
    address.follow(targetKey(input), () => showTarget(input));
  }
}
