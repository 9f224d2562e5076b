// The film of a page that html.py writes, for html_player.js. html.py describes how it is stored.

const still = find("img");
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
let latest = [0n, 0];
for (const [[generations, pictures], count] of runs) {
  for (let done = 0; done < count; done++) frames.push(latest = [latest[0] + BigInt(generations), latest[1] + pictures]);
}

await load({
  times: runs.map(([step, count]) => [step[2], count]),
  plays: +timing.dataset.plays,
  async draw(index) {
    const [generation, number] = frames[index], wanted = sections.findLast((each) => each.dataset.first <= number);
    if (wanted !== section) await unpack(wanted);
    paint(number);
    return generation;
  },
});
still.remove();
canvas.hidden = false;
