// The parts of a form.
import { aside, el, fill } from "./elements.js";
import { attempt, tell } from "./server.js";

let made = 0;

export function field(label, control, help = aside()) {
  control.id = `field-${++made}`;
  control.setAttribute("aria-describedby", (help.id = `${control.id}-help`));
  return el("div", { class: "field" }, el("label", { for: control.id }, label), control, help);
}

export function tick(label, isOn, change = () => {}) {
  const box = el("input", { type: "checkbox", checked: Boolean(isOn), onchange: change });
  return { box, node: el("label", { class: "tick" }, box, label) };
}

// One of the menu's entries, with its description below. `wishes` are names to start from, the most wanted first.
export function choice(label, entries, ...wishes) {
  const select = el("select"), help = aside(), entry = () => entries[select.selectedIndex];
  const set = (...names) => {
    const indices = names.map((name) => entries.findIndex((each) => each.name === name));
    select.selectedIndex = indices.find((index) => index >= 0) ?? 0;
    help.textContent = `${entry().about}${/[^.]$/.test(entry().about) ? "." : ""}`;
  };
  // Replaces the entries, and keeps the chosen one if it is still among them.
  const offer = (others) => {
    const chosen = entry()?.name;
    entries = others;
    fill(select, entries.map(({ name, title, own }) => el("option", { value: name }, `${title ?? (name || "none")}${own ? " (yours)" : ""}`)));
    set(chosen, ...wishes);
  };
  select.addEventListener("change", () => set(select.value));
  offer(entries);
  return { select, entry, set, offer, node: field(label, select, help) };
}

// A strategy, and its exponent if it has one.
export function strategyChoice(label, entries, wishes, firstExponent = null) {
  const strategy = choice(label, entries, ...wishes), input = el("input", { inputmode: "decimal", maxlength: 13 });
  const exponent = field("Exponent", input, aside("A higher exponent favours the likeliest squares more strongly."));
  let shown = strategy.select.value;
  const follow = (value) => {
    shown = strategy.select.value;
    input.value = value ?? strategy.entry().exponent ?? "";
    exponent.hidden = !strategy.entry().exponent;
  };
  strategy.select.addEventListener("change", () => follow());
  follow(firstExponent);
  return {
    select: strategy.select,
    node: el("div", {}, strategy.node, exponent),
    set(name) {
      strategy.set(name, shown);
      follow();
    },
    offer(others) {
      strategy.offer(others);
      if (strategy.select.value !== shown) follow();
    },
    value: () => ({ strategy: strategy.select.value, exponent: (!exponent.hidden && input.value.trim()) || null }),
  };
}

// Says which choices are missing from the lists, and why. Each of `groups` maps names to reasons.
export function leftOut(...groups) {
  const reasons = groups.flatMap(Object.entries);
  return reasons.length > 0 && el("details", { class: "aside" },
    el("summary", {}, `Why can't I choose ${reasons.length > 2 ? `${reasons[0][0]} or ${reasons.length - 1} others` : reasons.map(([name]) => name).join(" or ")}?`),
    el("ul", {}, reasons.map(([name, reason]) => el("li", {}, el("strong", {}, `${name}: `), reason))));
}

// Wraps an action, so that it is not started again while it runs, and a refusal is shown.
export function oneAtATime(action) {
  let isBusy = false;
  return async (...given) => {
    if (isBusy) return;
    isBusy = true;
    tell("");
    await attempt(() => action(...given));
    isBusy = false;
  };
}

export function form(label, submit, ...children) {
  const send = oneAtATime(submit);
  const onsubmit = (event) => {
    event.preventDefault();
    send();
  };
  return el("form", { onsubmit }, ...children, el("button", { class: "main" }, label));
}
