"use strict";
// Not every browser unfolds what a link leads into.
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  for (let element = target; element; element = element.parentElement) {
    if (element instanceof HTMLDetailsElement) element.open = true;
  }
  target?.scrollIntoView();
}
for (const link of document.querySelectorAll('a[href^="#"]')) {
  link.addEventListener("click", () => reveal(link.hash));
}
reveal(location.hash);
