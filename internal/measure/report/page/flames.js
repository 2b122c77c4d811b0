"use strict";
for (const graph of document.querySelectorAll(".flame")) {
  const boxes = Array.from(graph.querySelectorAll(".box"), (element) => ({
    element,
    left: parseFloat(element.getAttribute("x")),
    width: parseFloat(element.getAttribute("width")),
  }));

  function zoomTo(chosen) {
    for (const box of boxes) {
      const left = Math.max(0, (box.left - chosen.left) / chosen.width);
      const right = Math.min(1, (box.left + box.width - chosen.left) / chosen.width);
      box.element.setAttribute("x", 100 * left + "%");
      box.element.setAttribute("width", 100 * Math.max(0, right - left) + "%");
    }
    // A phone has no hover to show a clipped label.
    graph.nextElementSibling.textContent = chosen === boxes[0] ? "" : chosen.element.firstChild.textContent;
  }

  for (const box of boxes) {
    box.element.setAttribute("tabindex", "0");
    box.element.addEventListener("click", () => zoomTo(box));
    box.element.addEventListener("keydown", (event) => event.key === "Enter" && zoomTo(box));
  }
}
