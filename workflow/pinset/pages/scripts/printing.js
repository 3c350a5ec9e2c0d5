// Which view is open, and so prints alone. print.css does the rest.

// An `.openable` part is open while the address is `at` it. Under its `data-key`, the address names
// whose view it is, and an address with nothing but that name is taken to be at the view.
function setUpPrinting() {
  const views = [...document.querySelectorAll(".openable")];
  function mark() {
    const state = address.read();
    const named = state.size === 1 && views.find((view) => state.has(view.dataset.key));
    if (named) return address.change({ at: named.id });
    const at = document.getElementById(state.get("at"));
    views.forEach((view) => view.classList.toggle("open", view.contains(at)));
  }
  for (const key of ["at", ...views.map((view) => view.dataset.key)]) address.follow(key, mark);

  // Values that a reader asks to see must print, so showing them opens their view.
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-values]")) return;
    const isShown = target.getAttribute("aria-expanded") === "true";
    const view = target.closest(".openable");
    target.closest("figure").classList.toggle("with-values", isShown && !view);
    if (isShown && view) address.change({ at: view.id });
  });
}
