// Builds the page. Text only ever becomes a text node, so no name can be taken for markup.

const DRAWN = ["svg", "g", "path", "rect", "circle"];

export function el(tag, attributes = {}, ...children) {
  const node = DRAWN.includes(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, ...children);
}

export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child !== false && child != null));
  return node;
}

export function show(title, ...children) {
  document.title = `${title} · Battleship`;
  const main = document.querySelector("main"), isFirst = !main.querySelector("h1");
  fill(main, el("h1", { tabindex: -1 }, title), ...children);
  if (!isFirst) main.firstChild.focus();
  scrollTo(0, 0);
}

export const card = (title, ...children) => el("section", { class: "card" }, title && el("h2", {}, title), ...children);
export const aside = (...children) => el("p", { class: "aside" }, ...children);
export const lead = (text) => el("p", { class: "lead" }, text);
export const row = (...children) => el("div", { class: "row" }, ...children);
export const pair = (...children) => el("div", { class: "pair" }, ...children);
export const stack = (...children) => el("div", { class: "stack" }, ...children);
export const link = (label, href, attributes = {}) => el("a", { class: "button", href, ...attributes }, label);
export const details = (summary, ...children) => el("details", { class: "card" }, el("summary", {}, summary), ...children);
export const range = (count) => [...Array(count).keys()];
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
export const address = (path, keys) =>
  `${path}?${new URLSearchParams(Object.entries(keys).filter(([, value]) => value != null && value !== ""))}`;

// Writes a page's state into its address, so that a reload or a copied link comes back to it.
export function keepInAddress(keys) {
  history.replaceState(null, "", address(location.pathname, { ...Object.fromEntries(new URLSearchParams(location.search)), ...keys }));
}

// Hands numbers to the style sheet. The server's security policy allows no `style` attribute.
export function styled(node, variables) {
  for (const [name, value] of Object.entries(variables)) node.style.setProperty(`--${name}`, value);
  return node;
}

export function button(label, press, attributes = {}) {
  const node = el("button", { type: "button", ...attributes }, label);
  node.addEventListener("click", () => node.ariaDisabled !== "true" && press());
  return node;
}

// A button that is `disabled` would drop the keyboard's focus.
export function enable(node, isOn) {
  node.ariaDisabled = String(!isOn);
}

export function table(headings, body, attributes = {}) {
  return el("table", attributes, el("thead", {}, el("tr", {}, headings.map((each) => el("th", { scope: "col" }, each)))), body);
}

// What has just happened, and what to do next. Screen readers say it aloud.
export function statusLine() {
  const node = el("div", { class: "status", role: "status" });
  const say = (headline, ...details) =>
    fill(node, el("strong", {}, headline), details.flat().filter(Boolean).map((each) => [el("span", {}, each), " "]));
  return { node, say };
}
