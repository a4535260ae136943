// Sizes are in the pixels of a 1280 x 720 screen; the stage is scaled to the real one.

const WIDTH = 1280;
const HEIGHT = 720;
const SMALLEST_PICTURE = 420;
const LARGEST_SCALE = 1.2;
const SMALLEST_SCALE = 0.2;
const SCALE_STEP = 0.02;

export function fitStage(stage) {
  const scale = Math.min(innerWidth / WIDTH, innerHeight / HEIGHT);
  stage.style.setProperty("--scale", scale);
}

/** Find the largest scale at which the slide fits, and give its picture the room that is left. */
export function fitSlide(slide) {
  // Measured with its answers open, so that nothing moves when one is.
  const folded = [...slide.querySelectorAll("details:not([open])")];
  for (const answer of folded) answer.open = true;
  const set = (name, value) => slide.style.setProperty(name, value);
  const pictures = slide.querySelectorAll("img").length;

  let scale = pictures ? 1 : LARGEST_SCALE;
  let picture;
  set("--top", "0px");
  for (; scale > SMALLEST_SCALE; scale -= SCALE_STEP) {
    picture = SMALLEST_PICTURE / scale / (pictures || 1);
    set("--scale", scale.toFixed(2));
    set("--picture", `${picture}px`);
    if (!overflows(slide)) break;
  }
  if (pictures) set("--picture", `${Math.floor(picture + (spare(slide) - 1) / pictures)}px`);

  // A heading keeps its place from slide to slide, and so do controls as their read-out grows.
  const pinned = slide.querySelector("h2, h3, .jupyter-widgets") && !slide.querySelector("h1");
  if (!pinned) set("--top", `${Math.max(0, Math.floor(spare(slide) * 0.45))}px`);
  for (const answer of folded) answer.open = false;
}

export function overflows(slide) {
  return spare(slide) < 0 || slide.scrollWidth > slide.clientWidth;
}

function spare(slide) {
  const scale = Number(slide.style.getPropertyValue("--scale"));
  return slide.parentElement.clientHeight / scale - slide.offsetHeight;
}
