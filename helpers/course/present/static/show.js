// Which slide is on the screen, and how much of it.

import { fitSlide, fitStage, overflows } from "./fit.js";

export class Show {
  /** The place is remembered under `name`, so that reloading the page keeps it. */
  constructor(root, slides, name) {
    Object.assign(this, { root, slides, name, index: 0 });
    this.part("back").onclick = () => this.back();
    this.part("forward").onclick = () => this.forward();
    window.addEventListener("resize", () => this.fit());

    // Widgets and pictures arrive late, and a read-out may gain a line. Only an overflow counts
    // as a reason to fit again, or the picture would change size throughout a drag.
    const growth = new ResizeObserver(() =>
      requestAnimationFrame(() => overflows(this.slide) && this.fit()),
    );
    for (const slide of slides) growth.observe(slide);
    const seen = new WeakSet();
    const onPicture = ({ target }) => seen.has(target) || (seen.add(target), this.fit());
    root.addEventListener("load", onPicture, true);

    this.go(Number(sessionStorage.getItem(name)));
  }

  get slide() {
    return this.slides[this.index];
  }

  /** Open the next answer, or else reveal the next fragment, or else turn to the next slide. */
  forward() {
    const answer = this.slide.querySelector(".step:not(.waiting) details:not([open])");
    const fragment = this.slide.querySelector(".waiting");
    if (answer) answer.open = true;
    else if (fragment) fragment.classList.remove("waiting");
    else if (this.index < this.slides.length - 1) this.go(this.index + 1);
  }

  /** Undo one `forward`. */
  back() {
    const step = [...this.slide.querySelectorAll(".step:not(.waiting)")].pop();
    const answer = [...step.querySelectorAll("details[open]")].pop();
    if (answer) answer.open = false;
    else if (step.previousElementSibling) step.classList.add("waiting");
    else if (this.index > 0) this.go(this.index - 1, { revealed: true });
  }

  go(index, { revealed = false } = {}) {
    this.slide.classList.remove("current");
    this.index = Math.max(0, Math.min(index, this.slides.length - 1));
    this.slide.classList.add("current");
    for (const fragment of this.slide.querySelectorAll(".step + .step")) {
      fragment.classList.toggle("waiting", !revealed);
    }
    for (const answer of this.slide.querySelectorAll("details")) answer.open = revealed;
    this.part("position").textContent = `${this.index + 1} / ${this.slides.length}`;
    this.part("section").textContent = this.sectionTitle();
    sessionStorage.setItem(this.name, this.index);
    this.root.focus();
    this.fit();
  }

  fit() {
    fitStage(this.part("stage"));
    fitSlide(this.slide);
  }

  /** The heading that this slide comes under, unless it is on the slide itself. */
  sectionTitle() {
    const headings = this.slides.slice(0, this.index + 1).map((s) => s.querySelector("h1, h2"));
    const heading = headings.at(-1) ? null : headings.findLast(Boolean);
    return heading?.textContent ?? "";
  }

  part(id) {
    return this.root.querySelector(`#${id}`);
  }
}
