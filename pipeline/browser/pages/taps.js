// A double tap counts once. Its first half may change the page, so that the second would press something else.
// Inside an element with `data-repeats`, such as a board or a pair of Back and Next buttons, every tap counts.

const DOUBLE_TAP_MS = 500, DOUBLE_TAP_PIXELS = 40;
const REPEATS = "[data-repeats], .field, .tick", MEMORY = "last tap";

// The last tap is kept in the tab's storage, since it may have opened this page.
const lastTap = () => JSON.parse(sessionStorage.getItem(MEMORY));
let lastGroup = null;

function onClick(event) {
  if (!event.isTrusted) return;
  const tap = { time: performance.timeOrigin + event.timeStamp, x: event.clientX, y: event.clientY }, last = lastTap();
  const group = event.target.closest(REPEATS);
  const isSecondHalf = last && Math.abs(tap.time - last.time) < DOUBLE_TAP_MS && Math.hypot(tap.x - last.x, tap.y - last.y) < DOUBLE_TAP_PIXELS;
  sessionStorage.setItem(MEMORY, JSON.stringify(tap));
  if (isSecondHalf && !(group && group === lastGroup)) {
    event.preventDefault();
    event.stopPropagation();
  } else {
    lastGroup = group;
  }
}

// Enter and Space press the focused button, and a key that is held down presses it once.
function onKey(event) {
  if (event.key !== "Enter" && event.key !== " ") sessionStorage.removeItem(MEMORY);
  else if (event.repeat && !event.target.closest(REPEATS)) event.preventDefault();
}

export function countDoubleTapsOnce() {
  addEventListener("click", onClick, { capture: true });
  addEventListener("keydown", onKey, { capture: true });
}
