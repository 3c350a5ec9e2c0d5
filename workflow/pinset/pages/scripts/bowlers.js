// One bowler's view, filled from their row of the table and from pages/views.py.

// Writes a chance as a percentage. Any score is possible, so no chance is ever rounded to 0% or 100%.
function percent(chance, places = 1) {
  const least = 10 ** -places;
  const text = (100 * chance).toFixed(places);
  if (Number(text) === 0) return `under ${least.toFixed(places)}%`;
  return Number(text) >= 100 ? `over ${(100 - least).toFixed(places)}%` : `${text}%`;
}

// Returns the chance of scoring `target` or more. The second argument is a `Chances` of pages/views.py.
function chanceOfAtLeast(target, { first, parts }) {
  const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
  return sum(parts.slice(Math.max(0, Math.ceil(target) - first))) / sum(parts);
}

// Writes the chance of scoring `target` or more, where `top` is the highest possible score.
function chanceInWords(target, chances, top) {
  if (target <= 0 || target > top) return target <= 0 ? "certain" : "out of reach";
  return percent(chanceOfAtLeast(target, chances));
}

// Returns a bowler's latest games, each with its number in the bowler's career and its date or week.
function gamesOf(view, average) {
  const nights = view.nights.flatMap(([when, games]) => Array(games).fill(when));
  const earlier = view.games - view.scores.length;
  return view.scores.map((score, n) => ({ game: earlier + n + 1, score, average, when: nights[n] ?? "" }));
}

// Returns what `Chart.show` needs to draw a bowler's scores in order of time. `figures` maps each heading of
// the table of bowlers to the text of this bowler's cell.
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

// Returns what `Chart.show` needs to draw a bowler's forecast. `top` is the highest possible score, and
// `whole` is the number of parts that make a chance of 1.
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

// A rate from fewer attempts than this can easily be 20 points out.
const FEW_ATTEMPTS = 20;
// With fewer attempts in all, which is about ten games, the gains rest mostly on other bowlers' balls.
const FEW_ATTEMPTS_IN_ALL = 80;

// Writes a count with its noun, such as "1 game" or "2 games".
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
// Returns the share of attempts at a spare that were made, or null if there were no attempts.
const rateOf = ({ attempts, made }) => (attempts ? made / attempts : null);
// Writes a rate of spares as a percentage. A counted rate, unlike a forecast, can be exactly 0% or 100%.
const rateInWords = (rate) => (rate === 0 || rate === 1 ? `${100 * rate}%` : percent(rate));

// Returns an item for each number of pins that the bowler has left standing. It has the bowler's `own`
// attempts and spares made, and those of all the `others` in the file.
function leavesOf(view, file) {
  const everyone = new Map(file.spares.map(([standing, attempts, made]) => [standing, { attempts, made }]));
  return view.spares.map(([standing, attempts, made]) => {
    const all = everyone.get(standing);
    return { standing, own: { attempts, made }, others: { attempts: all.attempts - attempts, made: all.made - made } };
  });
}

// Returns the title of the chart of spares. It tells of single pins, as coaches look at those first. Where no
// leave counts 1, as in five-pin, it tells of the commonest leave.
function sparesFinding(leaves, standingInWords) {
  const commonest = leaves.reduce((most, leave) => (leave.own.attempts > most.own.attempts ? leave : most));
  const { standing, own, others } = leaves.find((leave) => leave.standing === 1) ?? commonest;
  const what = standing === 1 ? "Single pins" : `With ${standingInWords(standing)} standing`;
  const made = `${own.made.toLocaleString("en")} of ${own.attempts.toLocaleString("en")} made`;
  const rough = own.attempts < FEW_ATTEMPTS ? "a rough " : "";
  const beside = others.attempts ? `, against ${rateInWords(rateOf(others))} for the other bowlers` : "";
  return `${what}: ${made}, or ${rough}${rateInWords(rateOf(own))}${beside}`;
}

// Returns the note that explains the chart of spares. It mentions only what this bowler's chart has.
function sparesNote(spares, { pinsHaveValues }) {
  const sentences = ["The bars are the spares that this bowler made."];
  if (pinsHaveValues) sentences.push("The pins standing are counted by what they are worth.");
  if (spares.some((leave) => leave.others_rate !== null)) sentences.push("The diamonds are the other bowlers together.");
  if (spares.some((leave) => leave.is_rough)) sentences.push(`A rate from under ${FEW_ATTEMPTS} attempts is rough, and its bar is faint.`);
  return sentences.join(" ");
}

// Fills the part of a bowler's view that says what to practise: the chart of spares, and what better rates
// would be worth. The part is hidden for a bowler who has no record of spares.
function showPractice(part, chart, view, file) {
  part.hidden = !view.spares;
  if (!view.spares) return;
  const leaves = leavesOf(view, file);

  const gains = part.querySelector(".gains");
  gains.hidden = !view.gains;
  if (view.gains) {
    const [bySpares, byStrikes] = view.gains.map((pins) => element("b", `${pins} pins a game`));
    gains.replaceChildren(
      ...["Making 5 more spares in every 100 attempts would add ", bySpares, ". "],
      ...["Striking with 5 more first balls in every 100 would add ", byStrikes, "."],
    );
  }
  const attempts = leaves.reduce((sum, { own }) => sum + own.attempts, 0);
  const warning = part.querySelector(".few-attempts");
  warning.hidden = attempts >= FEW_ATTEMPTS_IN_ALL;
  warning.textContent = `With only ${counted(attempts, "attempt")} at a spare, these figures are rough.`;

  const spares = leaves.map(({ standing, own, others }) => ({
    standing,
    attempts: own.attempts,
    rate: rateOf(own),
    is_rough: own.attempts < FEW_ATTEMPTS,
    others_rate: rateOf(others),
  }));
  const rateCell = (counts) => (counts.attempts ? [rateInWords(rateOf(counts)), rateOf(counts)] : "");
  const standingInWords = (standing) => counted(standing, file.pinsHaveValues ? "point" : "pin");
  chart.note.textContent = sparesNote(spares, file);
  chart.show({
    owner: view.name,
    finding: sparesFinding(leaves, standingInWords),
    datasets: { spares },
    headings: ["Standing", "Attempts", "Made", "Rate", "Other bowlers"],
    rows: leaves.map(({ standing, own, others }) => [standing, own.attempts, String(own.made), rateCell(own), rateCell(others)]),
  });
}

// Fills the table of a bowler's average in each game of the night. It is hidden if it would have only one
// row, which would repeat the average.
function showGamesOfTheNight(part, view) {
  const row = ([number, games, average]) => {
    const cells = [average, games].map((figure) => element("td", figure.toLocaleString("en")));
    return element("tr", [element("th", `Game ${number}`, { scope: "row" }), ...cells]);
  };
  part.hidden = view.by_game.length < 2;
  part.querySelector("tbody").replaceChildren(...view.by_game.map(row));
}

// Fills a part of a bowler's view with the scoresheets of the latest games, newest first.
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

// Makes a section's view show whichever bowler the address names. `charts` maps each figure to its `Chart`.
function setUpBowlers(section, charts) {
  const { views, ...file } = JSON.parse(section.querySelector(".views").textContent);
  const part = (selector) => section.querySelector(`.view ${selector}`);
  const { prefix } = section.dataset;
  const table = section.querySelector("table");
  const headings = [...table.tHead.rows[0].cells].map((cell) => cell.textContent);
  const rows = [...table.tBodies[0].rows];
  const [scores, spares, forecast] = [".scores", ".practice", ".forecast"].map((name) => charts.get(part(`${name} figure`)));
  const targets = [...section.querySelectorAll(".targets input")];
  const targetKey = (input) => `${prefix}${input.dataset.kind}`;
  let view, figures;

  // Shows the bowler's chance of reaching the target in one input, which is for a game or for a series. Until
  // the reader types a target, it is a round number a little above the bowler's usual game.
  function showTarget(input) {
    if (!view?.games) return;
    const games = Number(input.dataset.games);
    const usual = games * Math.min(file.top, 10 * Math.ceil(figures.get("Usual game") / 10 + 1));
    if (input !== document.activeElement) input.value = address.read().get(targetKey(input)) ?? usual;
    const chances = input.value && view[input.dataset.kind];
    const output = input.closest("p").querySelector("output");
    output.value = chances ? chanceInWords(Number(input.value), chances, games * file.top) : "";
  }

  // Copies a bowler's row of the table into the boxes of the view. A figure keeps any link that its cell has.
  function showFigures(row) {
    const cells = [...row.cells].map((cell, n) => [headings[n], cell]).filter(([, cell]) => cell.textContent);
    figures = new Map(cells.map(([heading, cell]) => [heading, cell.textContent]));
    const box = ([heading, cell]) => {
      const rank = () => `${asOrdinal(Number(cellValue(cell)))} of ${file.ranked.toLocaleString("en")}`;
      const [term, value] = heading === "Rank" ? ["By average", rank()] : [heading, [...cell.cloneNode(true).childNodes]];
      return element("div", [element("dt", term), element("dd", value)]);
    };
    part("dl").replaceChildren(...cells.filter(([heading]) => !["Bowler", "Recent trend"].includes(heading)).map(box));
  }

  // Fills the view for the named bowler, or for the first if `name` is empty. An unknown name gets a warning.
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
    part(".overall").textContent = view.overall;
    part(".lately").textContent = view.lately;
    part(".rough").hidden = !view.is_rough;
    part(".rough").textContent = view.games
      ? `With only ${counted(view.games, "game")}, the forecast below is rough.`
      : "There is no finished game, and so no forecast.";
    part(".scores").hidden = part(".forecast").hidden = !view.games;
    if (spares) showPractice(part(".practice"), spares, view, file);
    showGamesOfTheNight(part(".by-game"), view);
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
