
// The preview's page. It follows html_player.js in one module, and gives it films from the server.

function element(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children); // which keeps text as text
  return made;
}

function fill(selector, texts) {
  [...find(selector).children].forEach((child, at) => child.textContent = texts[at] ?? "");
}

function list(selector, items) {
  find(selector).hidden = !items.length;
  find(selector).lastChild.replaceChildren(...items.map((item) => element("li", item)));
}

// The server runs one world, so requests go one at a time, each about the frame that shows by then.

const SLOW = 300; // milliseconds, after which the page says that it waits, or gives up what is stale
let state = {}, isConnected = true, isWaiting = false, requests = Promise.resolve();

function ask(path, take, isStale = () => false) {
  return requests = requests.then(async () => {
    const control = new AbortController();
    const timer = setInterval(() => isStale() ? control.abort() : showStatus(isWaiting = true), SLOW);
    const response = await fetch(path(), { signal: control.signal }).catch(() => null);
    clearInterval(timer);
    showStatus(isWaiting = false);
    if (response?.status === 200) return take(response).catch(() => {}); // the server may stop meanwhile
  });
}

function showStatus() {
  const [words, kind] = !isConnected ? ["golrec has stopped", "bad"]
    : state.isLoading ? ["Loading…", "busy"]
    : state.mistake ? ["Waiting for a save", "bad"]
    : isWaiting ? ["Drawing…", "busy"]
    : ["Up to date", ""];
  const status = find("#status");
  if (status.textContent !== words) Object.assign(status, { textContent: words, className: kind });
}

// Frames.

let onCanvas; // the film and the frame, as a path has them

function drawFrame(facts, index) {
  return ask(() => `/frame/${facts.name}/${index}`, async (response) => {
    const picture = await createImageBitmap(await response.blob(), { colorSpaceConversion: "none" });
    const { width, height } = picture, pen = canvas.getContext("2d");
    if (width !== canvas.width || height !== canvas.height) Object.assign(canvas, { width, height });
    document.documentElement.style.setProperty("--width", `${width}px`);
    find("main").hidden = false;
    pen.clearRect(0, 0, width, height);
    pen.drawImage(picture, 0, 0);
    picture.close();
    onCanvas = `${facts.name}/${index}`;
    markShot(facts.shots.findLastIndex((shot) => shot.first <= index));
    if (isPlaying && last || index !== boxedAt) outline("#boxed", null);
    point(isPlaying && last ? POINT_EVERY : 0);
    return Array(2).fill(response.headers.get("Generation"));
  }, () => !isPlaying && index !== current);
}

function markShot(number) {
  const [before, now] = [find("#shots [aria-current]"), find("#shots ol").children[number]?.firstChild];
  if (before === now) return;
  before?.removeAttribute("aria-current");
  now?.setAttribute("aria-current", true);
  // Only the list may scroll, and not under the pointer.
  if (!find("#shots:hover")) now?.scrollIntoView({ block: "nearest", container: "nearest" });
}

function shotButton({ first, name, generations, seconds, words }) {
  const span = `${generations} · ${+seconds.toFixed(2)} s`;
  const button = element("button", element("b", name), element("small", span), element("span", words));
  button.onclick = () => goTo(first);
  return button;
}

// The pointer. A drag gives a box, and a click plays or pauses.

const POINT_EVERY = 150; // milliseconds, while the film plays
const DRAG_FROM = 4; // pixels of the screen
let pointer, pressed, isDragging, isPointing, pointedAt = 0, boxedAt;

function pixelOf({ clientX, clientY }) {
  const { x, y, width, height } = canvas.getBoundingClientRect();
  return [(clientX - x) * canvas.width / width, (clientY - y) * canvas.height / height].map(Math.floor).join("/");
}

function outline(selector, corners) {
  find(selector).setAttribute("points", corners ?? "");
  if (!corners) return;
  const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = canvas;
  find("#outlines").style = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
  find("#outlines").setAttribute("viewBox", `0 0 ${canvas.width} ${canvas.height}`);
}

function showCell(found) {
  fill("#cell", found ? [found.cell, found.words, found.panel] : []);
  outline("#pointed", isDragging ? null : found?.outline);
}

function showBox(found) {
  if (!found) return;
  fill("#box", [found.box, "Copy"]);
  find("#box button").hidden = false;
  outline("#boxed", found.outline);
  boxedAt = current;
}

// Moves that come while a request waits its turn are taken in by it.
function point(interval = 0) {
  if (!pointer || isPointing || performance.now() - pointedAt < interval) return;
  isPointing = true;
  let to = pointer, start;
  ask(() => {
    [isPointing, pointedAt, to, start] = [false, performance.now(), pointer ?? to, isDragging && pressed];
    return `/cell/${onCanvas}/${pixelOf(to)}/${pixelOf(start || to)}`;
  }, async (response) => {
    const found = await response.json();
    showCell(pointer && found);
    if (start) showBox(found);
  });
}

canvas.removeEventListener("click", playOrPause);
canvas.onpointerdown = (event) => {
  if (event.button) return;
  pressed = pointer = event;
  canvas.setPointerCapture(event.pointerId);
};
canvas.onpointermove = (event) => {
  pointer = event;
  if (pressed && !isDragging && Math.hypot(event.x - pressed.x, event.y - pressed.y) >= DRAG_FROM) {
    isDragging = true;
    setPlaying(false);
  }
  point();
};
canvas.onpointerup = (event) => {
  const path = isDragging && `${pixelOf(event)}/${pixelOf(pressed)}`;
  if (path) ask(() => `/cell/${onCanvas}/${path}`, async (response) => showBox(await response.json()));
  else if (pressed) playOrPause();
  point();
};
canvas.onlostpointercapture = () => pressed = isDragging = null;
canvas.onpointerleave = () => showCell(pointer = null);
addEventListener("resize", () => outline("#boxed", null));
find("#box button").onclick = async ({ target }) => {
  await navigator.clipboard.writeText(find("#box code").textContent);
  target.textContent = "Copied";
};

// News from the server.

function showState() {
  const { film: facts, mistake, notes = [], files = [] } = state;
  find("#mistake").hidden = !mistake;
  fill("#mistake", mistake ? [mistake.file + (mistake.line ? `, line ${mistake.line}` : ""), mistake.cause, mistake.text] : []);
  list("#files", files);
  showStatus();
  if (!facts || facts.name === film?.name) return;
  document.title = `${facts.title} · golrec preview`;
  canvas.ariaLabel = find("h1").textContent = facts.title;
  find("#summary").title = find("#summary").textContent = facts.summary;
  list("#notes", notes);
  list("#shots", facts.shots.map(shotButton));
  outline("#boxed", null);
  load({ ...facts, draw: (index) => drawFrame(facts, index) });
}

// A browser has only six connections to a server, so a hidden tab gives its own up.
let news;
(document.onvisibilitychange = () => {
  news?.close();
  if (document.hidden) return;
  news = new EventSource("/news");
  news.onerror = () => showStatus(isConnected = false);
  news.onmessage = ({ data }) => {
    [state, isConnected] = [JSON.parse(data), true];
    showState();
  };
})();
