// The page's state lives after the # of its address, so that a reload or a link shows the same view.

// The state of an entry in the history that has been shown, and so has a place to scroll back to.
const VISITED = "visited";

const address = {
  followers: [],
  // The link by which the reader left each address.
  exits: new Map(),
  read(hash = location.hash) {
    const text = hash.slice(1);
    return new URLSearchParams(text.includes("=") || !text ? text : `at=${text}`);
  },
  // An empty value leaves the address. Only a `step` is something that Back undoes.
  change(changes, { step = false } = {}) {
    const state = this.read();
    for (const [key, value] of Object.entries(changes)) {
      if (value) state.set(key, value);
      else state.delete(key);
    }
    history[step ? "pushState" : "replaceState"](VISITED, "", `#${state}`);
    this.show();
  },
  // Calls `follower` with the key's value, at the start and whenever that changes.
  follow(key, follower) {
    this.followers.push({ key, follower });
  },
  show() {
    const state = this.read();
    for (const each of this.followers) {
      const value = state.get(each.key) ?? "";
      if (value !== each.shown) each.follower((each.shown = value));
    }
  },
  // After Back, Forward or a reload, the browser returns to where the reader was.
  arrive() {
    const isNew = history.state !== VISITED;
    history.replaceState(VISITED, "");
    this.show();
    if (isNew) this.scroll();
    return isNew;
  },
  scroll() {
    document.getElementById(this.read().get("at"))?.scrollIntoView();
  },
  // The keyboard goes on from the heading of the part that the address is at.
  focus() {
    const part = document.getElementById(this.read().get("at"));
    if (!part) return;
    const heading = [...part.querySelectorAll("h2, h3, h4, summary")].find((each) => each.offsetParent) ?? part;
    if (heading.tabIndex < 0) heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  },
};

// Text is only ever appended as text, so nothing in a user's file can become markup.
function element(tag, children = [], properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat());
  return made;
}

// The change of address that opens a "team" or a "bowler", and a link that makes it.
function viewOf(prefix, view, name) {
  return { [prefix + view]: name, at: prefix + (view === "team" ? "team" : "view") };
}

function viewLink(prefix, view, name) {
  return element("a", name, { href: `#${new URLSearchParams(viewOf(prefix, view, name))}` });
}

// Text as someone might type it: without its case, accents, extra spaces or curled apostrophes.
function plain(text) {
  const straight = text.replace(/[‘’‛ʼʻ′´`]/g, "'").replace(/[“”„]/g, '"').replace(/\p{Pd}/gu, "-");
  return straight.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").toLowerCase().replace(/\s+/g, " ").trim();
}

// The place among `names` of the one that is meant, or -1 if none or several could be.
function findName(names, wanted) {
  const forms = [(name) => name, (name) => name.toLowerCase(), plain, (name) => plain(name).replace(/[ ']/g, "")];
  for (const form of forms) {
    const places = names.flatMap((name, place) => (form(name) === form(wanted) ? place : []));
    if (places.length) return places.length === 1 ? places[0] : -1;
  }
  return -1;
}

function asOrdinal(place) {
  const endings = { one: "st", two: "nd", few: "rd", other: "th" };
  return place + endings[new Intl.PluralRules("en", { type: "ordinal" }).select(place)];
}
