// Sharing the keyboard between the slides and an explorer's controls.

export function listenForKeys(show) {
  const forward = () => show.forward();
  const back = () => show.back();
  const blackOut = () => show.root.classList.toggle("black");
  const fillScreen = () => document.fullscreenElement || document.documentElement.requestFullscreen();
  let typedNumber = "";
  // A dragged slider has the focus too, but must not take a clicker's arrows.
  let reachedByTab = false;

  const always = {
    PageDown: forward,
    PageUp: back,
    Escape: () => show.root.focus(),
    F5: fillScreen, // a clicker's "start" button, which would otherwise reload the page
  };
  const unlessInControl = {
    ArrowRight: forward,
    ArrowDown: forward,
    " ": forward,
    ArrowLeft: back,
    ArrowUp: back,
    Home: () => show.go(0),
    End: () => show.go(Infinity),
    Enter: () => (typedNumber ? show.go(typedNumber - 1) : forward()),
    f: fillScreen,
    b: blackOut,
    ".": blackOut,
  };

  function onKey(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { target } = event;
    const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
    if (key === "Tab") reachedByTab = true;
    const typing = target.matches("[contenteditable], textarea, [type=text], [type=number]");
    const inControl = show.slide.contains(target) && (reachedByTab || typing);
    const action = always[key] ?? (inControl ? null : unlessInControl[key]);
    if (action) {
      event.preventDefault();
      event.stopImmediatePropagation();
      // In the dark, a key only brings the slide back.
      if (show.root.classList.contains("black")) blackOut();
      else action();
    }
    if (key !== "Shift") typedNumber = !inControl && /^\d$/.test(key) ? typedNumber + key : "";
  }

  window.addEventListener("keydown", onKey, true);
  window.addEventListener("pointerdown", () => (reachedByTab = false), true);
}
