// A league's race, any week's matches and any team's view, filled from pages/team_views.py.

const isKnown = (value) => value !== null && value !== undefined;
// Writes a number with commas, and with at most three decimal places.
const inFigures = (number) => number.toLocaleString("en", { maximumFractionDigits: 3 });
// Writes a number of points, such as "1 point" or "2.5 points".
const inPoints = (points) => `${inFigures(points)} point${points === 1 ? "" : "s"}`;

// Fills a table with `rows`, and its foot with `totals`, and returns the table. A column has a `heading` and
// a `value` for each row, and may `show` a row as more than its value. The first column names the rows. Any
// other column that has nothing in it is left out.
function fillTable(table, allColumns, rows, totals = []) {
  const values = (column) => [...rows, ...totals].map(column.value).filter(isKnown);
  const columns = allColumns.filter((column, n) => n === 0 || values(column).length);
  const kinds = columns.map((column) => (typeof values(column)[0] === "number" ? "number" : "text"));
  const className = (n) => `${kinds[n]}${n ? "" : " naming"}${columns[n].isShort ? " short" : ""}`;
  function cell(row, column, n) {
    const value = column.value(row);
    const text = typeof value === "number" ? inFigures(value) : value;
    const made = element(n ? "td" : "th", isKnown(value) ? (column.show?.(row) ?? text) : [], { className: className(n) });
    if (!n) made.scope = "row";
    made.dataset.value = value ?? "";
    return made;
  }
  const line = (row) => element("tr", columns.map((column, n) => cell(row, column, n)));
  const headings = columns.map(({ heading }, n) => element("th", heading, { scope: "col", className: className(n) }));
  table.replaceChildren(element("thead", element("tr", headings)), element("tbody", rows.map(line)));
  if (totals.length) table.append(element("tfoot", totals.map(line)));
  return table;
}

// Fills the table inside a block and returns the table. A block with no rows is hidden.
function fillBlock(block, columns, rows) {
  block.hidden = !rows.length;
  return fillTable(block.querySelector("table"), columns, rows);
}

// Returns a column for `fillTable` that shows each row's field `key`.
const columnOf = (heading, key, more = {}) => ({ heading, value: (row) => row[key], ...more });

// A league's season, as read from its section of the page. Each table becomes a list of rows with named
// fields.
class League {
  constructor(section) {
    const { teams, weeks, is_scratch, part, ...tables } = JSON.parse(section.querySelector(".season").textContent);
    Object.assign(this, section.dataset, { teams, weeks, isScratch: is_scratch, inPart: part ? ` in part ${part}` : "" });
    for (const [name, { columns, rows }] of Object.entries(tables)) {
      this[name] = rows.map((row) => Object.fromEntries(columns.map((column, n) => [column, row[n]])));
    }
    this.games = tables.recaps.columns.filter((name) => /^game_\d+$/.test(name));
    this.bowlers = new Set(this.rosters.map((row) => row.bowler));
    this.bowled = weeks.filter((week) => week.is_bowled);
    this.places = new Map(this.race.map((row) => [row.team, row.place])); // the latest week's come last
    // Until the reader chooses, the team shown is the one at the top of the standings.
    this.leader = teams.find((team) => this.places.get(team) === 1) ?? teams[0];
    this.tables = Object.fromEntries(["standings", "title", "odds"].map((key) => [key, this.rowsOf(key)]));
  }

  // Returns the element of this league's section that has this id, less the section's prefix.
  part(id) {
    return document.getElementById(this.prefix + id);
  }

  // Returns each team's row of one of the page's tables, as text by heading. A team's view reads its figures
  // from there, so that the view and the table always agree.
  rowsOf(id) {
    const [head, ...rows] = this.part(id)?.querySelector("table")?.rows ?? [];
    const byHeading = (row) => Object.fromEntries([...row.cells].map((cell, n) => [head.cells[n].textContent, cell.textContent]));
    return new Map(rows.map(byHeading).map((row) => [row.Team, row]));
  }

  // Returns the team that a name in the address means, or undefined if the league lacks it. No name means the
  // leader.
  teamNamed(name) {
    return name ? this.teams[findName(this.teams, name)] : this.leader;
  }

  // Writes a team's place, such as "2nd of 8" or "tied for 2nd of 8".
  placeOf(team) {
    const place = this.places.get(team);
    const isTied = this.teams.some((other) => other !== team && this.places.get(other) === place);
    return place && `${isTied ? "tied for " : ""}${asOrdinal(place)} of ${this.teams.length}`;
  }

  // Returns a link to a team's view, or the bare name if the league has no such team.
  teamLink(name) {
    return this.teams.includes(name) ? viewLink(this.prefix, "team", name) : name;
  }

  // Returns a link to a bowler's view, or the bare name if no roster has that bowler.
  bowlerLink(name) {
    return this.bowlers.has(name) ? viewLink(this.prefix, "bowler", name) : name;
  }

  // Returns the opponent in a row of results or of the schedule, as a link where it is a team.
  opponentOf(row) {
    return row.has_bye || !row.team ? row.opponent : this.teamLink(row.opponent);
  }

  // Returns the opponent's row for a team's result, or undefined unless each row names the other's team.
  against({ week, team, opponent, has_bye }) {
    const other = this.results.find((row) => row.week === week && row.team === opponent && row.opponent === team);
    return has_bye || other?.has_bye || opponent === team ? undefined : other;
  }

  // Returns a week's name in full, such as "week 6, 13 October 2026".
  wordsFor(week) {
    return this.weeks.find(({ name }) => name === week).words;
  }

  // Returns a column for `fillTable` for each game of the night.
  gameColumns() {
    return this.games.map((name, n) => columnOf(`Game ${n + 1}`, name));
  }

  // Returns the columns for `fillTable` that show a team's result in a week.
  resultColumns() {
    return [
      columnOf("Opponent", "opponent", { show: (row) => this.opponentOf(row) }),
      columnOf("Points", "points"),
      { heading: "Points against", value: (row) => this.against(row)?.points },
      columnOf("Note", "note"),
      columnOf("Series", "series"),
      ...this.gameColumns(),
    ];
  }
}

// The race

// Returns what `Chart.show` needs to draw the race, with the `chosen` team and the leader standing out.
function raceChart(league, chosen) {
  const { race, leader } = league;
  const latest = race.at(-1).week;
  const hasPoints = league.results.some((row) => isKnown(row.points));
  const most = new Map(race.filter((row) => row.place === 1).map((row) => [row.week, row.points]));
  const points = race.map((row) => {
    const behind = Number((most.get(row.week) - row.points).toFixed(3));
    return { ...row, behind, depth: hasPoints ? behind : row.place, is_latest: row.week === latest };
  });
  const of = (team) => points.filter((row) => row.team === team);
  const now = of(chosen).at(-1);
  const next = points.filter((row) => row.is_latest && row.team !== chosen).map((row) => row.behind);
  const lead = next.length && !now.behind ? Math.min(...next) : 0;
  const finding = [league.teamLink(chosen), ` is ${league.placeOf(chosen)}${league.inPart}`];
  if (hasPoints && now.behind) finding.push(`, ${inPoints(now.behind)} behind `, league.teamLink(leader));
  else if (hasPoints && next.length) finding.push(lead ? `, ${inPoints(lead)} ahead` : ", level on points at the top");
  // The keys read the chosen team's weeks first, and then the others' in order of place.
  const others = points.filter((row) => row.is_latest && row.team !== chosen).sort((a, b) => a.place - b.place);
  const inOrder = [now, ...others].flatMap(({ team }) => of(team));
  return {
    finding,
    datasets: {
      teams: points,
      leader: of(leader),
      chosen: of(chosen),
      ends: [...new Set([leader, chosen])].map((team) => ({ ...of(team).at(-1), is_leader: team === leader })),
    },
    headings: ["Week", "Team", "Place", ...(hasPoints ? ["Points", "Points behind"] : [])],
    rows: inOrder.map((row) => [row.week, row.team, row.place, ...(hasPoints ? [row.points, row.behind] : [])]),
    heights: inOrder.map((row) => [row.depth]),
    opening: of(chosen).length - 1,
  };
}

// A week

// Returns a week's matches, each as its two sides, or as one side alone where a team has no opponent.
function matchesOf(league, week) {
  const sides = league.results.filter((row) => row.week === week);
  const pairs = sides.map((side) => [side, league.against(side)].filter(Boolean));
  return pairs.filter(([, theirs], n) => !theirs || n < sides.indexOf(theirs));
}

// Returns the recap of one team's night: each bowler's games, and the team's totals. `side` is the team's row
// of results for that week.
function recapTable(league, side) {
  const rows = league.recaps.filter((row) => row.week === side.week && row.team === side.team);
  const figures = [...league.games, "series"];
  const sum = (key) => rows.reduce((total, row) => total + (row[key] ?? 0), 0);
  const line = (label, figure) => ({ bowler: label, isTotal: true, ...Object.fromEntries(figures.map((key) => [key, figure(key)])) });
  const label = side.note?.startsWith("Forfeit") ? "After the forfeit" : league.isScratch ? "Total" : "With handicap";
  const counted = line(label, (key) => side[key]);
  const scratch = line("Scratch", (key) => (isKnown(side[key]) ? sum(key) : null));
  const totals = !isKnown(side.series) ? [] : label === "Total" ? [counted] : [scratch, counted];
  // Returns a bowler's name as a link, with a remark if the bowler was a substitute or absent.
  function name(row) {
    const missed = row.absent_games?.split(" ") ?? [];
    const isAllNight = missed.length === league.games.filter((key) => isKnown(row[key])).length;
    const absence = league.bowlers.has(row.bowler) && missed.length && (isAllNight ? "absent" : `absent in game ${missed.join(", ")}`);
    const remarks = [row.substitute && "substitute", absence].filter(Boolean).join(", ");
    return [league.bowlerLink(row.bowler), ...(remarks ? [element("small", remarks)] : [])];
  }
  const columns = [
    columnOf("Bowler", "bowler", { show: (row) => (row.isTotal ? row.bowler : name(row)) }),
    columnOf("Avg", "average"),
    ...(league.isScratch ? [] : [columnOf("Hcp", "handicap")]),
    ...league.gameColumns(),
    columnOf("Series", "series"),
    columnOf("Points", "points"),
  ];
  const remarks = [isKnown(side.points) && inPoints(side.points), side.note?.toLowerCase()].filter(Boolean);
  const caption = [league.teamLink(side.team), remarks.length ? `: ${remarks.join(", ")}` : ""];
  if (!rows.length) return element("p", [...caption, ". No bowler has a game."]);
  const table = fillTable(element("table", [], { className: "filled" }), columns, rows, totals);
  table.prepend(element("caption", caption));
  const frame = element("div", table, { className: "scroll", tabIndex: 0, role: "group", ariaLabel: `Recap of ${side.team}` });
  const sign = element("small", "Scroll sideways for more →", { className: "more", hidden: true });
  watchEdges(frame, sign);
  return element("div", [frame, sign]);
}

// Returns a match's recap, which folds away and starts open if the `chosen` team is in it. Its title is a
// button, so its links are inside.
function recapOf(league, sides, chosen) {
  const [{ lanes, has_bye }] = sides;
  const title = sides.map(({ team }) => team).join(" against ") + (has_bye ? ": Bye" : "");
  const tables = element("div", sides.map((side) => recapTable(league, side)), { className: "sides" });
  const open = sides.some(({ team }) => team === chosen);
  const summary = element("summary", title + (lanes && !has_bye ? `, lanes ${lanes}` : ""));
  return element("details", [summary, tables], open ? { open, id: `${league.prefix}recap` } : {});
}

// Shows a view of the `choice` under its `title`. If there is no choice, it shows only a `message` that says
// why.
function showOrWarn(view, title, choice, message) {
  view.querySelector(".name").textContent = title;
  view.querySelector("select").value = choice ?? "";
  view.querySelector(".known").hidden = !isKnown(choice);
  Object.assign(view.querySelector(".warning"), { hidden: isKnown(choice), textContent: isKnown(choice) ? "" : message });
}

// Shows the matches of the `wanted` week, or of the latest if none is named. The recap of `team` starts open.
function showWeek(league, wanted, team) {
  const view = league.part("matches");
  const names = league.bowled.map(({ name }) => name);
  const week = wanted ? names[findName(names, wanted)] : names.at(-1);
  const title = week ? `Matches of ${league.wordsFor(week)}` : "Matches";
  showOrWarn(view, title, week, `There are no results for week “${wanted}”. Choose one from the list.`);
  const matches = matchesOf(league, week);
  const [opponent, points, , ...pins] = league.resultColumns();
  const columns = [columnOf("Team", "team", { show: (row) => league.teamLink(row.team) }), opponent, points, ...pins];
  const table = fillBlock(league.part("results"), columns, matches.flat());
  let place = -1;
  for (const sides of matches) table.tBodies[0].rows[(place += sides.length)].classList.add("ends-match");
  view.querySelector(".recaps").replaceChildren(...matches.map((sides) => recapOf(league, sides, team)));
}

// A team

// Returns the headline figures of a team's view, as pairs of heading and text. Empty figures are left out.
function teamFigures(league, team) {
  const standing = league.tables.standings.get(team) ?? {};
  const { Average, "Points won": Points, "Games won": Won, "Games lost": Lost, "Scratch pins": Pins } = standing;
  const title = league.tables.title.get(team) ?? {};
  const [poor, good] = [title["Poor finish"], title["Good finish"]];
  return Object.entries({
    Place: league.placeOf(team),
    Points,
    "Title chance": title["Title chance"],
    "Likely final points": poor !== good && `${poor} to ${good}`,
    "Won and lost": Won && `${Won}–${Lost}`,
    "Scratch pins": !Won && Pins,
    "Team average": !Won && Average,
  }).flatMap(([heading, text]) => (text ? [[heading + league.inPart, text]] : []));
}

// Returns the pieces of a sentence about a team's next match, with its odds, or about why there is none.
function nextMatch(league, team, match) {
  const withdrawal = league.withdrawals.find((row) => row.team === team);
  if (withdrawal) return [withdrawal.sentence];
  const hasPostponed = league.postponed.some((row) => row.team === team);
  if (!match) return [hasPostponed ? "Only postponed matches are left." : "No more matches are scheduled."];
  const start = [element("b", "Next: "), league.wordsFor(match.week)];
  if (!match.opponent) return [...start, ", a position round."];
  if (match.has_bye) return [...start, ": Bye."];
  const where = match.lanes ? ` on lanes ${match.lanes}` : "";
  const words = [...start, ", against ", league.opponentOf(match), where, match.note ? ` (${match.note.toLowerCase()}).` : "."];
  // The odds are for the league's next week, in which this team may have no match.
  const odds = match.week === league.to_come[0].week ? league.tables.odds.get(team) : undefined;
  if (!odds?.["Chance in a game"]) return words;
  const [chance, points] = [odds["Chance in a game"], odds["Expected points"]].map((text) => element("b", text));
  return [...words, " The chance of winning a game is ", chance, ", and the team can expect ", points, " points."];
}

// Returns the columns for `fillTable` that show a team's bowlers.
function rosterColumns(league) {
  const handicap = { next: "Next week's handicap", last: "Last handicap used", final: "Final handicap" }[league.handicap];
  const usesAnother = (row) => league.handicap !== "last" && row.average_used !== row.average;
  const name = (row) => [league.bowlerLink(row.bowler), ...(row.status ? [element("small", row.status)] : [])];
  return [
    columnOf("Bowler", "bowler", { show: name }),
    columnOf("Average", "average"),
    { heading: "Entering average, still in use", value: (row) => (usesAnother(row) ? row.average_used : null) },
    ...(handicap ? [columnOf(handicap, "handicap")] : []),
    columnOf("Games", "games"),
    columnOf("High game", "high_game"),
    columnOf("High series", "high_series"),
  ];
}

// Fills the team's view for the `wanted` name: its figures, next match, roster, results and schedule.
function showTeam(league, wanted) {
  const { prefix } = league;
  const [view, team] = [league.part("team"), league.teamNamed(wanted)];
  showOrWarn(view, team ?? "No such team", team, `No team is named “${wanted}”. Choose one from the list.`);
  if (!team) return;
  const own = (rows) => rows.filter((row) => row.team === team);
  const box = ([heading, text]) => element("div", [element("dt", heading), element("dd", text)]);
  view.querySelector("dl").replaceChildren(...teamFigures(league, team).map(box));

  const toCome = own(league.to_come);
  view.querySelector(".next").replaceChildren(...nextMatch(league, team, toCome[0]));

  const toRecap = ({ week }) => new URLSearchParams({ [`${prefix}team`]: team, [`${prefix}week`]: week, at: `${prefix}recap` });
  const weekLink = (row) => element("a", row.week, { href: `#${toRecap(row)}`, ariaLabel: `Week ${row.week}: recap` });
  const [opponent, ...figures] = league.resultColumns();
  // A postponed match has no date, since its own night has passed.
  const dated = toCome.map((row) => ({ ...row, day: league.weeks.find(({ name }) => name === row.week).day }));
  const scheduled = dated.map((row) => (row.opponent ? row : { week: row.week, day: row.day, opponent: row.note }));
  fillBlock(league.part("roster"), rosterColumns(league), own(league.rosters).filter((row) => !row.left));
  fillBlock(league.part("team-results"), [columnOf("Week", "week", { show: weekLink, isShort: true }), opponent, ...figures], own(league.results));
  fillBlock(
    league.part("team-schedule"),
    [
      columnOf("Week", "week", { isShort: true }),
      columnOf("Date", "day", { isShort: true }),
      opponent,
      // Saved with a hyphen, they would be a date to a spreadsheet.
      { heading: "Lanes", value: ({ lanes }) => lanes?.replaceAll("-", "–"), show: ({ lanes }) => lanes, isShort: true },
      columnOf("Note", "note"),
    ],
    [...own(league.postponed), ...scheduled],
  );
}

// Makes a league's section show whichever team and week the address names. `charts` maps each figure to its
// `Chart`.
function setUpLeague(section, charts) {
  if (!section.querySelector(".season")) return;
  const league = new League(section);
  const { prefix } = league;
  const stated = (key) => address.read().get(prefix + key) ?? "";
  // Fills the list `id` with `choices`. Choosing one sets `key` in the address, and names the part `at`
  // there.
  function offer(id, choices, key, at) {
    const chooser = league.part(id);
    chooser.append(...choices.map(([value, text]) => element("option", text, { value })));
    chooser.addEventListener("change", () => address.change({ [prefix + key]: chooser.value, at: prefix + at }, { step: true }));
  }
  const teams = [...league.teams].sort(alphabet.compare).map((team) => [team, team]);
  offer("team-chooser", teams, "team", "team");
  address.follow(`${prefix}team`, (name) => showTeam(league, name));
  if (!league.bowled.length) return;

  offer("race-team", teams, "team", "race");
  address.follow(`${prefix}team`, (name) => {
    const team = league.teamNamed(name) ?? league.leader;
    league.part("race-team").value = team;
    charts.get(section.querySelector("figure")).show(raceChart(league, team));
  });
  const weeks = league.bowled.map(({ name, day }) => [name, day ? `${name} (${day})` : name]);
  offer("week-chooser", weeks, "week", "matches");
  for (const key of ["team", "week"]) {
    address.follow(prefix + key, () => showWeek(league, stated("week"), league.teamNamed(stated("team"))));
  }
}
