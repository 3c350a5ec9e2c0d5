// Which view is open, and so prints alone. print.css does the rest.

// Says whether a view is on the screen. A reader who has scrolled away from a view, or back to the top of the
// page, has left that view.
function isBeingRead(view) {
  const { top, bottom } = view.getBoundingClientRect();
  const canScroll = document.documentElement.scrollHeight > innerHeight;
  const isAtTop = canScroll && scrollY < 1;
  return !isAtTop && top < innerHeight && bottom > 0;
}

// Keeps the class `open` on the view that should print alone. An `.openable` part is open while the address
// is `at` it and it is being read. Under its `data-key`, the address names whose view it is, and an address
// with nothing but that name is taken to be at the view.
function setUpPrinting() {
  const views = [...document.querySelectorAll(".openable")];
  // Where the reader was when printing began, or null while nothing is being printed.
  let printedFrom = null;
  // Gives the class `open` to the view that is being read, and takes it from the others.
  function mark() {
    if (printedFrom !== null) return; // on paper everything lies elsewhere
    const state = address.read();
    const named = state.size === 1 && views.find((view) => state.has(view.dataset.key));
    if (named) return address.change({ at: named.id });
    const at = document.getElementById(state.get("at"));
    views.forEach((view) => view.classList.toggle("open", view.contains(at) && isBeingRead(view)));
  }
  for (const key of ["at", ...views.map((view) => view.dataset.key)]) address.follow(key, mark);
  addEventListener("scroll", mark);
  addEventListener("resize", mark);
  addEventListener("beforeprint", () => {
    mark();
    printedFrom = scrollY;
  });
  // A view alone is shorter than the page, so printing it loses the reader's place.
  addEventListener("afterprint", () => {
    scrollTo(scrollX, printedFrom ?? scrollY);
    printedFrom = null;
  });

  // Values that a reader asks to see must print, so showing them opens their view.
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-values]")) return;
    const isShown = target.getAttribute("aria-expanded") === "true";
    const view = target.closest(".openable");
    target.closest("figure").classList.toggle("with-values", isShown && !view);
    if (isShown && view) address.change({ at: view.id });
  });
}
