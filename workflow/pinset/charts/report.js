"use strict";

function draw(figure) {
  const spec = JSON.parse(figure.querySelector("script").textContent);
  return vegaEmbed(figure.querySelector(".chart"), spec, { actions: false, renderer: "svg" });
}

// A hidden chart has no width to fit, so each is drawn when it is shown.
function drawShown(part) {
  [...part.querySelectorAll("figure")].filter((figure) => figure.offsetParent).forEach(draw);
}

document.querySelector("#rule-set").addEventListener("change", ({ target }) => {
  for (const part of document.querySelectorAll("[data-rule-set]")) {
    part.hidden = part.dataset.ruleSet !== target.value;
    drawShown(part);
  }
});

drawShown(document);
