// Which view is open, and so prints alone. print.css does the rest.

// An `.openable` part has `data-key`, under which the address names whose view it is. It is open
// while the address is `at` it, or is at nothing and has that key.
function setUpPrinting() {
  const views = [...document.querySelectorAll(".openable")];
  function mark() {
    const state = address.read();
    const at = document.getElementById(state.get("at"));
    const open = views.find((view) => (at ? view.contains(at) : state.has(view.dataset.key)));
    views.forEach((view) => view.classList.toggle("open", view === open));
  }
  for (const key of ["at", ...views.map((view) => view.dataset.key)]) address.follow(key, mark);
}
