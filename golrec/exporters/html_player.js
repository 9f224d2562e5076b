// The player of a page that html.py writes. That file also describes how pictures are stored.

const find = (selector) => document.querySelector(selector);
const [still, canvas, toggle, slider, speed] = ["img", "canvas", "#toggle", "input", "select"].map(find);
document.documentElement.classList.toggle("alone", top === self);

function fromBase64(text) {
  const letters = atob(text), bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
}

async function inflate(bytes) {
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

// The PNG that shows where scripts are off also gives the palette and the first picture.

const png = fromBase64(still.src.split(",")[1]), chunks = {};
for (let at = 8, size; at < png.length; at += size + 12) {
  size = new DataView(png.buffer).getUint32(at);
  chunks[String.fromCharCode(...png.slice(at + 4, at + 8))] = png.subarray(at + 8, at + 8 + size);
}
const { width, height } = canvas, depth = chunks.IHDR[8], stride = Math.ceil(width * depth / 8);
const palette = new Uint32Array(chunks.PLTE.length / 3).map((_, index) => {
  const color = Uint8Array.of(...chunks.PLTE.slice(3 * index, 3 * index + 3), chunks.tRNS?.[index] ?? 255);
  return new Uint32Array(color.buffer)[0];
});

// Pictures. Only one is held as pixels, and only one section is unpacked.

const sections = [...document.querySelectorAll("[data-first]")];
const context = canvas.getContext("2d"), image = context.createImageData(width, height);
const pixels = new Uint32Array(image.data.buffer), rows = new Uint8Array(stride * height);
const AS_ABOVE = 1, NEW = 2;
let section, whole, patches, nextPatch, picture, changedFrom, changedTo;

async function unpack(wanted) {
  const [own, stream] = wanted.text.split(",").map(fromBase64);
  [whole, patches] = await Promise.all([own.length ? own : chunks.IDAT, stream].map(inflate));
  section = wanted;
  picture = Infinity;
}

function rewind() {
  for (let y = 0, at = 0; y < height; y++, at += stride + 1) {
    // golrec filters only those rows of a PNG that repeat the one above.
    if (whole[at]) rows.copyWithin(y * stride, (y - 1) * stride, y * stride);
    else rows.set(whole.subarray(at + 1, at + 1 + stride), y * stride);
  }
  [picture, nextPatch, changedFrom, changedTo] = [+section.dataset.first, 0, 0, height];
}

function applyPatch() {
  const place = new DataView(patches.buffer, nextPatch), kinds = nextPatch + 16;
  const [x, y, across, down] = [0, 4, 8, 12].map((at) => place.getUint32(at));
  nextPatch = kinds + down;
  for (let row = 0, at = y * stride + x; row < down; row++, at += stride) {
    const kind = patches[kinds + row];
    if (kind === AS_ABOVE) rows.copyWithin(at, at - stride, at - stride + across);
    if (kind === NEW) rows.set(patches.subarray(nextPatch, nextPatch += across), at);
  }
  changedFrom = Math.min(changedFrom, y);
  changedTo = Math.max(changedTo, y + down);
  picture++;
}

function paint(wanted) {
  if (wanted === picture) return;
  [changedFrom, changedTo] = [height, 0];
  if (wanted < picture) rewind();
  while (picture < wanted) applyPatch();
  const mask = (1 << depth) - 1;
  for (let y = changedFrom; y < changedTo; y++) {
    for (let x = 0, bit = 0; x < width; x++, bit += depth) {
      pixels[y * width + x] = palette[rows[y * stride + (bit >> 3)] >> (8 - depth - (bit & 7)) & mask];
    }
  }
  context.putImageData(image, 0, 0, 0, changedFrom, width, changedTo - changedFrom);
}

// Frames. Several may share a picture, or a generation.

const timing = find("[data-plays]"), frames = [];
const runs = JSON.parse(new TextDecoder().decode(await inflate(fromBase64(timing.text))));
let latest = { generation: 0n, picture: 0, ends: 0 };
for (const [[generations, pictures, milliseconds], count] of runs) {
  for (let done = 0; done < count; done++) {
    frames.push(latest = {
      generation: latest.generation + BigInt(generations),
      picture: latest.picture + pictures,
      ends: latest.ends + milliseconds,
    });
  }
}
const last = slider.max = frames.length - 1, duration = latest.ends;
let current = 0, isUnpacking = false;

async function show(index) {
  slider.value = current = index;
  slider.style.setProperty("--played", `${100 * index / (last || 1)}%`);
  // Frames that are asked for during an unpacking are skipped, but for the newest.
  if (isUnpacking) return;
  const frame = frames[index], wanted = sections.findLast((each) => each.dataset.first <= frame.picture);
  if (wanted !== section) {
    isUnpacking = true;
    await unpack(wanted);
    isUnpacking = false;
    return show(current);
  }
  paint(frame.picture);
  slider.setAttribute("aria-valuetext", find("span").textContent = `Generation ${frame.generation}`);
}

// Time. The clock runs only while the player plays and is on the screen.

// In milliseconds. A hidden tab gets no ticks, and should go on from where it was.
const LONGEST_TICK = 500;
const plays = +timing.dataset.plays || Infinity;
let isPlaying, isOnScreen, request, time = 0;

function tick(now, before = now) {
  request = requestAnimationFrame((next) => tick(next, now));
  time += Math.min(now - before, LONGEST_TICK) * speed.value;
  if (time >= plays * duration) {
    play(false);
    return show(last);
  }
  const within = time % duration;
  let index = within < frames[current - 1]?.ends ? 0 : current;
  while (frames[index].ends <= within) index++;
  if (index !== current) show(index);
}

function play(wanted) {
  isPlaying = wanted;
  toggle.setAttribute("aria-label", wanted ? "Pause" : "Play");
  find("path").setAttribute("d", wanted ? "M6 5h4v14H6zm8 0h4v14h-4z" : "M7 4v16l13-8z");
  cancelAnimationFrame(request);
  if (wanted && isOnScreen) request = requestAnimationFrame(tick);
}

function playOrPause() {
  if (time >= plays * duration) time = 0;
  play(!isPlaying);
}

function goTo(index) {
  play(false);
  show((index + frames.length) % frames.length);
  time = frames[current - 1]?.ends ?? 0;
}

// Controls.

const back = () => goTo(current - 1), forward = () => goTo(current + 1);
const keys = { " ": playOrPause, ArrowLeft: back, ArrowRight: forward, Home: () => goTo(0), End: () => goTo(last) };
toggle.onclick = canvas.onclick = playOrPause;
find("#back").onclick = back;
find("#forward").onclick = forward;
slider.oninput = () => goTo(+slider.value);
onkeydown = (event) => {
  const hasOwnUse = event.target.matches(event.key === " " ? "button, select" : "input, select");
  if (!keys[event.key] || hasOwnUse || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
};

await show(0);
still.remove();
canvas.hidden = false;
find("#controls").style.visibility = "visible";

const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
reducedMotion.onchange = () => play(isPlaying && !reducedMotion.matches);
play(last > 0 && !reducedMotion.matches);
new IntersectionObserver((changes) => {
  isOnScreen = changes.at(-1).isIntersecting;
  play(isPlaying);
}).observe(find("main"));
