// The parts of a form.
import { aside, el } from "./elements.js";
import { attempt, tell } from "./server.js";

let made = 0;

export function field(label, control, help = aside()) {
  control.id = `field-${++made}`;
  control.setAttribute("aria-describedby", (help.id = `${control.id}-help`));
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control, help);
}

export function tick(label, change = () => {}) {
  const box = el("input", { type: "checkbox", onchange: change });
  return { box, node: el("label", { class: "tick" }, box, label) };
}

// One of the menu's entries, with its description below.
export function choice(label, entries, first) {
  const select = el("select", {}, entries.map(({ name, own }) => el("option", { value: name }, `${name || "none"}${own ? " (yours)" : ""}`)));
  const help = aside(), entry = () => entries[select.selectedIndex];
  const set = (name) => {
    select.selectedIndex = Math.max(entries.findIndex((each) => each.name === name), 0);
    help.textContent = entry().about;
  };
  select.addEventListener("change", () => set(select.value));
  set(first);
  return { select, entry, set, node: field(label, select, help) };
}

// A strategy, and its exponent if it has one.
export function strategyChoice(label, entries, first, firstExponent = null) {
  const strategy = choice(label, entries, first), input = el("input", { inputmode: "decimal", maxlength: 13 });
  const exponent = field("Exponent", input);
  const follow = (value) => {
    input.value = value ?? strategy.entry().exponent ?? "";
    exponent.hidden = !strategy.entry().exponent;
  };
  strategy.select.addEventListener("change", () => follow());
  follow(firstExponent);
  return {
    select: strategy.select,
    node: el("div", {}, strategy.node, exponent),
    set: (name) => { strategy.set(name); follow(); },
    value: () => ({ strategy: strategy.select.value, exponent: (!exponent.hidden && input.value.trim()) || null }),
  };
}

export function form(label, submit, ...children) {
  let isBusy = false;
  const onsubmit = async (event) => {
    event.preventDefault();
    if (isBusy) return;
    isBusy = true;
    tell("");
    await attempt(submit);
    isBusy = false;
  };
  return el("form", { class: "card", onsubmit }, ...children, el("button", { class: "main" }, label));
}
