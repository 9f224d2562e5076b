// The player's clock and controls. Another script follows in the same module, and calls `load`.
//
// It passes a film: `times`, as [milliseconds, frames in a row]; `plays`, or 0 for no end; and
// `draw(index)`, which puts a frame on the canvas and promises its generation, or nothing if it failed.

const find = (selector) => document.querySelector(selector);
const canvas = find("canvas"), controls = find("#controls");
const [toggle, back, forward, slider, label, speed] = controls.children;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

// Frames.

let film, ends, last, current = 0, isDrawing;

async function load(next) {
  film = next;
  ends = [];
  for (let [milliseconds, count] of film.times) while (count--) ends.push((ends.at(-1) ?? 0) + milliseconds);
  last = slider.max = ends.length - 1;
  await seek(time);
  controls.className = last ? "moving" : "still";
  play(isPlaying);
}

async function show(index) {
  slider.value = current = index;
  slider.style.setProperty("--played", `${100 * index / (last || 1)}%`);
  // Frames that are asked for during a drawing are skipped, but for the newest.
  if (isDrawing) return;
  const drawn = isDrawing = film, generation = await film.draw(index);
  isDrawing = false;
  if (generation !== undefined) {
    slider.setAttribute("aria-valuetext", label.textContent = `Generation ${generation}`);
    label.style.setProperty("--letters", label.textContent.length);
    if (canvas.matches(".shrunk")) fit();
  }
  if (index !== current || drawn !== film) show(current);
}

// Time, in milliseconds. The clock runs only while the player plays and is on the screen.

// A hidden tab gets no ticks, and should go on from where it was.
const LONGEST_TICK = 500;
let isPlaying = !reducedMotion.matches, isOnScreen, request, time = 0, played = 0;

// Another film's sums may round differently, so a frame begins a little early.
const frameAt = () => ends.findLastIndex((end, index) => index < last && end <= time + 1e-6) + 1;

function seek(wanted) {
  time = wanted < ends[last] ? wanted : ends[last - 1] ?? 0;
  return show(frameAt());
}

function tick(now, before = now) {
  request = requestAnimationFrame((next) => tick(next, now));
  time += Math.min(now - before, LONGEST_TICK) * speed.value;
  played += Math.floor(time / ends[last]);
  if (film.plays && played >= film.plays) {
    play(false);
    return seek(Infinity);
  }
  time %= ends[last];
  if (time >= ends[current] || time < ends[current - 1]) seek(time);
}

function play(wanted) {
  isPlaying = wanted;
  toggle.setAttribute("aria-label", wanted ? "Pause" : "Play");
  find("#toggle path").setAttribute("d", wanted ? "M6 5h4v14H6zm8 0h4v14h-4z" : "M7 4v16l13-8z");
  cancelAnimationFrame(request);
  if (wanted && isOnScreen && last) request = requestAnimationFrame(tick);
}

function playOrPause() {
  if (!last) return;
  if (!isPlaying && current === last && film.plays && played >= film.plays - 1) seek(played = 0);
  play(!isPlaying);
}

function goTo(index) {
  play(false);
  played = 0;
  seek(ends[(index + ends.length) % ends.length - 1] ?? 0);
}

// Controls. One takes keys for itself only if Tab led to it: after a click they stay the player's.

const keys = {
  " ": toggle.onclick = canvas.onclick = playOrPause,
  ArrowLeft: back.onclick = () => goTo(current - 1),
  ArrowRight: forward.onclick = () => goTo(current + 1),
  Home: () => goTo(0),
  End: () => goTo(last),
};
let hasTabbed;
slider.oninput = () => goTo(+slider.value);
onpointerdown = () => hasTabbed = false;
onkeyup = (event) => hasTabbed ||= event.key === "Tab";
onkeydown = (event) => {
  const hasOwnUse = hasTabbed && event.target.matches(event.key === " " ? "button, select" : "input, select");
  if (!film || !keys[event.key] || hasOwnUse || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};
reducedMotion.onchange = () => play(isPlaying && !reducedMotion.matches);

// A docs page has a light player and a dark one. That which appears goes on from the other's place.
const pair = frameElement?.closest(".golrec") ?? {}, place = () => [time, played, isPlaying, speed.value];
new IntersectionObserver((changes) => {
  isOnScreen = changes.at(-1).isIntersecting;
  if (isOnScreen) {
    [time, played, isPlaying, speed.value] = (pair.place ?? place)();
    pair.place = place;
    if (film) seek(time);
  }
  play(isPlaying);
}).observe(find("main"));

// Browsers shrink a canvas by skipping pixels, and so drop some grid lines. Where the screen has too
// few pixels for the picture, an averaged copy shows in its place.

const copy = find("#copy").attachShadow({ mode: "closed" }).appendChild(document.createElement("canvas"));

function fit() {
  const { width, height } = canvas.getBoundingClientRect(), pen = copy.getContext("2d");
  copy.width = Math.round(width * devicePixelRatio);
  copy.height = Math.round(height * devicePixelRatio);
  if (!canvas.classList.toggle("shrunk", copy.width < canvas.width)) return;
  copy.style = `display:block;width:${width}px;height:${height}px`;
  pen.imageSmoothingQuality = "high";
  pen.drawImage(canvas, 0, 0, copy.width, copy.height);
}
new ResizeObserver(onresize = fit).observe(canvas);
