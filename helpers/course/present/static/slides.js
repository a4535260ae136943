// The entry point: run the lecture in the hidden JupyterLab, then show it.

import { listenForKeys } from "./keys.js";
import { buildSlides, openLecture, runCells, whenKernelIsLost } from "./lecture.js";
import { Show } from "./show.js";

document.body.insertAdjacentHTML(
  "beforeend",
  `<div id="show" tabindex="-1" aria-busy="true" data-lm-suppress-shortcuts>
    <div id="stage">
      <div id="slides" role="main"></div>
      <footer>
        <span id="section"></span>
        <span id="notice" role="alert">Starting…</span>
        <button id="back" tabindex="-1" aria-label="Back">‹</button>
        <span id="position" aria-live="polite"></span>
        <button id="forward" tabindex="-1" aria-label="Forward">›</button>
      </footer>
    </div>
  </div>`,
);
const root = document.getElementById("show");
const say = (text) => (document.getElementById("notice").textContent = text);

// JupyterLab's shortcuts, menu and warning of unsaved work would all be about a hidden notebook.
document.body.setAttribute("data-lm-suppress-shortcuts", "");
for (const type of ["beforeunload", "contextmenu"]) {
  window.addEventListener(type, (event) => event.stopImmediatePropagation(), true);
}

try {
  const path = decodeURIComponent(document.querySelector("meta[name=lecture]").content);
  const panel = await openLecture(path);
  const [slides, failures] = await Promise.all([
    buildSlides(panel, document.getElementById("slides")),
    runCells(panel, (number, total) => say(`Running cell ${number} of ${total}…`)),
  ]);
  say(failures.length ? `A cell failed. ${failures[0]}` : "");
  whenKernelIsLost(panel, () => say("Python has stopped. Reload the page to revive the explorers."));
  listenForKeys(new Show(root, slides, path));
  root.setAttribute("aria-busy", "false");
} catch (error) {
  say(`The lecture could not be shown. ${error.message}`);
  throw error;
}
