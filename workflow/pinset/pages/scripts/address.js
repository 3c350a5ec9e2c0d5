// The page's state lives after the # of its address, so that a reload or a link shows the same view.

// The state of an entry in the history that has been shown, and so has a place to scroll back to.
const VISITED = "visited";

const address = {
  followers: [],
  // The link by which the reader left each address.
  exits: new Map(),
  // Returns the state in an address as URLSearchParams. A bare `#name` means `at=name`.
  read(hash = location.hash) {
    const text = hash.slice(1);
    return new URLSearchParams(text.includes("=") || !text ? text : `at=${text}`);
  },
  // Sets keys in the address, and shows the result. An empty value removes its key. Back undoes the change
  // only if it is a `step`.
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
  // Calls each follower whose key has a new value in the address.
  show() {
    const state = this.read();
    for (const each of this.followers) {
      const value = state.get(each.key) ?? "";
      if (value !== each.shown) each.follower((each.shown = value));
    }
  },
  // Shows the present entry of the browser's history, and says whether this is its first showing. Only a new
  // entry is scrolled to: after Back, Forward or a reload, the browser returns to where the reader was.
  arrive() {
    const isNew = history.state !== VISITED;
    history.replaceState(VISITED, "");
    this.show();
    if (isNew) this.scroll();
    return isNew;
  },
  // Scrolls to the part of the page that the address names under `at`.
  scroll() {
    document.getElementById(this.read().get("at"))?.scrollIntoView();
  },
  // Moves the keyboard's focus to the heading of the part that the address names under `at`.
  focus() {
    const part = document.getElementById(this.read().get("at"));
    if (!part) return;
    const heading = [...part.querySelectorAll("h2, h3, h4, summary")].find((each) => each.offsetParent) ?? part;
    if (heading.tabIndex < 0) heading.tabIndex = -1;
    heading.focus({ preventScroll: true });
  },
};

// Returns a new HTML element with these children and properties. Text is only ever appended as text, so
// nothing in a user's file can become markup.
function element(tag, children = [], properties = {}) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...[children].flat());
  return made;
}

// Returns the change of address that opens the view of the named team or bowler. `view` is "team" or
// "bowler". `prefix` tells one file's section from another's on the same page.
function viewOf(prefix, view, name) {
  return { [prefix + view]: name, at: prefix + (view === "team" ? "team" : "view") };
}

// Returns a link that opens the view of the named team or bowler.
function viewLink(prefix, view, name) {
  return element("a", name, { href: `#${new URLSearchParams(viewOf(prefix, view, name))}` });
}

// Returns text as someone might type it: without its case, accents, extra spaces or curled apostrophes.
function plain(text) {
  const straight = text.replace(/[‘’‛ʼʻ′´`]/g, "'").replace(/[“”„]/g, '"').replace(/\p{Pd}/gu, "-");
  return straight.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").toLowerCase().replace(/\s+/g, " ").trim();
}

// Returns the index in `names` of the name that `wanted` means, or -1 if none or several could be meant. An
// exact match is tried first, and then ever looser spellings.
function findName(names, wanted) {
  const forms = [(name) => name, (name) => name.toLowerCase(), plain, (name) => plain(name).replace(/[ ']/g, "")];
  for (const form of forms) {
    const places = names.flatMap((name, place) => (form(name) === form(wanted) ? place : []));
    if (places.length) return places.length === 1 ? places[0] : -1;
  }
  return -1;
}

// Writes a place as "1st", "2nd", "3rd" and so on.
function asOrdinal(place) {
  const endings = { one: "st", two: "nd", few: "rd", other: "th" };
  return place + endings[new Intl.PluralRules("en", { type: "ordinal" }).select(place)];
}
