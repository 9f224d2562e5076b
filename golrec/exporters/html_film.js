
// The film that is stored in this page, for the player above. golrec's html.py describes its format.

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
for (let at = 8; at < png.length;) { // a chunk is a size, a name, its data and a checksum
  const size = new DataView(png.buffer).getUint32(at);
  const name = String.fromCharCode(...png.slice(at + 4, at + 8));
  chunks[name] = png.subarray(at + 8, at + 8 + size);
  at += size + 12;
}
const { width, height } = canvas;
const bitsPerPixel = chunks.IHDR[8];
const bytesPerRow = Math.ceil(width * bitsPerPixel / 8);
const palette = new Uint32Array(chunks.PLTE.length / 3).map((_, index) => {
  const rgb = chunks.PLTE.slice(3 * index, 3 * index + 3), alpha = chunks.tRNS?.[index] ?? 255;
  return new Uint32Array(Uint8Array.of(...rgb, alpha).buffer)[0];
});

// Pictures. Only one is held as pixels, and only one section is unpacked.

const AS_ABOVE = 1, NEW = 2; // kinds of row in a patch
const sections = [...document.querySelectorAll("[data-first]")];
const context = canvas.getContext("2d");
const image = context.createImageData(width, height);
const rows = new Uint8Array(bytesPerRow * height); // packed as in the PNG
let section, wholePicture, patches; // what is unpacked
let picture; // the number of that in `rows`, or null
let nextPatch; // where it begins in `patches`

async function unpack(wanted) {
  const [whole, stream] = wanted.text.split(",").map(fromBase64);
  wholePicture = await inflate(wanted === sections[0] ? chunks.IDAT : whole);
  patches = await inflate(stream);
  section = wanted;
  picture = null;
}

function rewind() {
  for (let y = 0; y < height; y++) {
    const from = y * (1 + bytesPerRow), to = y * bytesPerRow;
    const isFiltered = wholePicture[from]; // golrec filters only rows that repeat the one above
    if (isFiltered) rows.copyWithin(to, to - bytesPerRow, to);
    else rows.set(wholePicture.subarray(from + 1, from + 1 + bytesPerRow), to);
  }
  picture = Number(section.dataset.first);
  nextPatch = 0;
}

// Go on to the next picture, and return which rows that changed.
function applyPatch() {
  const place = new DataView(patches.buffer, nextPatch);
  const [x, y, across, down] = [0, 4, 8, 12].map((at) => place.getUint32(at));
  const kinds = nextPatch + 16;
  let from = kinds + down;
  for (let row = 0; row < down; row++) {
    const to = (y + row) * bytesPerRow + x, kind = patches[kinds + row];
    if (kind === AS_ABOVE) {
      rows.copyWithin(to, to - bytesPerRow, to - bytesPerRow + across);
    } else if (kind === NEW) {
      rows.set(patches.subarray(from, from + across), to);
      from += across;
    }
  }
  picture++;
  nextPatch = from;
  return { top: y, bottom: y + down };
}

function paint(wanted) {
  if (wanted === picture) return;
  let [top, bottom] = [height, 0]; // of the rows that change
  if (picture === null || wanted < picture) {
    rewind();
    [top, bottom] = [0, height];
  }
  while (picture < wanted) {
    const changed = applyPatch();
    top = Math.min(top, changed.top);
    bottom = Math.max(bottom, changed.bottom);
  }
  const pixels = new Uint32Array(image.data.buffer), mask = (1 << bitsPerPixel) - 1;
  for (let y = top; y < bottom; y++) {
    for (let x = 0, bit = 0; x < width; x++, bit += bitsPerPixel) {
      const byte = rows[y * bytesPerRow + (bit >> 3)], shift = 8 - bitsPerPixel - (bit & 7);
      pixels[y * width + x] = palette[(byte >> shift) & mask];
    }
  }
  context.putImageData(image, 0, 0, 0, top, width, bottom - top);
}

// Frames. Several may share a picture, or a generation.

const timing = find("[data-plays]");
const runs = JSON.parse(new TextDecoder().decode(await inflate(fromBase64(timing.text))));
const frames = [];
for (const [step, count] of runs) {
  for (let done = 0; done < count; done++) {
    const before = frames.at(-1) ?? { earliest: 0n, latest: 0n, picture: 0 };
    frames.push({
      earliest: before.earliest + BigInt(step.earliest),
      latest: before.latest + BigInt(step.latest),
      picture: before.picture + step.pictures,
    });
  }
}

await load({
  times: runs.map(([step, count]) => [step.milliseconds, count]),
  plays: Number(timing.dataset.plays),
  async draw(number) {
    const frame = frames[number];
    const wanted = sections.findLast((each) => Number(each.dataset.first) <= frame.picture);
    if (wanted !== section) await unpack(wanted);
    paint(frame.picture);
    return [frame.earliest, frame.latest];
  },
});
still.remove();
canvas.hidden = false;
