"use strict";

// Paper cannot be clicked, so answers and hints are printed open.
function unfold() {
  const folded = [...document.querySelectorAll("article details:not([open])")];
  for (const details of folded) details.open = true;
  addEventListener("afterprint", () => folded.forEach((each) => (each.open = false)), { once: true });
}
addEventListener("beforeprint", unfold);

function isTypeset() {
  if (!document.querySelector("script[src*='MathJax.js']")) return true;
  return Boolean(window.MathJax?.Hub?.Startup.signal.posted.includes("End"));
}

// Called once the page is laid out at the paper's width.
function makeHandout() {
  unfold();
  for (const table of document.querySelectorAll("article table")) {
    const room = table.parentElement.clientWidth;
    // Borders do not shrink in proportion, so one step may not be enough.
    for (let zoom = 1; table.getBoundingClientRect().width > room + 1 && zoom > 0.1; zoom *= 0.97) {
      table.style.zoom = zoom;
    }
  }
  // In a PDF, a link to another page would lead to the folder in which the site was built.
  for (const link of document.querySelectorAll("a[href]:not([href^='#'])")) {
    if (link.protocol === "file:") link.removeAttribute("href");
  }
}

// Search results quote a page's text, in which a formula is still LaTeX.
addEventListener("DOMContentLoaded", () => {
  if (typeof Search === "undefined") return;
  const toText = Search.htmlToText;
  Search.htmlToText = (...page) => toText(...page).replace(/\\\(.*?\\\)|\\\[.*?\\\]/gs, "…");
});
