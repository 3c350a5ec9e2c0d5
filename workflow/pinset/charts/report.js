"use strict";

function draw(figure) {
  const spec = JSON.parse(figure.querySelector("script").textContent);
  return vegaEmbed(figure.querySelector(".chart"), spec, { actions: false, renderer: "svg" });
}

document.querySelectorAll("figure").forEach(draw);
