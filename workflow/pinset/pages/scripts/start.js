// Wiring the page's parts to its address.

// Shows only the rule set that the address names, and lets the list `chooser` change it.
function setUpRuleSets(chooser) {
  const parts = [...document.querySelectorAll("[data-rule-set]")];
  chooser.addEventListener("change", () => address.change({ rules: chooser.value, at: "" }, { step: true }));
  address.follow("rules", (name) => {
    const chosen = parts.find((part) => part.dataset.ruleSet === name) ?? parts[0];
    parts.forEach((part) => (part.hidden = part !== chosen));
    chooser.value = chosen.dataset.ruleSet;
  });
}

// Follows a click on a link within the page. The link adds to the address's state, where the browser would
// replace all of it.
function followLink(event) {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  address.exits.set(location.hash, link);
  address.change(Object.fromEntries(address.read(link.hash)), { step: true });
  address.scroll();
  address.focus();
}

// Shows the page after Back or Forward, and returns the focus to the link by which the reader left, if any.
function followHistory() {
  const exit = address.arrive() ? undefined : address.exits.get(location.hash);
  if (exit?.isConnected) exit.focus({ preventScroll: true });
  else address.focus();
}

const all = (selector) => [...document.querySelectorAll(selector)];
const charts = new Map(all("figure").map((figure) => [figure, new Chart(figure)]));
all(".bowlers").forEach((section) => setUpBowlers(section, charts));
all(".league").forEach((section) => setUpLeague(section, charts));
all(".block").filter((block) => block.querySelector("table")).forEach(setUpTable);
all("#rule-set").forEach(setUpRuleSets);
document.addEventListener("click", followLink);
addEventListener("popstate", followHistory);
setUpPrinting();
address.arrive();
