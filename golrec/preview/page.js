
// The preview's page. It follows html_player.js in one module, and gives it films from the server.

const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children); // which keeps text as text
  return made;
}

function setTexts(selector, texts) {
  [...find(selector).children].forEach((child, at) => { child.textContent = texts[at] ?? ""; });
}

function setList(selector, items) {
  find(selector).hidden = items.length === 0;
  find(selector).lastChild.replaceChildren(...items.map((item) => element("li", item)));
}

// Requests.

const SLOW = 300; // milliseconds, after which the page says that it waits, or gives up what is stale
const NO_CONTENT = 204, ASK_AGAIN = 202;
let state = {};
let isConnected = true;
let isWaiting = false;
let lastTurn = Promise.resolve();

const address = (path, query) => `${path}${location.search}&${new URLSearchParams(query)}`;

// The server runs one world, and going back is slow. So frames and the pointer take turns.
function inTurn(work) {
  return lastTurn = lastTurn.then(work).catch(reportError);
}

// Promise the headers and the body of a reply; or null, if there is none or it has become stale.
async function ask(path, query, isStale) {
  const control = new AbortController();
  const timer = setInterval(() => {
    if (isStale()) control.abort();
    isWaiting = true;
    showStatus();
  }, SLOW);
  try {
    let response;
    do response = await fetch(address(path, query), { signal: control.signal });
    while (response.status === ASK_AGAIN);
    return response.status === 200 ? { headers: response.headers, body: await response.blob() } : null;
  } catch {
    return null;
  } finally {
    clearInterval(timer);
    isWaiting = false;
    showStatus();
  }
}

function showStatus() {
  let [words, kind] = ["Up to date", ""];
  if (!isConnected) [words, kind] = ["golrec has stopped", "bad"];
  else if (state.isLoading) [words, kind] = ["Loading…", "busy"];
  else if (state.mistake) [words, kind] = ["Waiting for a save", "bad"];
  else if (isWaiting) [words, kind] = ["Drawing…", "busy"];
  const status = find("#status");
  if (status.textContent !== words) Object.assign(status, { textContent: words, className: kind });
}

// Frames.

let shown; // the film's name and the frame that are on the canvas

const isMoving = () => isPlaying && last > 0;

async function drawFrame(facts, frame) {
  const wanted = { film: facts.name, frame };
  const reply = await ask("frame", wanted, () => !isPlaying && frame !== current);
  if (!reply) return null;
  const picture = await createImageBitmap(reply.body, { colorSpaceConversion: "none" });
  const { width, height } = picture, context = canvas.getContext("2d");
  if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
  document.documentElement.style.setProperty("--width", `${width}px`);
  find("main").hidden = false;
  context.clearRect(0, 0, width, height);
  context.drawImage(picture, 0, 0);
  picture.close();
  shown = wanted;
  markShot(facts.shots.findLastIndex((shot) => shot.first <= frame));
  showOutlines();
  return reply.headers.get("Generations").split(" ");
}

function markShot(number) {
  const before = find("#shots [aria-current]"), now = find("#shots ol").children[number]?.firstChild;
  if (before === now) return;
  before?.removeAttribute("aria-current");
  now?.setAttribute("aria-current", true);
  // Only the list may scroll, and not under the pointer.
  if (!find("#shots:hover")) now?.scrollIntoView({ block: "nearest", container: "nearest" });
}

function shotButton({ first, name, generations, seconds, words }) {
  const span = `${generations} · ${Number(seconds.toFixed(2))} s`;
  const button = element("button", element("b", name), element("small", span), element("span", words));
  button.addEventListener("click", () => goTo(first));
  return button;
}

// The pointer. A press pauses, and selects a cell or the box that is dragged from it.

const DRAG_FROM = 4; // pixels of the screen
const POINTER_POLL = 15; // milliseconds
const REST = 5; // while the film plays, the pointer rests this many times as long as it has worked
let pointer = null; // its last event, while it is over the picture
let press = null; // the event, the film and the spot at which it went down; and whether it has moved
let restsUntil = 0;
let lastQuery = null; // about the pointer
let pointed = null; // what the server said of it
let selected = null; // and of the last press

// Return a frame and the pixel of an event, as the server takes them.
function spotOf({ clientX, clientY }, frame = shown.frame) {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  const pixel = [(clientX - x) * canvas.width / width, (clientY - y) * canvas.height / height];
  return [frame, ...pixel.map(Math.floor)].join();
}

async function askAboutCells(query, isStale) {
  const reply = await ask("cell", query, isStale);
  const facts = reply && JSON.parse(await reply.body.text());
  return facts && { ...facts, film: query.film, frame: parseInt(query.end) };
}

async function point() {
  if (!pointer || !shown || (isMoving() && performance.now() < restsUntil)) return;
  const end = spotOf(pointer), start = press?.isDrag ? press.spot : end;
  const query = { film: shown.film, start, end, closely: !isMoving() && !press };
  if (JSON.stringify(query) === lastQuery) return;
  lastQuery = JSON.stringify(query);
  const began = performance.now();
  pointed = await askAboutCells(query, () => isMoving() ? query.closely : current !== shown.frame);
  restsUntil = performance.now() + REST * (performance.now() - began);
  if (press?.isDrag) select(pointed, pointed?.box);
  showPointed();
}

async function followPointer() {
  while (true) {
    await inTurn(point);
    await sleep(POINTER_POLL);
  }
}

function showPointed() {
  setTexts("#cell", pointer && pointed ? [pointed.cell, pointed.words, pointed.panel] : []);
  showOutlines();
}

function select(facts, text) {
  if (!facts) return;
  selected = facts;
  setTexts("#selection", [text, "Copy"]);
  find("#selection button").hidden = false;
  showOutlines();
}

function showOutlines() {
  const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = canvas;
  find("#outlines").style = `left: ${left}px; top: ${top}px; width: ${width}px; height: ${height}px`;
  find("#outlines").setAttribute("viewBox", `0 0 ${canvas.width} ${canvas.height}`);
  // In another frame, the camera may be elsewhere.
  const isSelectionShown = selected && selected.film === shown.film && selected.frame === shown.frame;
  find("#selected").setAttribute("points", isSelectionShown ? selected.outline : "");
  find("#pointed").setAttribute("points", pointer && pointed && !press ? pointed.outline : "");
}

canvas.removeEventListener("click", playOrPause);
canvas.addEventListener("pointerenter", (event) => { pointer = event; });
canvas.addEventListener("pointerdown", (event) => {
  if (event.button !== 0) return;
  canvas.setPointerCapture(event.pointerId);
  pointer = event;
  press = { event, film: shown.film, spot: spotOf(event), isDrag: false };
  goTo(shown.frame); // the clock may be ahead of the picture
});
canvas.addEventListener("pointermove", (event) => {
  pointer = event;
  if (press) press.isDrag ||= Math.hypot(event.x - press.event.x, event.y - press.event.y) >= DRAG_FROM;
});
canvas.addEventListener("pointerup", (event) => {
  if (!press) return;
  const { film, spot, isDrag } = press;
  const frame = current, end = isDrag ? spotOf(event, frame) : spot;
  inTurn(async () => {
    const facts = await askAboutCells({ film, start: spot, end, closely: false }, () => current !== frame);
    select(facts, isDrag ? facts?.box : facts?.cell);
  });
});
canvas.addEventListener("lostpointercapture", () => { press = null; });
canvas.addEventListener("pointerleave", (event) => {
  if (event.pointerType === "touch") return; // a finger hides what it points at, until it has left
  pointer = pointed = lastQuery = null;
  showPointed();
});
new ResizeObserver(showOutlines).observe(find("#stage"));

find("#selection button").addEventListener("click", async ({ target }) => {
  const code = find("#selection code");
  try {
    await navigator.clipboard.writeText(code.textContent);
    target.textContent = "Copied";
  } catch { // a page within an editor may not write there
    getSelection().selectAllChildren(code);
    target.textContent = "Press Ctrl+C";
  }
});

// The server's state: the film, the notes, the mistake and the files.

const POLL = 100, POLL_WHILE_LOADING = 20, POLL_WHILE_STOPPED = 500; // milliseconds

function showState() {
  const { film: facts, mistake, notes = [], files = [] } = state;
  find("#mistake").hidden = !mistake;
  if (mistake) {
    const place = mistake.line ? `${mistake.file}, line ${mistake.line}` : mistake.file;
    setTexts("#mistake", [place, mistake.cause, mistake.text]);
  }
  setList("#files", files);
  if (!facts || facts.name === film?.name) return;
  document.title = `${facts.title} · golrec preview`;
  canvas.ariaLabel = find("h1").textContent = facts.title;
  find("#summary").title = find("#summary").textContent = facts.summary;
  setList("#notes", notes);
  setList("#shots", facts.shots.map(shotButton));
  load({ ...facts, draw: (frame) => inTurn(() => drawFrame(facts, frame)) });
}

async function followState() {
  while (true) {
    const before = state;
    try {
      const response = await fetch(address("state", { known: state.version }));
      isConnected = response.ok;
      if (isConnected && response.status !== NO_CONTENT) state = await response.json();
    } catch {
      isConnected = false;
    }
    if (state !== before) showState();
    showStatus();
    if (!isConnected) await sleep(POLL_WHILE_STOPPED);
    else await sleep(state.isLoading ? POLL_WHILE_LOADING : POLL);
  }
}

followState();
followPointer();
