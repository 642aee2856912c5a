// Goes back and forth through a game's shots, and keeps its place in the page's address.
import { button, el, enable, keepInAddress } from "./elements.js";

export function stepper(first, last, draw) {
  const slider = el("input", { type: "range", min: first, max: last, value: first, "aria-label": "Shot", oninput: () => go(at()) });
  const at = () => Number(slider.value);
  const back = button("← Back", () => go(at() - 1)), next = button("Next →", () => go(at() + 1));
  function go(shot) {
    slider.value = Math.max(first, Math.min(Math.trunc(shot) || first, last));
    enable(back, at() > first);
    enable(next, at() < last);
    draw(at());
    // Browsers refuse a flood of changes to the address, so a slider that is being dragged makes none.
    if (!slider.matches(":active")) keepInAddress({ shot: at() });
  }
  slider.addEventListener("change", () => keepInAddress({ shot: at() }));
  return { at, go, next, node: el("div", { class: "row stepper", "data-repeats": true }, back, slider, next) };
}
