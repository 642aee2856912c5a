// One board, for a pointer, a finger, the arrow keys or a screen reader.
import { el, fill } from "./elements.js";

const range = (count) => [...Array(count).keys()];
const letter = (row) => String.fromCharCode(65 + row);
const STEPS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1], Home: [0, -99], End: [0, 99] };

export const squareName = ([row, column]) => `${letter(row)}${column + 1}`;
export const squaresOf = (ship) => range(ship.length).map((k) => (ship.vertical ? [ship.row + k, ship.column] : [ship.row, ship.column + k]));
export const within = (value, count) => Math.max(0, Math.min(value, count - 1));

// As the numbers in the squares: how much a shooter favours each, from 0 to 9.
export const asHeat = (shades) => shades && { shades, numbers: shades.map((row) => row.map((each) => (each ? String(Math.round(9 * each)) : ""))), unit: " of 9" };
export const asChances = (outlook) => outlook.percents && { shades: outlook.shades, numbers: outlook.percents, unit: "%", best: outlook.likeliest };

// The numbers go at once, since they are out of date. The shading stays until the new one comes, or it would flicker.
export const COMING = {};

export class Board {
  constructor(rules, label, pick = null) {
    this.rules = rules;
    this.squares = range(rules.rows).map((row) => range(rules.columns).map((column) =>
      el("div", { class: "square", role: "gridcell", tabindex: -1, "data-square": squareName([row, column]), "data-row": row, "data-column": column })));
    const heading = (text) => el("div", { class: "heading", "aria-hidden": "true" }, text);
    this.hulls = el("div", { "aria-hidden": "true" });
    this.hulls.style.display = "contents";
    this.grid = el("div", { role: "grid", "aria-label": label, onkeydown: (event) => this.#onKey(event) },
      ["", ...range(rules.columns).map((column) => String(column + 1))].map(heading),
      this.squares.map((squares, row) => el("div", { role: "row" }, heading(letter(row)), squares)), this.hulls);
    this.node = el("div", { class: "board", tabindex: -1, "data-repeats": true }, this.grid);
    this.node.style.setProperty("--columns", rules.columns);
    this.node.classList.toggle("wide", rules.columns > 18);
    this.onPick(pick);
    this.grid.addEventListener("click", (event) => {
      const square = this.squareOf(event.target);
      if (square) this.#take(square);
    });
    this.moveTo([0, 0]);
    this.draw({});
  }

  onPick(pick) {
    this.pick = pick;
    this.node.classList.toggle("live", Boolean(pick));
  }

  squareOf(node) {
    return this.grid.contains(node) && node.dataset.square ? [Number(node.dataset.row), Number(node.dataset.column)] : null;
  }

  // The one square that Tab stops at.
  moveTo([row, column], { focus = this.grid.contains(document.activeElement) } = {}) {
    if (this.cursor) this.squares[this.cursor[0]][this.cursor[1]].tabIndex = -1;
    this.cursor = [row, column];
    this.squares[row][column].tabIndex = 0;
    if (focus) this.squares[row][column].focus();
  }

  #take(square) {
    this.moveTo(square);
    this.pick?.(square);
  }

  #onKey(event) {
    const step = STEPS[event.key], [row, column] = this.cursor;
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (step) this.moveTo([within(row + step[0], this.rules.rows), within(column + step[1], this.rules.columns)]);
    else if (event.key === "Enter" || event.key === " ") this.#take(this.cursor);
    else return;
    event.preventDefault();
  }

  // `ships` may have gaps. `tint` is from `asHeat` or `asChances`, or is COMING, and `picked` is a square to frame.
  draw({ ships = [], shots = [], tint = null, picked = null }) {
    this.shades = tint === COMING ? this.shades : tint?.shades;
    const shotAt = new Map(shots.map((shot) => [squareName(shot.square), shot]));
    const shipAt = new Map(ships.flatMap((ship, number) => (ship ? squaresOf(ship).map((each) => [squareName(each), number]) : [])));
    const best = new Set((tint?.best ?? []).map(squareName));
    this.node.classList.toggle("tinted", Boolean(this.shades));
    this.squares.forEach((squares, row) => squares.forEach((node, column) => {
      const name = node.dataset.square, shot = shotAt.get(name), number = !shot && tint?.numbers?.[row][column];
      const shade = shot ? 0 : (this.shades?.[row][column] ?? 0);
      const looks = { ship: shipAt.has(name), shaded: number || shade, best: number && best.has(name), picked: picked && squareName(picked) === name };
      for (const [look, isOn] of Object.entries(looks)) node.classList.toggle(look, Boolean(isOn));
      node.style.setProperty("--shade", shade);
      fill(node, shot ? mark(shot.mark, this.#badge(shot.ship)) : number ? el("span", {}, number) : null);
      node.ariaLabel = [name, this.rules.ships[shipAt.get(name)]?.name, shot?.words, number && number + tint.unit].filter(Boolean).join(", ");
    }));
    fill(this.hulls, ships.map((ship) => ship && this.hull(ship)));
  }

  hull(ship) {
    const node = el("div", { class: ["hull", ship.vertical && "down", ...(ship.looks ?? [])].filter(Boolean).join(" ") }, ship.label);
    const [down, across] = ship.vertical ? [ship.length, 1] : [1, ship.length];
    node.style.gridArea = `${ship.row + 2} / ${ship.column + 2} / span ${down} / span ${across}`;
    return node;
  }

  #badge(ship) {
    const name = this.rules.ships[ship]?.name;
    return name && (name.match(/\d+$/) ?? name)[0];
  }
}

const mark = (kind, badge) => el("span", { class: `mark ${kind}` }, badge);
export const pegs = (length, struck = 0) => el("span", { class: "pegs" }, range(length).map((k) => el("i", { class: k < struck && "struck" })));

export function legend() {
  return el("div", { class: "legend" }, [["miss", "miss"], ["hit", "hit"], ["sunk", "the hit that sank a ship"]].map(([kind, words]) => el("span", {}, mark(kind), words)));
}

// The fleet, as far as the answers tell.
export function roster(rules, shots) {
  return el("ul", { class: "roster" }, rules.ships.map(({ name, length }, number) => {
    const own = shots.filter((shot) => shot.ship === number), isSunk = own.some((shot) => shot.mark === "sunk");
    const label = `${name}, length ${length}${isSunk ? ", sunk" : own.length ? `, ${own.length} hit` : ""}`;
    return el("li", { "aria-label": label }, el(isSunk ? "s" : "span", {}, name), pegs(length, isSunk ? length : own.length));
  }));
}
