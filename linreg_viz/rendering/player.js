// A lesson is a list of reels, one for each of its values.
const byId = (id) => document.getElementById(id);
const main = document.querySelector("main"), canvas = document.querySelector("canvas");
const SMALLEST_CAPTION = 15, IDLE_MS = 2000;

let lessons = [], isDeck = false, lesson = 0, value = 0, reel = null;
let frame = 0, isPlaying = false, waits = false, isInView = false, clock = 0, ticked = null;

const lastFrame = () => reel.beats.at(-1).last;
const beatAt = (at = frame) => reel.beats.findLastIndex((beat) => beat.first <= at);
const shareOfBeat = ({ first, last } = reel.beats[beatAt()]) => (last > first ? (frame - first) / (last - first) : 1);
const patchAt = (own, at) => own.patches.findLastIndex(([, first]) => first <= at);

// Painting

let painted = {}, isPainting = false;

function decode(own, index) {
  own.bytes ??= Uint8Array.fromBase64?.(own.gif) ?? bytesOf(atob(own.gif));
  const header = own.bytes.slice(0, own.header);
  const patch = own.bytes.slice(index ? own.patches[index - 1][0] : own.header, own.patches[index][0]);
  // As a GIF of its own size, which is quicker to decode than one of the whole picture's.
  const box = new DataView(patch.buffer, 9), [x, y] = [box.getUint16(0, true), box.getUint16(2, true)];
  box.setUint32(0, 0);
  header.set(patch.subarray(13, 17), 6);
  const file = new Blob([header, patch, ";"], { type: "image/gif" });
  return createImageBitmap(file).then((bitmap) => ({ bitmap, x, y }));
}

function bytesOf(text) {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

// A patch holds only what changed, so a jump starts from the last whole picture before it.
async function paint() {
  if (isPainting) return;
  isPainting = true;
  while (painted.reel !== reel || painted.frame !== frame) {
    const wanted = { reel, frame, patch: patchAt(reel, frame) };
    let from = reel.patches.findLastIndex(([, , isWhole], index) => isWhole && index <= wanted.patch);
    if (painted.reel === reel && painted.patch <= wanted.patch) from = Math.max(from, painted.patch + 1);
    const patches = await Promise.all(Array.from({ length: wanted.patch + 1 - from }, (_, n) => decode(reel, from + n)));
    if (painted.reel !== wanted.reel) [canvas.width, canvas.height] = wanted.reel.size;
    for (const { bitmap, x, y } of patches) {
      canvas.getContext("2d").drawImage(bitmap, x, y);
      bitmap.close();
    }
    painted = wanted;
  }
  Object.assign(canvas.dataset, { lesson, value, frame, beat: reel.beats[beatAt()].name });
  isPainting = false;
}

// The page around the picture

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

const tinted = (spans) => spans.map(([text, role]) => (role ? element("b", { style: `color: var(--${role})` }, text) : text));

function dress() {
  const values = lessons[lesson].map((each) => each.value), root = document.documentElement;
  root.lang = reel.lang;
  for (const [role, color] of Object.entries(reel.colors)) root.style.setProperty(`--${role}`, color);
  canvas.textContent = canvas.ariaLabel = reel.summary;
  byId("heading").replaceChildren(...tinted(reel.heading));
  // All lie in one place, so that the longest sets the height and nothing shifts.
  byId("captions").replaceChildren(...reel.captions.map(([, spans]) => element("p", {}, ...tinted(spans))));
  byId("credit").textContent = reel.credit;
  for (const id of ["back", "forward", "wait", "screen", "lesson"]) byId(id).title = byId(id).ariaLabel = reel.labels[id];
  Object.assign(byId("scrub"), { max: lastFrame(), ariaLabel: reel.labels.frame });
  for (const id of ["play", "back", "scrub", "forward", "wait"]) byId(id).hidden = !lastFrame() && !isDeck;
  byId("screen").hidden = !document.fullscreenEnabled;
  byId("varying").hidden = values.length < 2;
  Object.assign(byId("vary"), { max: values.length - 1, value, ariaLabel: reel.value, ariaValueText: reel.value });
  byId("value").textContent = reel.value;
  byId("value").style.setProperty("--letters", Math.max(...values.map((text) => text.length)));
  byId("lesson").selectedIndex = lesson;
  for (const button of jumps()) button.remove();
  for (const [index, beat] of (reel.beats.length > 1 ? reel.beats : []).entries()) {
    const name = `${index + 1}. ${beat.caption}`;
    byId("beats").append(element("button", { title: name, ariaLabel: name, onclick: () => pause(beat.last) }, index + 1));
  }
  main.dispatchEvent(new Event("dressed"));
  fit();
}

const jumps = () => [...byId("beats").querySelectorAll("button")];

function fit() {
  if (!reel) return;
  main.classList.toggle("full", Boolean(document.fullscreenElement) || matchMedia("(display-mode: fullscreen)").matches);
  const [width, height] = reel.size, controls = byId("controls").offsetHeight;
  const scale = Math.min(main.clientWidth / width, (main.clientHeight - controls) / height);
  const isSmall = main.classList.toggle("small", scale * reel.captionSize < SMALLEST_CAPTION);
  main.style.setProperty("--ratio", width / (height - isSmall * reel.headerHeight));
  // For the page around an iframe: the height at which the picture would fill the width.
  const isNarrow = (main.clientWidth / width) * reel.captionSize < SMALLEST_CAPTION;
  const words = byId("words").offsetHeight + byId("credit").offsetHeight - reel.headerHeight * (main.clientWidth / width);
  const wanted = Math.ceil((main.clientWidth * height) / width + controls + (isNarrow ? words : 0));
  if (parent !== window && !document.fullscreenElement) parent.postMessage({ linregVizHeight: wanted }, "*");
}

function show(wanted) {
  byId("scrub").value = frame = Math.max(0, Math.min(lastFrame(), wanted));
  const caption = reel.captions.findLastIndex(([first]) => first <= frame), beat = beatAt();
  [...byId("captions").children].forEach((each, index) => each.classList.toggle("current", index === caption));
  jumps().forEach((button, index) => button.setAttribute("aria-current", index === beat));
  const isWaiting = waits && frame === reel.beats[beat].last;
  byId("play").textContent = reel.labels[isPlaying ? "pause" : isWaiting ? "next" : "play"];
  byId("wait").ariaPressed = waits;
  byId("captions").ariaLive = waits ? "polite" : "off";
  main.dispatchEvent(new Event("shown"));
  paint();
}

// Playing

function pause(at = frame) {
  isPlaying = false;
  show(at);
  // A clicker's start button sends F5, which must not lose the place.
  if (isDeck && parent === window) remember(`#${lesson + 1}.${beatAt() + 1}.${value + 1}`);
}

function remember(place) {
  if (location.hash !== place) history.replaceState(null, "", place);
}

function play(from = frame) {
  [isPlaying, ticked] = [true, null];
  show((clock = from));
}

function tick(now) {
  requestAnimationFrame(tick);
  const elapsed = Math.min(now - (ticked ?? now), 250);
  ticked = now;
  if (!isPlaying || !isInView || reel.isHeld) return;
  clock += (elapsed * reel.fps) / 1000;
  const { last } = reel.beats[beatAt()];
  // Once nothing more will move in a beat, the wait has begun.
  if (waits && patchAt(reel, clock) >= patchAt(reel, last)) return pause(last);
  if (clock >= lastFrame() + 1 + reel.hold * reel.fps && lesson + 1 < lessons.length) return next();
  if (!reel.loop && !isDeck && clock >= lastFrame()) return pause(lastFrame());
  clock %= lastFrame() + 1 + reel.hold * reel.fps;
  if (Math.min(Math.floor(clock), lastFrame()) !== frame) show(Math.floor(clock));
}

function turnTo(wantedLesson, wantedValue = 0) {
  reel = lessons[(lesson = wantedLesson)][(value = Math.min(wantedValue, lessons[lesson].length - 1))];
  dress();
}

function next() {
  const coming = reel.beats[beatAt() + 1];
  if (coming) return play(coming.first);
  if (isDeck && value + 1 < lessons[lesson].length) turnTo(lesson, value + 1);
  else if (lesson + 1 < lessons.length) turnTo(lesson + 1);
  else if (isDeck) return pause(lastFrame());
  play(0);
}

function previous() {
  if (beatAt() || !(lesson || (isDeck && value))) return pause(reel.beats[Math.max(beatAt() - 1, 0)].last);
  if (value) turnTo(lesson, value - 1);
  else turnTo(lesson - 1, Infinity);
  pause(lastFrame());
}

function toggle() {
  if (isPlaying) pause();
  else if (frame === (waits ? reel.beats[beatAt()].last : lastFrame())) next();
  else play();
}

// The same share of the same beat in another reel, still playing or still paused.
function keepingPlace(change) {
  const index = beatAt(), old = reel.beats[index], share = shareOfBeat();
  change();
  const beat = reel.beats.find(({ name }) => name === old.name) ?? reel.beats[index] ?? reel.beats.at(-1);
  (isPlaying && lastFrame() ? play : pause)(beat.first + Math.round(share * (beat.last - beat.first)));
}

function load(given) {
  ({ lessons, isDeck = false } = given);
  main.hidden = !lessons.length;
  if (main.hidden) return;
  byId("lesson").replaceChildren(...lessons.map(([first], index) => new Option(`${index + 1}. ${first.title}`)));
  byId("lesson").hidden = lessons.length < 2;
  if (reel) return keepingPlace(() => turnTo(0, value));
  const [wantedLesson, wantedBeat, wantedValue] = isDeck ? location.hash.slice(1).split(".").map((n) => n - 1) : [];
  lessons[wantedLesson]?.[wantedValue ?? 0] ? turnTo(wantedLesson, wantedValue) : turnTo(0);
  waits = isDeck || reel.wait;
  const isCalm = !lastFrame() || matchMedia("(prefers-reduced-motion: reduce)").matches;
  if (reel.beats[wantedBeat] || (isCalm && waits)) pause(reel.beats[wantedBeat]?.last ?? reel.beats[0].last);
  else if (isCalm) pause(reel.poster);
  else play(0);
}

// The reader's hands

const clicker = (turn) => () => ((waits = true), turn());
const toggleScreen = () => (document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen());

byId("play").onclick = toggle;
canvas.onclick = () => (waits ? next() : toggle());
byId("back").onclick = () => pause(frame - 1);
byId("forward").onclick = () => pause(frame + 1);
byId("scrub").oninput = (event) => pause(Number(event.target.value));
byId("wait").onclick = () => ((waits = !waits), show(frame));
byId("screen").onclick = toggleScreen;
byId("vary").oninput = (event) => keepingPlace(() => turnTo(lesson, Number(event.target.value)));
byId("lesson").onchange = (event) => (turnTo(event.target.selectedIndex), play(0), event.target.blur());

function actionFor({ key, shiftKey, target }) {
  const lasts = reel.beats.map(({ last }) => last), byBeat = waits && !shiftKey;
  const isOwnKey = key.startsWith("Arrow") || (key === " " && target.id === "lesson");
  if (isOwnKey && ["vary", "lesson"].includes(target.id)) return null;
  return {
    " ": toggle,
    PageDown: clicker(next),
    PageUp: clicker(previous),
    ArrowRight: byBeat ? next : () => pause(frame + 1),
    ArrowLeft: byBeat ? previous : () => pause(frame - 1),
    ArrowDown: byBeat ? next : () => pause(lasts.find((last) => last > frame) ?? frame),
    ArrowUp: byBeat ? previous : () => pause(lasts.findLast((last) => last < frame) ?? 0),
    Home: () => pause(0),
    End: () => pause(lastFrame()),
    f: document.fullscreenEnabled && toggleScreen,
  }[key];
}

document.onkeydown = (event) => {
  const action = reel && !(event.altKey || event.ctrlKey || event.metaKey) && actionFor(event);
  if (event.key === "Tab") wake();
  if (!action) return;
  event.preventDefault();
  action();
};
// Or Firefox would also press the button that has the focus.
document.onkeyup = (event) => void (event.key === " " && event.target.id !== "lesson" && event.preventDefault());

function wake() {
  main.classList.remove("idle");
  clearTimeout(wake.timer);
  wake.timer = setTimeout(() => main.classList.add("idle"), IDLE_MS);
}
document.onpointermove = document.onpointerdown = wake;
document.onfullscreenchange = fit;
new ResizeObserver(fit).observe(main);
new IntersectionObserver(
  (entries) => {
    const { intersectionRatio, intersectionRect } = entries.at(-1);
    isInView = intersectionRatio >= 0.5 || intersectionRect.height > 250;
  },
  { threshold: [0, 0.1, 0.2, 0.3, 0.4, 0.5] },
).observe(byId("window"));

wake();
load(JSON.parse(byId("lessons").textContent));
requestAnimationFrame(tick);
