// The squares that a person has marked for a blind volley, and the button that fires them.
import { squareName } from "./board.js";
import { button, counted, el, enable } from "./elements.js";
import { hitsIn } from "./matches.js";

export class Volley {
  constructor(fire) {
    Object.assign(this, { squares: [], size: 0, button: button("Fire the volley", fire, { class: "main" }) });
    this.node = el("div", { class: "volley" }, this.button);
  }

  get isFull() {
    return this.squares.length === this.size;
  }

  begin(size) {
    Object.assign(this, { squares: [], size });
  }

  // Marks a square, or unmarks it. Returns false if the volley has no room for it.
  toggle(square) {
    const others = this.squares.filter((each) => squareName(each) !== squareName(square));
    if (others.length === this.size) return false;
    this.squares = others.length < this.squares.length ? others : [...others, square];
    return true;
  }

  draw(mayFire) {
    const left = this.size - this.squares.length;
    this.button.textContent = mayFire && left ? `Mark ${counted(left, this.squares.length ? "more square" : "square")}` : "Fire the volley";
    enable(this.button, mayFire && this.isFull);
  }
}

// A whole volley as a sentence, such as "You hit 2 of 5, sinking their Carrier."
export function narrateVolley(rules, shots, subject, owner) {
  const hits = hitsIn({ shots }), sunk = shots.filter(({ mark }) => mark === "sunk");
  const ships = sunk.length === 1 && sunk[0].ship != null ? `${owner} ${rules.ships[sunk[0].ship].name}` : counted(sunk.length, "ship");
  return `${subject} hit ${hits} of ${shots.length}${sunk.length ? `, sinking ${ships}` : ""}.`;
}
