// Goes back and forth through a game's shots, which it counts from 1.
import { within } from "./board.js";
import { button, el, enable } from "./elements.js";

export function stepper(shots, draw) {
  const slider = el("input", { type: "range", min: 1, max: shots, value: 1, "aria-label": "Shot", oninput: () => go(at()) });
  const at = () => Number(slider.value);
  const back = button("← Back", () => go(at() - 1)), next = button("Next →", () => go(at() + 1), { class: "main" });
  function go(shot) {
    slider.value = within(shot - 1, shots) + 1;
    enable(back, at() > 1);
    enable(next, at() < shots);
    draw(at());
  }
  return { go, node: el("div", { class: "row", "data-repeats": true }, back, slider, next) };
}
