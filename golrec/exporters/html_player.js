// The player's clock and controls. Another script follows in the same module, and calls `load`.

const find = (selector) => document.querySelector(selector);
const canvas = find("canvas");
const controls = find("#controls");
const [toggle, back, forward, slider, label, speed] = controls.children;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

// Frames.

let film;
let ends; // the time at which each frame ends; all times are in milliseconds
let last; // the number of the last frame
let current = 0; // and of the one that is to show
let isDrawing = false;

// A film has `times`, as [milliseconds, frames in a row]; `plays`, or 0 for no end; and
// `draw(frame)`, which promises the panels' earliest and latest generation, or nothing if it failed.
async function load(newFilm) {
  film = newFilm;
  ends = [];
  let end = 0;
  for (const [milliseconds, count] of film.times) {
    for (let done = 0; done < count; done++) ends.push(end += milliseconds);
  }
  last = slider.max = ends.length - 1;
  await seek(time);
  controls.className = last > 0 ? "moving" : "still";
  setPlaying(isPlaying);
}

async function show(frame) {
  current = slider.value = frame;
  slider.style.setProperty("--played", `${100 * frame / Math.max(last, 1)}%`);
  // Frames that are asked for during a drawing are skipped, but for the newest.
  if (isDrawing) return;
  const drawnFilm = film;
  isDrawing = true;
  const generations = await film.draw(frame);
  isDrawing = false;
  if (generations) {
    showGenerations(...generations);
    if (canvas.matches(".shrunk")) fit();
  }
  if (frame !== current || drawnFilm !== film) show(current);
}

function showGenerations(earliest, latest) {
  const words = earliest === latest ? `Generation ${earliest}` : `Generations ${earliest}–${latest}`;
  label.textContent = words;
  label.style.setProperty("--letters", words.length);
  slider.setAttribute("aria-valuetext", words);
}

// The clock. It runs only while the player plays and is on the screen.

const LONGEST_TICK = 500; // a hidden tab gets no ticks, and should go on from where it was
const EARLY = 1e-6; // another film's sums may round differently, so a frame begins this much sooner
let time = 0;
let playsDone = 0;
let isPlaying = !reducedMotion.matches;
let isOnScreen = false;
let nextTick;

const startOf = (frame) => ends[frame - 1] ?? 0;

function seek(wanted) {
  time = wanted < ends[last] ? wanted : startOf(last);
  const frame = ends.findIndex((end) => end > time + EARLY);
  return show(frame < 0 ? last : frame);
}

function tick(now, before = now) {
  nextTick = requestAnimationFrame((next) => tick(next, now));
  time += Math.min(now - before, LONGEST_TICK) * speed.value;
  playsDone += Math.floor(time / ends[last]);
  time %= ends[last];
  if (film.plays && playsDone >= film.plays) {
    setPlaying(false);
    seek(startOf(last));
  } else if (time < startOf(current) || time >= ends[current]) {
    seek(time);
  }
}

function setPlaying(wanted) {
  isPlaying = wanted;
  toggle.setAttribute("aria-label", isPlaying ? "Pause" : "Play");
  find("#toggle path").setAttribute("d", isPlaying ? "M6 5h4v14H6zm8 0h4v14h-4z" : "M7 4v16l13-8z");
  cancelAnimationFrame(nextTick);
  if (isPlaying && isOnScreen && last > 0) nextTick = requestAnimationFrame(tick);
}

function playOrPause() {
  if (!last) return;
  const hasEnded = current === last && film.plays && playsDone >= film.plays - 1;
  if (!isPlaying && hasEnded) goTo(0);
  setPlaying(!isPlaying);
}

// Pause on a frame. The one before the first is the last, and the other way round.
function goTo(frame) {
  setPlaying(false);
  playsDone = 0;
  seek(startOf((frame + ends.length) % ends.length));
}

// Controls.

const keys = {
  " ": playOrPause,
  ArrowLeft: () => goTo(current - 1),
  ArrowRight: () => goTo(current + 1),
  Home: () => goTo(0),
  End: () => goTo(last),
};
canvas.addEventListener("click", playOrPause);
toggle.addEventListener("click", playOrPause);
back.addEventListener("click", keys.ArrowLeft);
forward.addEventListener("click", keys.ArrowRight);
slider.addEventListener("input", () => goTo(Number(slider.value)));
reducedMotion.addEventListener("change", () => setPlaying(isPlaying && !reducedMotion.matches));

// A control takes keys for itself only if Tab led to it: after a click they stay the player's.
let hasTabbed = false;
addEventListener("pointerdown", () => { hasTabbed = false; });
addEventListener("keyup", (event) => { hasTabbed ||= event.key === "Tab"; });
addEventListener("keydown", (event) => {
  if (!film || !keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
  const controlsThatUseIt = event.key === " " ? "button, select" : "input, select";
  if (hasTabbed && event.target.matches(controlsThatUseIt)) return;
  event.preventDefault();
  keys[event.key]();
});

// A docs page has a light player and a dark one. That which appears goes on from the other's place.
const pair = frameElement?.closest(".golrec") ?? {};
new IntersectionObserver((changes) => {
  isOnScreen = changes.at(-1).isIntersecting;
  if (isOnScreen) {
    if (pair.place) [time, playsDone, isPlaying, speed.value] = pair.place();
    pair.place = () => [time, playsDone, isPlaying, speed.value];
    if (film) seek(time);
  }
  setPlaying(isPlaying);
}).observe(find("main"));

// Browsers shrink a canvas by skipping pixels, and so drop some grid lines. Where the screen has too
// few pixels for the picture, an averaged copy shows in its place. The page's style must not reach it.

const copy = document.createElement("canvas");
find("#copy").attachShadow({ mode: "closed" }).append(copy);

function fit() {
  const { width, height } = canvas.getBoundingClientRect();
  copy.width = Math.round(width * devicePixelRatio);
  copy.height = Math.round(height * devicePixelRatio);
  const isShrunk = copy.width < canvas.width;
  canvas.classList.toggle("shrunk", isShrunk);
  if (!isShrunk) return;
  copy.style = `display: block; width: ${width}px; height: ${height}px`;
  const context = copy.getContext("2d");
  context.imageSmoothingQuality = "high";
  context.drawImage(canvas, 0, 0, copy.width, copy.height);
}
new ResizeObserver(fit).observe(canvas);
addEventListener("resize", fit); // zooming changes the screen's pixels, and not the canvas's size
